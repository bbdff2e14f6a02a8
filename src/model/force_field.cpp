#include "model/force_field.h"

#include <algorithm>

namespace brisk {

double ForceField::cutoff() const {
    double longest = 0;
    for (const PairLayer& layer : pair_layers) {
        longest = std::max(longest, std::ranges::max(layer.cutoff.values));
    }
    return longest;
}

}  // namespace brisk
