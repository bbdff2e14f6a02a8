#pragma once

#include <cstdint>
#include <vector>

#include "model/pair_layer.h"
#include "physics/manybody/registry.h"

namespace brisk {

/// A three-body form with its parameters. Special pairs count in full.
struct ThreeBodyLayer {
    ThreeBodyForm form;
    PairColumn cutoff;  ///< Within which j is a neighbour of the centre i. It need not be symmetric.
    std::vector<PairColumn> pair_parameters;  ///< By pair of types, with the centre first.

    /// Triplets go by element, as there may be too many types to cube.
    int element_count = 1;
    std::vector<std::int32_t> elements;  ///< For each type; zero for one that takes no part.
    std::vector<PairColumn>
        triplet_parameters;  ///< Entry (element_i * element_count + element_j) * element_count + element_k.

    bool operator==(const ThreeBodyLayer&) const = default;
};

/// Fills the parameters of `Part`, a form's Pair or Triplet, from `source.load(column)`.
template <class Part, class Real, class Source>
auto load_columns(const std::vector<PairColumn>& columns, const Source& source) {
    return load_parameters<Part, Real>([&](std::size_t index) -> Real { return source.load(columns[index]); });
}

}  // namespace brisk
