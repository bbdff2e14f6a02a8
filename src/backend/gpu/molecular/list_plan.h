#pragma once

#include <vector>

#include "backend/gpu/kernels/molecular/layout.h"
#include "plan/precision.h"
#include "plan/step_plan.h"

namespace brisk::gpu::molecular {

/// The shape and the schedule of a run's pair lists.
struct ListPlan {
    /// Throws BackendLimit for a system that these lists cannot hold.
    ListPlan(const System& system, const State& state, const StepPlan& plan);

    /// About how many entries a cluster has in a list with this skin.
    double entries_per_cluster(double skin) const;
    Reach reach(double skin) const;

    std::vector<bool> inert_types;
    double cutoff = 0;
    double coulomb_cutoff = 0;  ///< Zero if no layer acts on charges.
    double density = 0;         ///< As the atoms see it.
    bool is_exact = true;       ///< The device then asks for a search as soon as a pair could be missed.
    double outer_skin = 0, inner_skin = 0;
    int search_interval = 1;
    int prune_interval = 1;  ///< Divides the search interval.
    Vec3i bricks;
    Vec3i image_bits;
    Vec3d least_heights;
    std::size_t cluster_room = 0;

private:
    void choose_schedule(const System& system, const State& state, const StepPlan& plan);
    void choose_bricks(const Box& box, std::size_t atom_count, bool box_changes);

    double inert_share_ = 0;
};

}  // namespace brisk::gpu::molecular
