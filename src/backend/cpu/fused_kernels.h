#pragma once

#include "backend/cpu/cluster.h"

// Lennard-Jones and Coulomb forces are what most simulations spend their time on. They are so cheap that making a dense
// stream costs more than it saves, so they have loops that do all stages tile by tile.

namespace brisk::cpu {

/// A layer's columns are its form's parameters, its modifier's, and the squared cut-off.
template <class Real>
struct FusedJob {
    Geometry<Real> geometry;
    Span rows;
    TileRows list;
    bool acts_on_both;
    Real* sums;

    const Real* van_der_waals_columns;  ///< Their first entries.
    const Quad<Real>* by_type_pair;     ///< The columns that the kernel looks up.
    std::size_t type_count;
    const Quad<std::uint32_t>* types;  ///< Times `tile_size`.
    Real* row_table;                   ///< Room for a tile for each type.

    const Real* coulomb_columns;
    const Quad<Real>* spline_pieces;
    Real coulomb_constant;
    const Quad<Real>* charges;
};

/// The layers that one loop serves.
struct FusedShape {
    static constexpr int none = -1;

    int form = none;              ///< In PairForm.
    int modifier = none;          ///< In PairModifier, if it changes the force.
    std::uint32_t looked_up = 0;  ///< A bit for each column that may depend on the types; at most four.
    std::uint32_t unused = 0;     ///< Those that only matter to the energy.
    int coulomb_form = none;
};

template <class Real>
struct FusedKernel {
    FusedShape shape;
    void (*add_forces)(const FusedJob<Real>& job);
};

/// Of those that serve the same layers, the fastest comes first.
template <class Real>
struct FusedKernels {
    const FusedKernel<Real>* first;
    std::size_t count;
};

}  // namespace brisk::cpu
