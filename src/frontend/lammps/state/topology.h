#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "frontend/lammps/state/type_labels.h"

namespace brisk::lammps {

/// What bond_coeff or its kin have given for one type.
struct BondedCoefficients {
    std::string_view style;  ///< Empty until there are some. In a hybrid it is the sub-style, or "none".
    /// The style's own numbers, then those of each of its cross terms, as the script has them.
    std::vector<std::optional<std::vector<double>>> sets;
};

/// All bonds, or all angles, dihedrals or impropers.
struct BondedTerms {
    std::string_view name;   ///< "bond"
    std::string_view title;  ///< "Bond", as in a data file's headings.
    std::size_t arity;

    int type_count = 0;
    TypeLabels labels;
    std::vector<std::int32_t> types;     ///< From zero.
    std::vector<std::int64_t> atom_ids;  ///< `arity` for each term.
    std::vector<bool> switched_off;      ///< By delete_bonds. It may end early.

    std::string_view style = "none";
    std::vector<std::string_view> sub_styles;  ///< Of a hybrid.
    bool ignores_coefficients = false;
    std::vector<BondedCoefficients> coefficients;  ///< For each type, once any has some.
    /// Likewise: the rest length of a bond, or the rest angle in degrees.
    std::vector<double> rest_values;

    bool has_rest_values() const { return arity < 4; }
    std::size_t size() const { return types.size(); }
    std::span<const std::int64_t> atoms_of(std::size_t term) const {
        return std::span(atom_ids).subspan(term * arity, arity);
    }
    /// Such a term has no force, but still makes pairs special.
    bool is_off(std::size_t term) const { return term < switched_off.size() && switched_off[term]; }

    void add(std::int32_t type, std::span<const std::int64_t> ids);
    void erase_if(const std::function<bool(std::size_t term)>& is_doomed);
};

/// Weights of 1-2, 1-3 and 1-4 pairs.
struct SpecialWeights {
    std::array<double, 3> van_der_waals{}, coulomb{};
    bool only_in_angles = false;     ///< A 1-3 pair is special only if an angle or dihedral spans it.
    bool only_in_dihedrals = false;  ///< A 1-4 pair is special only if a dihedral spans it.
};

/// Pairs of atoms whose pair interaction a script has turned off.
struct Exclusion {
    enum class Kind { types, groups, within_molecules, between_molecules, outside_group };

    Kind kind;
    std::uint32_t first, second;  ///< Two types or groups, or one group twice.
};

struct Topology {
    std::array<BondedTerms, 4> kinds{
        {{"bond", "Bond", 2}, {"angle", "Angle", 3}, {"dihedral", "Dihedral", 4}, {"improper", "Improper", 4}}};
    BondedTerms cross_terms{"crossterm", "CMAP", 5};
    std::vector<double> torsion_maps;             ///< The grids that cross terms refer to; empty without fix cmap.
    BondedTerms former_bonds{"bond", "Bond", 2};  ///< Removed, but their pairs stay special until those are made anew.
    SpecialWeights special;
    std::vector<Exclusion> exclusions;

    /// All that hold atom IDs.
    std::array<BondedTerms*, 6> lists() {
        return {kinds.data(), &kinds[1], &kinds[2], &kinds[3], &cross_terms, &former_bonds};
    }
    void renew_special_pairs() { former_bonds = Topology{}.former_bonds; }

    const BondedTerms& bonds() const { return kinds[0]; }
    const BondedTerms& angles() const { return kinds[1]; }
    const BondedTerms& dihedrals() const { return kinds[2]; }
};

}  // namespace brisk::lammps
