#pragma once

namespace brisk {

/// What the parts of a Coulomb sum cost on some hardware, in nanoseconds a step. Only their ratios matter.
struct MeshCosts {
    double pair = 0;             ///< For each pair within the cut-off and `pair_margin`, with its share of list work.
    double pair_margin = 0;      ///< What clusters and buffers add to the cut-off, in mean distances between atoms.
    double polynomial_term = 0;  ///< For each such pair and degree of the near field.
    double gaussian_terms = 0;   ///< The degree that costs as much as the Gaussian near field.
    double stencil_row = 0;      ///< For each atom and each of its support^2 rows of mesh points.
    double stencil_point = 0;    ///< For each atom and each of its support^3 points.
    double mesh_point = 0;       ///< Of both transforms and the convolution.
    int size_step = 1;           ///< Two if odd sizes cost much more.
    int small_mesh_side = 0;     ///< Up to this size a mesh is transformed in a cheaper way.
    double large_mesh = 0;       ///< What any other costs besides.
};

constexpr MeshCosts gpu_mesh_costs{.pair = 7.5e-4,
                                   .pair_margin = 2,
                                   .polynomial_term = 2.5e-5,
                                   .gaussian_terms = 14,
                                   .stencil_point = 1.04e-3,
                                   .mesh_point = 0.06,
                                   .small_mesh_side = 48,
                                   .large_mesh = 5000};

constexpr MeshCosts cpu_mesh_costs{.pair = 0.18,
                                   .pair_margin = 1.16,
                                   .polynomial_term = 0.009,
                                   .gaussian_terms = 14,
                                   .stencil_row = 0.8,
                                   .mesh_point = 5,
                                   .size_step = 2};

}  // namespace brisk
