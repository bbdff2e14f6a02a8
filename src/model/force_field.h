#pragma once

#include <vector>

#include "model/pair_layer.h"
#include "physics/spline.h"

namespace brisk {

struct ForceField {
    int type_count = 1;
    double coulomb_constant = 1;
    std::vector<PairLayer> pair_layers;
    std::vector<Cubic<double>> spline_pieces;

    /// The longest range of any interaction; zero if there is none.
    double cutoff() const;
};

}  // namespace brisk
