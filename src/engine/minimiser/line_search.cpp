#include "engine/minimiser/line_search.h"

#include <algorithm>
#include <cmath>

namespace brisk::minimiser {
namespace {

/// After these, any clearly lower point will do: the energy may have a jump, and so no flat spot.
constexpr int choosy_trials = 4;
constexpr std::int64_t most_trials = 20;

struct Sample {
    double distance, energy, slope;
};

double extrapolate(const Sample& earlier, const Sample& later) {
    const double rise = later.slope - earlier.slope;
    const double to_flat = rise > 0 ? -later.slope / rise : 10;
    return later.distance + std::clamp(to_flat, 0.1, 10.0) * (later.distance - earlier.distance);
}

/// A minimum lies between the two.
double interpolate(const Sample& low, const Sample& high) {
    const double width = high.distance - low.distance;
    const double share = high.slope > 0 ? low.slope / (low.slope - high.slope)
                                        : 0.5 / (1 - (high.energy - low.energy) / (low.slope * width));
    return low.distance + std::clamp(share, 0.1, 0.9) * width;
}

}  // namespace

std::optional<double> LineSearch::search(const Line& line, Point& found) {
    const double noise = landscape_.noise(line.from);
    Sample low{0, line.from.energy(), line.slope};
    std::optional<Sample> high;
    std::optional<double> best;
    double energy_to_beat = low.energy - noise;
    double distance = std::min(line.first_trial, line.furthest);
    for (int trials = 0; trials < std::min(most_trials, line.most_trials) && !(best && trials >= choosy_trials);
         ++trials) {
        landscape_.move(line.from, line.direction, distance, trial_);
        const double energy = trial_.energy();
        const Sample sample{distance, energy,
                            std::isfinite(energy) ? -landscape_.math().inner(trial_.forces, line.direction) : 0};
        const bool is_low = energy <= low.energy + noise;
        const bool still_falls = is_low && sample.slope < 0;
        if ((is_low && std::abs(sample.slope) <= -line.flatness * line.slope) ||
            (still_falls && distance == line.furthest)) {
            std::swap(found, trial_);
            return distance;
        }
        if (energy < energy_to_beat) {
            energy_to_beat = energy;
            best = distance;
            std::swap(found, trial_);
        }
        const Sample earlier = low;
        if (still_falls) {
            low = sample;
        } else {
            high = sample;
        }
        distance = high ? interpolate(low, *high) : std::min(extrapolate(earlier, low), line.furthest);
    }
    return best;
}

}  // namespace brisk::minimiser
