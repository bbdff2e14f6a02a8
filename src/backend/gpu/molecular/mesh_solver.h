#pragma once

#include "backend/gpu/molecular/fourier_plan.h"
#include "backend/gpu/molecular/module.h"
#include "model/system.h"

namespace brisk::gpu::molecular {

/// The forces of one of a system's meshes.
class MeshSolver {
public:
    /// `atoms_per_box` is how many the box would hold at the density that they see.
    MeshSolver(Commons& commons, const System& system, const Mesh& mesh, unsigned number, double atoms_per_box);

    /// Must come between a change of the box and the next forces without totals.
    Launch tabulation() const { return fourier_.tabulation(module_); }
    void append(Launches& launches, bool with_totals) const;

private:
    void add_tile(const Mesh& mesh);
    void add_strengths(const System& system, const Mesh& mesh, double atoms_per_box);
    void add_influence(const Mesh& mesh);
    void add_slab(const Mesh& mesh);

    Commons& commons_;
    unsigned number_;
    Module module_;
    FourierPlan fourier_;
};

}  // namespace brisk::gpu::molecular
