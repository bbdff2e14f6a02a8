#pragma once

#include <vector>

#include "backend/cpu/force_site.h"

namespace brisk::cpu {

/// One three-body layer. Each lane takes one centre atom through a short list of its neighbours, made at every step.
template <class Real>
class ThreeBodyForces {
public:
    ThreeBodyForces(ForceSite<Real>& site, const ThreeBodyLayer& layer);

    /// Adds to the site's closed sums.
    void add(int domain);

private:
    /// Where the results in one lane of a LegRow go.
    struct Destination {
        std::uint32_t row, lane;
        std::uint32_t slot;  ///< Counted through the domain's local clusters.
    };

    struct alignas(cache_line) Room {
        std::vector<LegRow<Real>> rows;  ///< The first is for the centres themselves.
        Buffer<std::uint32_t> pair_numbers;
        Buffer<Destination> destinations;
        std::uint32_t leg_counts[centres_per_job];
        bool is_own[centres_per_job]{};  ///< A copy of another rank's atom is no centre.
    };

    void start_job(int domain, Span rows);
    void add_legs(int domain, Span rows);
    void hand_out(int domain);

    ForceSite<Real>& site_;
    const ThreeBodyLayer& layer_;
    bool needs_types_;
    PairColumn squared_cutoffs_;
    Real squared_cutoff_;
    std::vector<Quad<Real>> pair_parameters_, triplet_parameters_;
    ThreeBodyJob<Real> common_job_;
    std::vector<Room> rooms_;
};

}  // namespace brisk::cpu
