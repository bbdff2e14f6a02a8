#pragma once

#include "model/force_field.h"

namespace brisk {

/// A layer's term for an ordinary pair of atoms, without their charges. `type_pair` is as for PairColumn.
PairTerm<double> type_pair_term(const ForceField& force_field, const PairLayer& layer, std::size_t type_pair,
                                double distance);

}  // namespace brisk
