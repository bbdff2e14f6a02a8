#include "frontend/gromacs/input/term_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "frontend/gromacs/input/parameters.h"
#include "frontend/gromacs/units.h"

namespace brisk::gromacs {
namespace {

std::int32_t take_atom(Words& line, std::size_t atom_count) {
    const std::int64_t number = line.integer("an atom's number");
    if (number < 1 || static_cast<std::size_t>(number) > atom_count) {
        line.fail(fmt::format("there is no atom {}: the atoms are numbered from 1 to {}", number, atom_count),
                  "a directive belongs to the last [ moleculetype ] before it");
    }
    return static_cast<std::int32_t>(number - 1);
}

std::array<std::int32_t, 5> take_atoms(const TermDirective& directive, Words& line, std::size_t atom_count) {
    std::array<std::int32_t, 5> atoms{};
    for (std::size_t index = 0; index < directive.atom_count; ++index) {
        atoms[index] = take_atom(line, atom_count);
        // The two vectors of an angle restraint may share an atom.
        const bool is_repeated = std::count(atoms.begin(), atoms.begin() + index, atoms[index]) > 0;
        if (is_repeated && directive.name != "angle_restraints") {
            line.fail(fmt::format("atom {} appears twice", atoms[index] + 1));
        }
    }
    if (directive.name == "settles") {
        if (static_cast<std::size_t>(atoms[0]) + 3 > atom_count) {
            line.fail("the oxygen must be followed by two hydrogens");
        }
        std::iota(atoms.begin(), atoms.begin() + 3, atoms[0]);
    }
    return atoms;
}

bool has_multiplicity(Function function) {
    return function == Function::proper_dihedral || function == Function::periodic_improper ||
           function == Function::angle_restraint || function == Function::angle_restraint_z;
}

bool is_dummy_mass(const AtomType& type) {
    const std::string name = plain_key(type.name);
    return name.starts_with("mnh") || name.starts_with("mch3");
}

}  // namespace

void TermReader::read_term(const TermDirective& directive, Words& line, const TermScope& scope) {
    const std::array<std::int32_t, 5> atoms = take_atoms(directive, line, scope.atom_count);
    const TermSyntax& syntax = find_syntax(directive, line.done() ? 1 : line.integer("the function"), line);
    if (!syntax.function) {
        scope.target.object(Severity::unsupported, line.location(),
                            fmt::format("tabulated {} are not supported", directive.name));
        return;
    }
    Term term{syntax, *syntax.function, atoms, {}, {}};
    for (std::size_t index = 0; index < info(term.function).atom_count; ++index) {
        term.types[index] = scope.locate(atoms[index]).second->type;
        if (term.types[index] == MoleculeDraft::unknown_type) {
            return;
        }
        term.bond_types[index] = atom_types_[term.types[index]].bond_type;
    }
    std::optional<BondedTypes::Match> match;
    if (!directive.type_table.empty()) {
        match = bonded_types_.find(term.function,
                                   {term.bond_types[0], term.bond_types[1], term.bond_types[2], term.bond_types[3]});
    }
    if (match && scope.has_leap_order && directive.name == "dihedrals") {
        put_in_leap_order(term, *match);
    }

    Terms& terms = scope.target.interactions[term.function];
    if (starts_like_number(line.peek()) || syntax.value_count == 0) {
        terms.add(term.atoms, converted(term, read_values(syntax, line), line));
        return;
    }
    if (match) {
        for (TermValues values : *match->terms) {
            values[0] = match->is_reversed && term.function == Function::linear_angle ? 1 - values[0] : values[0];
            terms.add(term.atoms, converted(term, values, line));
        }
    } else if (const std::optional<TermValues> values = default_values(term, scope)) {
        terms.add(term.atoms, *values);
        if (term.function == Function::charged_pair) {
            scope.target.object(Severity::note, line.location(),
                                "as in GROMACS, a pair of function 2 without parameters has no Lennard-Jones term");
        }
    } else if (line.done() && term.function >= Function::site_3) {
        add_open_site(term, line, scope.target);
    } else {
        fail_without_parameters(term, line);
    }
    if (!line.done()) {
        problems_.add(
            Severity::note, line.location(),
            fmt::format("\"{:.60}\" is not a defined macro, so the parameters come from the types", line.peek()));
    }
}

std::optional<TermValues> TermReader::default_values(const Term& term, const TermScope& scope) const {
    if (term.function == Function::cmap) {
        std::array<std::string_view, 5> residues;
        for (std::size_t index = 0; index < residues.size(); ++index) {
            const auto [molecule, atom] = scope.locate(term.atoms[index]);
            residues[index] = molecule->residues[atom->residue].name;
        }
        const std::optional<std::size_t> grid = bonded_types_.find_cmap(term.bond_types, residues);
        return grid ? std::optional(TermValues{static_cast<double>(*grid)}) : std::nullopt;
    }
    if (term.function == Function::charged_pair) {
        return TermValues{atom_types_.fudge_qq(), scope.locate(term.atoms[0]).second->charge,
                          scope.locate(term.atoms[1]).second->charge};
    }
    const std::optional<LennardJones> pair =
        term.function == Function::pair ? atom_types_.pair(term.types[0], term.types[1]) : std::nullopt;
    return pair ? std::optional(TermValues{pair->c6, pair->c12}) : std::nullopt;
}

TermValues TermReader::converted(const Term& term, TermValues values, const Words& line) const {
    const auto is_whole = [](double value, double least, double most) {
        return value == std::round(value) && value >= least && value <= most;
    };
    if (term.function >= Function::pair && term.function <= Function::nonbonded_pair) {
        const std::size_t first = term.syntax.value_count - 2;
        const LennardJones pair = atom_types_.convert({values[first], values[first + 1]});
        values[first] = pair.c6;
        values[first + 1] = pair.c12;
    } else if (term.function == Function::fourier_dihedral) {
        const double f1 = values[0], f2 = values[1], f3 = values[2], f4 = values[3];
        return {f2 + (f1 + f3) / 2, (3 * f3 - f1) / 2, 4 * f4 - f2, -2 * f3, -4 * f4, 0};
    } else if (term.function == Function::site_3fad) {
        const double angle = values[0] * degree;
        return {values[1] * std::cos(angle), values[1] * std::sin(angle)};
    } else if (term.function == Function::cmap) {
        if (!is_whole(values[0], 1, static_cast<double>(bonded_types_.cmap_grids().size()))) {
            line.fail_line(fmt::format("there is no entry {} in [ cmaptypes ]", values[0]));
        }
        values[0] -= 1;
    } else if (term.function == Function::flat_bottom && !is_whole(values[0], 1, 8)) {
        line.fail_line("the geometry of a flat-bottomed restraint must be from 1 to 8");
    } else if (has_multiplicity(term.function) && !is_whole(values[2], -1000, 1000)) {
        line.fail_line(fmt::format("the multiplicity must be a small whole number, but is {}", values[2]));
    }
    return values;
}

/// LEaP sorts by the names in the matching entry, with a wildcard first. Reversal changes no energy by itself, but it
/// decides which atom of an improper stays third while the others are sorted. The first improper of its kind is kept.
void TermReader::put_in_leap_order(Term& term, const BondedTypes::Match& match) {
    std::array<std::string, 4> names;
    std::array<std::int32_t, 4> atoms{};
    for (std::size_t index = 0; index < names.size(); ++index) {
        const int type = match.pattern[index];
        names[index] = type == BondedTypes::wildcard ? "" : atom_types_.bond_type_name(type);
        atoms[index] = term.atoms[index];
    }
    if (match.terms->front()[1] != 0 && std::tie(names[0], names[1]) > std::tie(names[3], names[2])) {
        std::ranges::reverse(names);
        std::ranges::reverse(atoms);
    }
    if (term.function == Function::improper_dihedral || term.function == Function::periodic_improper) {
        if (improper_patterns_.contains({term.function, names}) || first_impropers_.contains({term.function, atoms})) {
            std::array outer{std::pair(names[0], atoms[0]), std::pair(names[1], atoms[1]),
                             std::pair(names[3], atoms[3])};
            std::ranges::sort(outer);
            atoms = {outer[0].second, outer[1].second, atoms[2], outer[2].second};
        } else {
            improper_patterns_.emplace(term.function, names);
            first_impropers_.emplace(term.function, atoms);
        }
    }
    std::ranges::copy(atoms, term.atoms.begin());
}

void TermReader::add_open_site(const Term& term, const Words& line, MoleculeDraft& molecule) const {
    Terms& terms = molecule.interactions[term.function];
    molecule.open_sites.push_back({
        .function = term.function,
        .term = terms.size(),
        .is_mirrored = term.syntax.number < 0,
        .is_on_dummy_masses = is_dummy_mass(atom_types_[term.types[2]]) && is_dummy_mass(atom_types_[term.types[3]]),
        .place = line.location(),
    });
    terms.add(term.atoms, TermValues{});
}

void TermReader::fail_without_parameters(const Term& term, const Words& line) const {
    if (!line.done()) {
        line.fail_at(line.position(), fmt::format("\"{:.60}\" is neither a number nor a defined macro", line.peek()));
    }
    const bool is_pair = term.syntax.directive == "pairs";
    std::string names;
    for (std::size_t index = 0; index < info(term.function).atom_count; ++index) {
        names +=
            ' ' + (is_pair ? atom_types_[term.types[index]].name : atom_types_.bond_type_name(term.bond_types[index]));
    }
    line.fail_line(
        fmt::format("the line has no parameters, and the force field has none of function {} for the types{}",
                    term.syntax.number, names));
}

void TermReader::read_exclusions(Words& line, MoleculeDraft& molecule) {
    const std::int32_t first = take_atom(line, molecule.atoms.size());
    while (!line.done()) {
        const std::int32_t other = take_atom(line, molecule.atoms.size());
        molecule.exclusions[first].push_back(other);
        molecule.exclusions[other].push_back(first);
    }
}

void TermReader::read_weighted_site(Words& line, MoleculeDraft& molecule) {
    enum Weighting { equal = 1, by_mass, stated };
    const std::int32_t site = take_atom(line, molecule.atoms.size());
    const std::int64_t weighting = line.integer("the function", equal, stated);
    std::vector<std::int32_t> parents;
    std::vector<double> weights;
    do {
        parents.push_back(take_atom(line, molecule.atoms.size()));
        weights.push_back(weighting == stated    ? line.non_negative("the atom's weight")
                          : weighting == by_mass ? molecule.atoms[parents.back()].mass
                                                 : 1);
    } while (!line.done());
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    if (total == 0) {
        line.fail_line("the weights add up to zero");
    }
    Terms& terms = molecule.interactions[Function::site_n];
    if (terms.size() > 0 && terms.atoms_of(terms.size() - 1)[0] == site) {
        line.fail_at(0, "this site is constructed twice");
    }
    for (std::size_t index = 0; index < parents.size(); ++index) {
        terms.add(std::array{site, parents[index]}, std::array{weights[index] / total});
    }
}

}  // namespace brisk::gromacs
