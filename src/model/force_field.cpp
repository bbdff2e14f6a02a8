#include "model/force_field.h"

#include <algorithm>

namespace brisk {

double ForceField::cutoff() const {
    double longest = 0;
    const auto include = [&](const auto& layers) {
        for (const auto& layer : layers) {
            longest = std::max(longest, std::ranges::max(layer.cutoff.values));
        }
    };
    include(pair_layers);
    include(embedding_layers);
    include(three_body_layers);
    return longest;
}

}  // namespace brisk
