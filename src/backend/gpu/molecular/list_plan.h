#pragma once

#include <string>
#include <vector>

#include "backend/gpu/kernels/molecular/layout.h"
#include "backend/gpu/molecular/brick_grid.h"
#include "plan/skin_tuner.h"
#include "plan/step_plan.h"

namespace brisk::gpu::molecular {

/// The shape and the schedule of a run's pair lists.
struct ListPlan {
    /// `resident_threads` is the device's. Throws BackendLimit for a system or a scheme that these lists cannot hold.
    ListPlan(const System& system, const State& state, const StepPlan& plan, std::size_t resident_threads);

    bool is(PairScheme::Kind kind) const { return scheme.kind == kind; }
    bool has_full_lists() const { return scheme.lists == PairScheme::Lists::full; }
    bool has_superclusters() const { return is(PairScheme::Kind::supercluster) || is(PairScheme::Kind::cell); }
    /// The scheme in a few words.
    std::string description() const;

    /// About how many atoms are within the cut-off and this skin of a cube that holds `atoms`, in one's list.
    double listed_atoms(double atoms, double skin) const;
    ListCosts costs() const;
    void lay_out(Layout& layout) const;

    PairScheme scheme;  ///< With nothing left open.
    std::vector<bool> inert_types;
    bool has_inert_atoms = false;
    double cutoff = 0;
    double coulomb_cutoff = 0;  ///< Zero if no layer acts on charges.
    double density = 0;         ///< As the atoms see it.
    /// Whether atoms move and the lists may miss no pair. The device then asks for a search as soon as one could be
    /// missed, and a SearchSchedule changes skins and interval.
    bool is_exact = false;
    double outer_skin = 0, inner_skin = 0;
    int search_interval = 1;
    int prune_interval = 1;  ///< Divides the search interval.
    BrickGrid grid;
    Vec3i partner_images;  ///< See Layout.
    std::size_t cluster_room = 0;

private:
    void choose_kind();
    void choose_schedule(const System& system, const State& state, const StepPlan& plan);
    void choose_bricks(const System& system, const State& state, const Occupation& occupation, bool box_changes);
    void choose_partner_images(const Box& box, bool box_changes);
    void choose_threads(double resident_threads);

    double atom_count_;
    double inert_share_ = 0;
};

}  // namespace brisk::gpu::molecular
