#include "engine/pair_audit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "plan/inert_types.h"
#include "plan/pair_search.h"

namespace brisk {
namespace {

/// Two separations this close, relative to the cut-off, are the same image.
constexpr double same_image_tolerance = 1e-4;

/// The listed pairs, sorted by i and then j.
class PairIndex {
public:
    PairIndex(const std::vector<ListedPair>& listed, std::size_t atom_count)
        : starts_(atom_count + 1), pairs_(listed.size()), is_real_(listed.size()) {
        for (const ListedPair& pair : listed) {
            ++starts_.at(pair.i);
        }
        std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
        for (const ListedPair& pair : listed) {
            pairs_[--starts_[pair.i]] = pair;
        }
        for (std::size_t i = 0; i < atom_count; ++i) {
            std::sort(pairs_.data() + starts_[i], pairs_.data() + starts_[i + 1], by_partner);
        }
    }

    /// How often this image of j is listed for i. Those entries count as real from now on.
    int match(std::size_t i, std::size_t j, const Vec3d& separation, double tolerance) {
        const auto [first, last] = std::equal_range(pairs_.data() + starts_[i], pairs_.data() + starts_[i + 1],
                                                    ListedPair{.j = static_cast<std::int32_t>(j)}, by_partner);
        int times = 0;
        for (const ListedPair* pair = first; pair != last; ++pair) {
            if (squared_length(pair->separation - separation) < square(tolerance)) {
                is_real_[pair - pairs_.data()] = true;
                ++times;
            }
        }
        return times;
    }

    /// An entry that seems closer than `radius` but matched no pair, or null.
    const ListedPair* find_phantom(double radius) const {
        for (std::size_t k = 0; k < pairs_.size(); ++k) {
            if (!is_real_[k] && squared_length(pairs_[k].separation) < square(radius)) {
                return &pairs_[k];
            }
        }
        return nullptr;
    }

private:
    static bool by_partner(const ListedPair& a, const ListedPair& b) { return a.j < b.j; }

    std::vector<std::size_t> starts_;
    std::vector<ListedPair> pairs_;
    std::vector<bool> is_real_;
};

bool is_special(const System& system, std::size_t i, std::size_t j) {
    return std::ranges::any_of(system.special_pairs.of(i), [&](const SpecialPartner& partner) {
        return static_cast<std::size_t>(partner.atom) == j;
    });
}

double coulomb_cutoff(const ForceField& force_field) {
    double longest = 0;
    for (const PairLayer& layer : force_field.pair_layers) {
        longest = std::max(longest, layer.acts_on_charges() ? std::ranges::max(layer.cutoff.values) : 0);
    }
    return longest;
}

}  // namespace

std::int64_t audit_pairs(const System& system, const State& state, const std::vector<ListedPair>& listed) {
    const double cutoff = system.force_field.cutoff();
    const double radius = std::sqrt(squared_cutoff(cutoff, Precision::mixed));
    const double tolerance = same_image_tolerance * cutoff;
    const auto fail = [&](std::size_t i, std::size_t j, const Vec3d& separation, const std::string& problem) {
        throw Error(fmt::format("pair audit failed at step {}: atoms {} and {}, {:g} apart, {}", state.step,
                                system.ids[i], system.ids[j], std::sqrt(squared_length(separation)), problem));
    };

    const std::vector<bool> inert = inert_types(system.force_field);
    const double inert_reach_squared = squared_cutoff(coulomb_cutoff(system.force_field), Precision::mixed);
    const auto may_be_missing = [&](std::size_t i, std::size_t j, const Vec3d& separation) {
        const bool charges_act =
            squared_length(separation) < inert_reach_squared && system.charges[i] * system.charges[j] != 0;
        return is_special(system, i, j) || ((inert[system.types[i]] || inert[system.types[j]]) && !charges_act);
    };

    PairIndex index(listed, system.atom_count());
    std::int64_t directed_pairs = 0;
    for_each_pair(state.box, state.positions, radius, [&](std::size_t i, std::size_t j, const Vec3d& separation) {
        const int times = index.match(i, j, separation, tolerance);
        if (times > 1 || (times == 0 && !may_be_missing(i, j, separation))) {
            fail(i, j, separation, fmt::format("are listed {} times", times));
        }
        ++directed_pairs;
    });
    if (const ListedPair* phantom = index.find_phantom(std::max(radius - tolerance, 0.0))) {
        fail(phantom->i, phantom->j, phantom->separation, "are only so in the list");
    }
    return directed_pairs / 2;
}

}  // namespace brisk
