#pragma once

#include <span>
#include <vector>

#include "physics/manybody/embedded_atom.h"
#include "physics/registry.h"

namespace brisk {

using SplinePieces = std::vector<Cubic<double>>;

/// The `tables` that formulas take, for plain numbers.
struct SplineTable {
    std::span<const Cubic<double>> pieces;

    Cubic<double> piece(double index) const { return pieces[static_cast<std::size_t>(index)]; }
};

/// erf(x)/x and its derivative, as functions of z = x^2.
ValueAndSlope<double> smeared_potential(double z);

/// Appends the cubics that pass through `points`, whose slopes are per grid step. Returns the index of the first.
double append_hermite(SplinePieces& pieces, std::span<const ValueAndSlope<double>> points);

/// The same for evenly spaced values, at least two, with slopes from five-point differences.
double append_samples(SplinePieces& pieces, std::span<const double> values);

EmbeddedAtom::Grid<double> grid_of_samples(std::size_t count, double spacing);

/// Ewald's real-space term as a table, good to about 1e-9 of the bare force.
TabulatedCoulomb::Parameters<double> tabulate_ewald(SplinePieces& pieces, double beta, double cutoff);

}  // namespace brisk
