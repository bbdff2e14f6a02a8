#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "model/force_field.h"
#include "model/listed_terms.h"
#include "model/mesh.h"
#include "model/virtual_sites.h"

// The model takes any coherent units: those in which kinetic energy is m v^2 / 2 with no factor.

namespace brisk {

/// One bit for each group that an atom is in.
using GroupMask = std::uint32_t;
/// Every atom has this bit.
constexpr GroupMask all_atoms = 1;

struct SpecialPartner {
    std::int32_t atom;
    std::int32_t bonds_apart;  ///< 1, 2 or 3: a 1-2, 1-3 or 1-4 pair.

    bool operator==(const SpecialPartner&) const = default;
};

/// For each atom, the atoms up to three bonds away, in rising order. Only a partner's nearest image is special.
struct SpecialPairs {
    std::vector<std::size_t> starts;  ///< One more than there are atoms, or none if no pair is special.
    std::vector<SpecialPartner> partners;

    bool empty() const { return partners.empty(); }
    std::span<const SpecialPartner> of(std::size_t atom) const {
        return empty() ? std::span<const SpecialPartner>{}
                       : std::span{partners}.subspan(starts[atom], starts[atom + 1] - starts[atom]);
    }

    bool operator==(const SpecialPairs&) const = default;
};

/// Holds two atoms at a distance.
struct Constraint {
    std::int32_t first, second;
    double length;

    bool operator==(const Constraint&) const = default;
};

/// What stays the same during a run. Vectors have one entry an atom.
struct System {
    std::vector<std::int64_t> ids;    ///< The user's names for the atoms, for messages.
    std::vector<std::int32_t> types;  ///< From zero.
    std::vector<double> masses;       ///< Zero for virtual sites.
    std::vector<double> charges;      ///< May be empty if no layer acts on charges.
    std::vector<GroupMask> groups;
    SpecialPairs special_pairs;
    ForceField force_field;
    std::vector<ListedTerms> listed_terms;
    std::vector<Mesh> meshes;
    std::vector<Constraint> constraints;
    std::vector<SiteLevel> virtual_sites;
    int energy_group_count = 0;               ///< Pair energies are also summed for each pair of these groups.
    std::vector<std::uint8_t> energy_groups;  ///< Empty if there are none.

    std::size_t atom_count() const { return types.size(); }

    bool operator==(const System&) const = default;
};

}  // namespace brisk
