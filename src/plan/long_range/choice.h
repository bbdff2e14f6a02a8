#pragma once

#include <optional>
#include <span>

#include "plan/long_range/long_range.h"
#include "plan/long_range/splitting.h"

namespace brisk::long_range {

struct ProlateChoice {
    PolynomialField field;
    Window window;
    Vec3i size;
    ForceErrors errors;
};

/// The cheapest prolate sum that is as accurate on this system as the stated one. Empty if there is none, or if the
/// stated one is cheaper and the wish allows it. Some of `strengths` must not be zero.
std::optional<ProlateChoice> choose_prolate(const System& system, const State& state, std::span<const double> strengths,
                                            const CoulombSum& sum);

}  // namespace brisk::long_range
