#pragma once

#include <optional>
#include <span>
#include <vector>

#include "backend/cpu/domain_lists.h"
#include "backend/cpu/list_schedule.h"
#include "plan/backend.h"

namespace brisk::cpu {

/// Keeps track of who is near whom: the clusters, each domain's coordinates and ghosts, and lists that miss no pair.
template <class Real>
class Neighbourhood {
public:
    Neighbourhood(const Kernels<Real>& kernels, Team& team, const System& system, const State& state,
                  const StepPlan& plan);

    const Atoms& atoms() const { return atoms_; }
    std::span<const Halo> halos() const { return halos_; }
    const ListSchedule& schedule() const { return schedule_; }
    const Encoding<Real>& encoding() const { return encoding_; }
    double unit() const { return encoding_.unit(); }
    const DomainLists<Real>& lists(int domain) const { return domains_[domain].lists; }
    Geometry<Real> geometry(int domain) const { return encoding_.geometry(domains_[domain].coordinates.data()); }

    /// Applies stages to a domain's atoms.
    MotionResult move(int domain, std::span<const Stage> stages, double longest_move, const Quad<Real>* forces);

    /// Takes in a step's moves, one for each domain. Returns whether `search` must follow.
    bool note_step(std::span<const MotionResult> moves);

    /// Makes new clusters, halos and lists.
    void search();

    /// Brings a domain's ghosts and pruned lists up to date, once all domains have moved.
    void refresh(int domain);

    std::vector<ListedPair> listed_pairs() const;

private:
    struct alignas(cache_line) Domain {
        Buffer<Coordinates<Real>> coordinates;                     ///< Of local clusters.
        Buffer<Coordinates<Real>> offsets, at_search, at_pruning;  ///< Of own clusters.
        std::vector<Vec3<Coordinate<Real>>> ghost_shifts;          ///< By run.
        DomainLists<Real> lists;
        double special_slack = Bounds::infinity;
    };

    Placement<Real> placement(int domain);
    void place(int domain);
    void make_lists(int domain);
    void fetch_ghosts(int domain);
    void remember_coordinates(int domain, Buffer<Coordinates<Real>>& copy);

    const Kernels<Real>& kernels_;
    Team& team_;
    const System& system_;
    double cutoff_;
    Encoding<Real> encoding_;

    Atoms atoms_;
    std::optional<Grid> grid_;  ///< Empty if nothing interacts.
    ListSchedule schedule_;
    bool must_prune_ = false;
    std::vector<Halo> halos_;
    std::vector<Domain> domains_;
    Buffer<std::uint32_t> slots_;  ///< Each atom's place in the clusters, if there are special pairs.
};

}  // namespace brisk::cpu
