#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace brisk::lammps {

/// All bonds, or all angles, dihedrals or impropers.
struct BondedTerms {
    std::string_view name;   ///< "bond"
    std::string_view title;  ///< "Bond", as in a data file's headings.
    std::size_t arity;

    int type_count = 0;
    std::vector<std::int32_t> types;     ///< From zero.
    std::vector<std::int64_t> atom_ids;  ///< `arity` for each term.

    std::string_view style = "none";
    bool ignores_coefficients = false;
    /// For each type, once any has coefficients: the rest length or angle, which the style "zero" only carries along.
    std::vector<double> rest_values;

    bool has_rest_values() const { return arity < 4; }
    std::size_t size() const { return types.size(); }
    std::span<const std::int64_t> atoms_of(std::size_t term) const {
        return std::span(atom_ids).subspan(term * arity, arity);
    }
};

/// Weights of 1-2, 1-3 and 1-4 pairs.
struct SpecialWeights {
    std::array<double, 3> van_der_waals{}, coulomb{};
    bool only_in_angles = false;     ///< A 1-3 pair is special only if an angle or dihedral spans it.
    bool only_in_dihedrals = false;  ///< A 1-4 pair is special only if a dihedral spans it.
};

struct Topology {
    std::array<BondedTerms, 4> kinds{
        {{"bond", "Bond", 2}, {"angle", "Angle", 3}, {"dihedral", "Dihedral", 4}, {"improper", "Improper", 4}}};
    SpecialWeights special;

    const BondedTerms& bonds() const { return kinds[0]; }
    const BondedTerms& angles() const { return kinds[1]; }
    const BondedTerms& dihedrals() const { return kinds[2]; }
};

}  // namespace brisk::lammps
