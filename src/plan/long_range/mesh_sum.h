#pragma once

#include <mutex>
#include <span>

#include "base/box.h"
#include "base/tensor.h"
#include "model/mesh.h"

namespace brisk {

struct MeshSum {
    double energy = 0;
    Tensor virial;
};

/// A plain solver in double precision, which adds to `forces`. It includes the slab term, and leaves out the constant
/// ones. Positions may lie outside the box, and sizes may have any factors.
MeshSum sum_mesh(const Mesh& mesh, const Box& box, std::span<const Vec3d> positions, std::span<Vec3d> forces);

/// Adds each atom's part of the mesh's energy and virial, with the slab term and the background but without the self
/// energy. Either span may be empty.
void share_mesh(const Mesh& mesh, const Box& box, std::span<const Vec3d> positions, std::span<double> energies,
                std::span<Tensor> virials);

/// Only one thread at a time may make or destroy FFTW plans.
std::mutex& fftw_planner_mutex();

}  // namespace brisk
