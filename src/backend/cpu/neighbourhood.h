#pragma once

#include <optional>
#include <span>
#include <vector>

#include "backend/cpu/domain_lists.h"
#include "backend/cpu/list_schedule.h"
#include "plan/backend.h"

namespace brisk::cpu {

/// Keeps track of who is near whom: the clusters, each domain's coordinates and ghosts, and the lists.
template <class Real>
class Neighbourhood {
public:
    Neighbourhood(const Kernels<Real>& kernels, Team& team, const System& system, const State& state,
                  const StepPlan& plan, const std::optional<FixedLives>& lives = std::nullopt,
                  std::span<const domain::Duty> duties = {});

    /// False for a copy of another rank's atom.
    bool is_own(std::int32_t atom) const { return duties_.empty() || domain::is_own(duties_[atom]); }

    const Atoms& atoms() const { return atoms_; }
    Atoms& atoms() { return atoms_; }
    std::span<const Halo> halos() const { return halos_; }
    const Scheme& scheme() const { return scheme_; }
    const ListSchedule& schedule() const { return schedule_; }
    const Encoding<Real>& encoding() const { return encoding_; }
    /// The axis along which domains are stacked, that along which successive clusters run, and the third.
    std::array<int, 3> sorted_axes() const {
        return grid_ ? std::array{grid_->axis(Grid::layer), grid_->axis(Grid::sweep), grid_->axis(Grid::column)}
                     : std::array{0, 1, 2};
    }
    double unit() const { return encoding_.unit(); }
    const DomainLists<Real>& lists(int domain) const { return domains_[domain].lists; }
    Geometry<Real> geometry(int domain) const { return encoding_.geometry(domains_[domain].coordinates.data()); }

    /// Applies stages to a domain's atoms.
    MotionResult move(int domain, std::span<const Stage> stages, double longest_move, const Quad<Real>* forces);

    /// Gives a domain's coordinates the positions that someone else has put in `atoms`.
    MotionResult track(int domain);

    /// Takes the box and the atoms of another state, and keeps the lists if they still hold. Returns whether it has
    /// made new clusters.
    bool jump_to(const State& state);

    /// For atoms whose state is kept elsewhere: gives each slot the coordinates of positions[source] plus its offset.
    /// Those in `atoms` go stale, and must be set before a search.
    MotionResult follow(int domain, const Vec3d* positions, const Quad<std::int32_t>* sources,
                        const Coordinates<Real>* offsets);

    /// Moves the ghosts to their images in a new box.
    void set_box(const Box& box);

    /// Takes in a step's moves, one for each domain. Returns whether `search` must follow.
    bool note_step(std::span<const MotionResult> moves, bool is_jump = false);

    /// Makes new clusters, halos and lists.
    void search();

    /// Brings a domain's ghosts and pruned lists up to date, once all domains have moved.
    void refresh(int domain);

    std::vector<ListedPair> listed_pairs() const;
    PairWork pair_work() const;

private:
    /// An atom of a tilted box that is outside the brick.
    struct Shifted {
        std::size_t slot;
        Vec3i image;
    };

    struct alignas(cache_line) Domain {
        Buffer<Coordinates<Real>> coordinates;                     ///< Of local clusters.
        Buffer<Coordinates<Real>> offsets, at_search, at_pruning;  ///< Of own clusters.
        std::vector<Vec3<Coordinate<Real>>> ghost_shifts;          ///< By run.
        std::vector<Shifted> shifted;
        DomainLists<Real> lists;
        double special_slack = Bounds::infinity;
        bool must_prune = false;
    };

    TrackedPlacement<Real> placement(int domain);
    double box_drift(const Box& earlier) const;
    bool has_any_rank(bool holds) const;
    void order_pruning();
    void aim_ghosts(int domain);
    void aim_offsets(int domain);
    void place(int domain);
    void make_lists(int domain);
    void fetch_ghosts(int domain);
    void remember_coordinates(int domain, Buffer<Coordinates<Real>>& copy);

    const Kernels<Real>& kernels_;
    Team& team_;
    const System& system_;
    std::span<const domain::Duty> duties_;  ///< By atom; empty on a single rank.
    Scheme scheme_;
    double cutoff_;
    Encoding<Real> encoding_;

    Atoms atoms_;
    std::optional<Grid> grid_;  ///< Empty if nothing interacts.
    ListSchedule schedule_;
    Box box_at_search_, box_at_pruning_;
    std::vector<Halo> halos_;
    std::vector<Domain> domains_;
    Buffer<std::uint32_t> slots_;  ///< Each atom's place in the clusters, if there are special pairs.
};

}  // namespace brisk::cpu
