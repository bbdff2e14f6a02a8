#include "plan/long_range/mesh_growth.h"

#include <fmt/core.h>

#include <cmath>

#include "base/error.h"
#include "plan/long_range/splitting.h"
#include "plan/long_range/window.h"

namespace brisk {
namespace {

/// The margin that the choice of a sum keeps to the stated accuracy lasts, in water, until the edges have grown by 15%.
constexpr double tolerated_growth = 1.08;
constexpr double most_grown_points = 1 << 30;

}  // namespace

Vec3d edge_lengths(const Box& box) {
    return {box.lengths.x, std::hypot(box.xy, box.lengths.y), std::hypot(box.xz, box.yz, box.lengths.z)};
}

void note_spacing(const Box& box, Mesh& mesh) {
    mesh.spacing = edge_lengths(box);
    for (int axis = 0; axis < 3; ++axis) {
        mesh.spacing[axis] /= mesh.size[axis];
    }
}

bool has_outgrown(const Box& box, const Mesh& mesh) {
    const Vec3d edges = edge_lengths(box);
    for (int axis = 0; axis < 3; ++axis) {
        if (mesh.spacing[axis] > 0 && edges[axis] > tolerated_growth * mesh.spacing[axis] * mesh.size[axis]) {
            return true;
        }
    }
    return false;
}

Mesh grown_to(const Box& box, Mesh mesh) {
    if (!has_outgrown(box, mesh)) {
        return mesh;
    }
    Vec3d wanted = edge_lengths(box);
    for (int axis = 0; axis < 3; ++axis) {
        wanted[axis] = std::fmax(mesh.size[axis], std::ceil(wanted[axis] / mesh.spacing[axis] - 1e-6));
    }
    if (!(wanted.x * wanted.y * wanted.z <= most_grown_points)) {
        throw Error(fmt::format("the box has grown so far that its mesh would need {:.3g} x {:.3g} x {:.3g} points",
                                wanted.x, wanted.y, wanted.z));
    }
    const long_range::Window window{mesh.window};
    for (int axis = 0; axis < 3; ++axis) {
        mesh.size[axis] = long_range::smooth_size(static_cast<int>(wanted[axis]));
        mesh.deconvolution[axis] = window.deconvolution(mesh.size[axis]);
    }
    return mesh;
}

}  // namespace brisk
