#pragma once

#include "model/listed_terms.h"

namespace brisk {

/// Sites at a weighted mean of any number of atoms.
struct WeightedSites {
    std::vector<std::int32_t> sites;
    std::vector<std::size_t> starts{0};  ///< Into `parents` and `weights`; one more than there are sites.
    std::vector<std::int32_t> parents;
    std::vector<double> weights;  ///< Each site's add up to one.

    bool operator==(const WeightedSites&) const = default;
};

/// Massless atoms whose positions follow from real atoms and from the sites of earlier levels.
struct SiteLevel {
    WeightedSites weighted;
    std::vector<FormInstances> constructed;  ///< Of a SiteForm. An instance's first atom is the site.

    bool operator==(const SiteLevel&) const = default;
};

}  // namespace brisk
