#pragma once

#include <array>
#include <vector>

#include "model/mesh.h"

namespace brisk::long_range {

constexpr int widest_support = 12;

struct Window {
    MeshWindow shape;
    /// Essmann's deconvolution, which is exact at the mesh points, in place of the one with the least error.
    bool has_euler_factors = false;

    /// An edge's entry of Mesh::deconvolution.
    std::vector<double> deconvolution(int size) const;
};

using WindowWeights = std::array<ValueAndSlope<double>, widest_support>;

/// The weights of an atom's mesh points, and their derivatives by t.
WindowWeights window_weights(const MeshWindow& window, double t);

/// The window of smooth particle-mesh Ewald.
Window b_spline_window(int order);

/// The lowest prolate function of that bandwidth, `support - 1` cells wide, smoothed over one cell. The smoothing makes
/// it continuous and its weights add up to one, so a uniform potential gives no force.
Window prolate_window(int support, double bandwidth);

/// How a window passes a wave that turns by some phase from one mesh point to the next.
struct WindowResponse {
    double squared_transform;
    /// The power of the wave's aliases over that of the wave, in the weights and in their slopes.
    double aliased_weight, aliased_slope;
};

WindowResponse window_response(const MeshWindow& window, double phase);

}  // namespace brisk::long_range
