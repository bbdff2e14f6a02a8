#pragma once

#include "backend/cpu/cluster.h"

// Lennard-Jones forces, alone or with a Coulomb form, are what most simulations spend their time on. They are so cheap
// that making a dense stream costs more than it saves, so they have loops that do all stages tile by tile.

namespace brisk::cpu {

/// A row can hold its atoms' parameters for this many types in one register each.
constexpr int most_fused_types = cluster_size;

template <class Real>
struct FusedJob {
    Geometry<Real> geometry;
    Span rows;
    TileRows list;
    Real* sums;

    /// The two parameters and the squared cut-off, by the types of i and j.
    Quad<Real> lennard_jones[3][most_fused_types];
    const Quad<Real>* types;

    const double* coulomb_parameters;
    const Quad<Real>* spline_pieces;
    Real coulomb_squared_cutoff, coulomb_constant;
    const Quad<Real>* charges;
};

/// All but the first are for mixed precision only, and otherwise null.
template <class Real>
struct FusedKernels {
    using Kernel = void (*)(const FusedJob<Real>& job);

    Kernel one_type = nullptr;
    Kernel few_types = nullptr;
    const Kernel* with_coulomb = nullptr;  ///< As in PairForm.
};

}  // namespace brisk::cpu
