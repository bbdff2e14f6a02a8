#include "engine/pair_audit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "plan/pair_search.h"

namespace brisk {
namespace {

/// Two separations this close, relative to the cut-off, are the same image.
constexpr double same_image_tolerance = 1e-4;

/// The listed pairs, sorted by i and then j.
class PairIndex {
public:
    PairIndex(const std::vector<ListedPair>& listed, std::size_t atom_count)
        : starts_(atom_count + 1), pairs_(listed.size()) {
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

    std::ptrdiff_t count(std::size_t i, std::size_t j, const Vec3d& separation, double tolerance) const {
        const auto [first, last] = std::equal_range(pairs_.data() + starts_[i], pairs_.data() + starts_[i + 1],
                                                    ListedPair{.j = static_cast<std::int32_t>(j)}, by_partner);
        return std::count_if(first, last, [&](const ListedPair& pair) {
            return squared_length(pair.separation - separation) < square(tolerance);
        });
    }

private:
    static bool by_partner(const ListedPair& a, const ListedPair& b) { return a.j < b.j; }

    std::vector<std::size_t> starts_;
    std::vector<ListedPair> pairs_;
};

bool is_special(const System& system, std::size_t i, std::size_t j) {
    return std::ranges::any_of(system.special_pairs.of(i), [&](const SpecialPartner& partner) {
        return static_cast<std::size_t>(partner.atom) == j;
    });
}

}  // namespace

std::int64_t audit_pairs(const System& system, const State& state, const std::vector<ListedPair>& listed) {
    const double cutoff = system.force_field.cutoff();
    const double radius = std::sqrt(squared_cutoff(cutoff, Precision::mixed));
    const PairIndex index(listed, system.atom_count());
    std::int64_t directed_pairs = 0;
    for_each_pair(state.box, state.positions, radius, [&](std::size_t i, std::size_t j, const Vec3d& separation) {
        const std::ptrdiff_t times = index.count(i, j, separation, same_image_tolerance * cutoff);
        if (times > 1 || (times == 0 && !is_special(system, i, j))) {
            throw Error(fmt::format("pair audit failed at step {}: atoms {} and {}, {:g} apart, are listed {} times",
                                    state.step, system.ids[i], system.ids[j], std::sqrt(squared_length(separation)),
                                    times));
        }
        ++directed_pairs;
    });
    return directed_pairs / 2;
}

}  // namespace brisk
