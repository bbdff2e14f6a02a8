#pragma once

#include <array>
#include <functional>
#include <set>
#include <string_view>
#include <utility>

#include "frontend/gromacs/input/bonded_types.h"
#include "frontend/gromacs/input/molecule_draft.h"

namespace brisk::gromacs {

/// What the atom numbers of a line refer to, and where its terms go.
struct TermScope {
    MoleculeDraft& target;
    std::size_t atom_count;
    /// The molecule that has an atom, and the atom there.
    std::function<std::pair<const MoleculeType*, const Atom*>(std::size_t)> locate;
    /// Whether the atoms of dihedrals are put in the order that AMBER's LEaP gives them.
    bool has_leap_order = false;
};

/// Turns lines of a molecule's directives into terms, with the parameters that they leave out taken from the types.
class TermReader {
public:
    TermReader(const AtomTypes& atom_types, BondedTypes& bonded_types, Problems& problems)
        : atom_types_(atom_types), bonded_types_(bonded_types), problems_(problems) {}

    void read_term(const TermDirective& directive, Words& line, const TermScope& scope);
    static void read_exclusions(Words& line, MoleculeDraft& molecule);
    static void read_weighted_site(Words& line, MoleculeDraft& molecule);

private:
    struct Term {
        const TermSyntax& syntax;
        Function function;
        std::array<std::int32_t, 5> atoms;
        std::array<int, 5> types, bond_types;
    };

    std::optional<TermValues> default_values(const Term& term, const TermScope& scope) const;
    TermValues converted(const Term& term, TermValues values, const Words& line) const;
    void put_in_leap_order(Term& term, const BondedTypes::Match& match);
    void add_open_site(const Term& term, const Words& line, MoleculeDraft& molecule) const;
    [[noreturn]] void fail_without_parameters(const Term& term, const Words& line) const;

    const AtomTypes& atom_types_;
    BondedTypes& bonded_types_;
    Problems& problems_;
    std::set<std::pair<Function, std::array<std::string, 4>>> improper_patterns_;
    std::set<std::pair<Function, std::array<std::int32_t, 4>>> first_impropers_;
};

}  // namespace brisk::gromacs
