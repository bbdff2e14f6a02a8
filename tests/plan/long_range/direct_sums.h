#pragma once

#include <functional>
#include <vector>

#include "support/samples.h"

// Sums that use no mesh and share no formula with the product. Special pairs are excluded at their shortest image.

namespace brisk::test {

struct DirectSum {
    double energy = 0;
    std::vector<Vec3d> forces;
};

/// Ewald's sum, with a background that cancels any net charge.
DirectSum ewald_sum(const Sample& sample);

/// Parry's sum, which is periodic along x and y alone.
DirectSum slab_sum(const Sample& sample);

/// Of -c6(type, type) / r^6 over the pairs that are further apart than the cut-off.
DirectSum dispersion_beyond(const Sample& sample, double cutoff, const std::function<double(int, int)>& c6);

/// Atoms with charges and no force field.
Sample point_charges(const Box& box, std::vector<Vec3d> positions, std::vector<double> charges);

/// Three-site water at its usual density, in nm, on a lattice of `side`^3 molecules. With `disorder` the molecules are
/// turned and moved at random.
Sample water_lattice(int side, bool disorder);

void exclude(Sample& sample, const std::vector<std::pair<int, int>>& pairs);

}  // namespace brisk::test
