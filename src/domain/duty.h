#pragma once

#include <cstdint>

namespace brisk::domain {

/// Of the two ranks that see a pair across their border, one computes it. The pair's atom on the lower rank decides, by
/// its colour in a coarse chequerboard, so each gets half, in large patches.
enum class Duty : std::uint8_t {
    own_eager,        ///< Its rank takes its pairs with atoms of higher ranks.
    own_idle,         ///< Those ranks do.
    ghost_taken,      ///< Of a lower rank, where it is idle.
    ghost_left,       ///< Of a lower rank, where it is eager.
    ghost_undecided,  ///< Of a higher rank.
};

constexpr bool is_own(Duty duty) { return duty <= Duty::own_idle; }

/// Whether this rank computes the pair.
constexpr bool takes_pair(Duty a, Duty b) {
    const Duty own = a < b ? a : b, other = a < b ? b : a;
    return is_own(own) && (other <= Duty::ghost_taken || (other == Duty::ghost_undecided && own == Duty::own_eager));
}

}  // namespace brisk::domain
