#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace brisk::gromacs {

/// Each comment gives the directive's function number, then the parameters: those of a topology file, in its order
/// and units (nm, kJ/mol, degrees), unless it says otherwise. Pairs always have c6 and c12.
enum class Function {
    bond,                 ///< bonds 1: b0, kb
    g96_bond,             ///< bonds 2: b0, kb
    morse_bond,           ///< bonds 3: b0, D, beta
    cubic_bond,           ///< bonds 4: b0, kb, kcub
    connection,           ///< bonds 5: none
    harmonic_potential,   ///< bonds 6: b0, kb
    fene_bond,            ///< bonds 7: bm, kb
    restraint_bond,       ///< bonds 10: low, up1, up2, k
    angle,                ///< angles 1: theta0, k
    g96_angle,            ///< angles 2: theta0, k
    restricted_angle,     ///< angles 10: theta0, k
    linear_angle,         ///< angles 9: a, k
    cross_bond_bond,      ///< angles 3: r1, r2, k
    cross_bond_angle,     ///< angles 4: r1, r2, r3, k
    urey_bradley,         ///< angles 5: theta0, k, r13, kUB
    quartic_angle,        ///< angles 6: theta0, C0 to C4
    proper_dihedral,      ///< dihedrals 1 and 9: phi, k, multiplicity
    ryckaert_bellemans,   ///< dihedrals 3: C0 to C5
    restricted_dihedral,  ///< dihedrals 10: phi0, k
    bending_torsion,      ///< dihedrals 11: k, a0 to a4
    fourier_dihedral,     ///< dihedrals 5: as C0 to C5 of ryckaert_bellemans
    improper_dihedral,    ///< dihedrals 2: xi0, k
    periodic_improper,    ///< dihedrals 4: phi, k, multiplicity
    cmap,                 ///< cmap 1: an index into Topology::cmap_grids
    pair,                 ///< pairs 1: c6, c12; the atoms' charges count, times Topology::fudge_qq
    charged_pair,         ///< pairs 2: fudgeQQ, qi, qj, c6, c12
    nonbonded_pair,       ///< pairs_nb 1: qi, qj, c6, c12
    position_restraint,   ///< position_restraints 1: kx, ky, kz
    flat_bottom,          ///< position_restraints 2: geometry (1 to 8), r, k
    angle_restraint,      ///< angle_restraints 1: theta0, k, multiplicity
    angle_restraint_z,    ///< angle_restraints_z 1: theta0, k, multiplicity
    dihedral_restraint,   ///< dihedral_restraints 1: phi0, dphi, k
    constraint,           ///< constraints 1: b0
    unbonded_constraint,  ///< constraints 2: b0
    settle,               ///< settles 1, with all three atoms: dOH, dHH
    site_1,               ///< virtual_sites1 1: none. The first atom of any site function is the site.
    site_2,               ///< virtual_sites2 1: a
    site_2fd,             ///< virtual_sites2 2: d
    site_3,               ///< virtual_sites3 1: a, b
    site_3fd,             ///< virtual_sites3 2: a, d
    site_3fad,            ///< virtual_sites3 3: as d cos(theta), d sin(theta)
    site_3out,            ///< virtual_sites3 4: a, b, c
    site_4fd,             ///< virtual_sites4 1: a, b, d
    site_4fdn,            ///< virtual_sites4 2: a, b, c
    site_n,               ///< virtual_sitesn: a run of (site, parent) terms for each site, whose weights add up to one
};

constexpr std::size_t function_count = static_cast<std::size_t>(Function::site_n) + 1;

constexpr bool is_site(Function function) { return function >= Function::site_1; }
/// Bonds that the `constraints` key can turn into constraints.
constexpr bool is_stiff_bond(Function function) { return function <= Function::cubic_bond; }
/// Links along which exclusions are counted.
constexpr bool is_chemical_bond(Function function) {
    return function <= Function::connection || function == Function::fene_bond || function == Function::constraint;
}
constexpr bool is_angle(Function function) {
    return (function >= Function::angle && function <= Function::linear_angle) || function == Function::urey_bradley ||
           function == Function::quartic_angle;
}
constexpr bool is_constraint(Function function) {
    return function == Function::constraint || function == Function::unbonded_constraint;
}

struct FunctionInfo {
    Function function;
    std::string_view name;  ///< As in energy files.
    std::size_t atom_count, parameter_count;
};

/// In the order of Function, which is that of energy files.
extern const std::array<FunctionInfo, function_count> functions;

inline const FunctionInfo& info(Function function) { return functions[static_cast<std::size_t>(function)]; }

/// All terms of one function.
struct Terms {
    Function function = Function::bond;
    std::vector<std::int32_t> atoms;  ///< `atom_count` for each term, from zero.
    std::vector<double> parameters;   ///< `parameter_count` for each term.

    std::size_t size() const { return atoms.size() / info(function).atom_count; }
    std::span<const std::int32_t> atoms_of(std::size_t term) const {
        return std::span(atoms).subspan(term * info(function).atom_count, info(function).atom_count);
    }
    std::span<const double> parameters_of(std::size_t term) const {
        return std::span(parameters).subspan(term * info(function).parameter_count, info(function).parameter_count);
    }
    /// Takes from the front of each span what the function needs.
    void add(std::span<const std::int32_t> term_atoms, std::span<const double> term_parameters);

    /// Removes the terms for which is_unwanted(atoms, parameters) holds. It may add terms to other functions.
    template <class Predicate>
    void remove_if(const Predicate& is_unwanted) {
        Terms kept{.function = function};
        for (std::size_t term = 0; term < size(); ++term) {
            if (!is_unwanted(atoms_of(term), parameters_of(term))) {
                kept.add(atoms_of(term), parameters_of(term));
            }
        }
        *this = std::move(kept);
    }
};

/// Terms for every function, most of them empty.
class Interactions {
public:
    Interactions();

    Terms& operator[](Function function) { return terms_[static_cast<std::size_t>(function)]; }
    const Terms& operator[](Function function) const { return terms_[static_cast<std::size_t>(function)]; }
    auto begin() { return terms_.begin(); }
    auto end() { return terms_.end(); }
    auto begin() const { return terms_.begin(); }
    auto end() const { return terms_.end(); }

private:
    std::vector<Terms> terms_;
};

}  // namespace brisk::gromacs
