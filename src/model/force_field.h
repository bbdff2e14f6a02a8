#pragma once

#include <vector>

#include "model/embedding_layer.h"
#include "model/pair_layer.h"
#include "model/three_body_layer.h"
#include "physics/spline.h"

namespace brisk {

/// A correction for what lies beyond the cut-off, whose numbers a front end has worked out.
struct UniformTail {
    double energy_times_volume = 0;
    double virial_times_volume = 0;  ///< Of one diagonal element.
    double constant_energy = 0;

    bool operator==(const UniformTail&) const = default;
};

struct ForceField {
    int type_count = 1;
    double coulomb_constant = 1;
    std::vector<PairLayer> pair_layers;
    std::vector<EmbeddingLayer> embedding_layers;
    std::vector<ThreeBodyLayer> three_body_layers;
    std::vector<Cubic<double>> spline_pieces;
    UniformTail uniform_tail;
    bool atoms_share_tail = true;  ///< Whether per-atom energies and virials include tail corrections.

    /// The longest range of any interaction; zero if there is none.
    double cutoff() const;

    bool operator==(const ForceField&) const = default;
};

}  // namespace brisk
