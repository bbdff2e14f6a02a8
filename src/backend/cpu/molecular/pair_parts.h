#pragma once

#include <vector>

#include "backend/cpu/team.h"
#include "domain/duty.h"
#include "model/system.h"

namespace brisk::cpu {

/// Some layers of a force field with the atoms that feel them, as a system of its own.
struct PairPart {
    System system;                     ///< Types that these layers treat alike are merged.
    std::vector<std::int32_t> atoms;   ///< Their indices in the whole system, rising.
    std::vector<std::size_t> meshes;   ///< Of the whole system; they act on none but these atoms.
    std::vector<domain::Duty> duties;  ///< For each atom; empty on a single rank.
};

/// The values of some atoms; none if there are none at all.
template <class T>
std::vector<T> pick(const std::vector<T>& values, const std::vector<std::int32_t>& atoms) {
    std::vector<T> picked(values.empty() ? 0 : atoms.size());
    for (std::size_t index = 0; index < picked.size(); ++index) {
        picked[index] = values[atoms[index]];
    }
    return picked;
}

/// Coulomb and van der Waals layers become two parts if that is faster. In water the one then has a shorter cut-off,
/// and the other a third of the atoms. Each layer and each mesh that acts on any atom is in one part.
/// All ranks get the same parts.
std::vector<PairPart> split_pair_work(const System& system, const Team& team);

}  // namespace brisk::cpu
