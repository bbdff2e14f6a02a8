#include "frontend/gromacs/input/term_syntax.h"

#include <fmt/core.h>

#include "base/text.h"
#include "frontend/gromacs/input/parameters.h"

namespace brisk::gromacs {
namespace {

constexpr TermDirective directives[] = {
    {"bonds", 2, "bondtypes"},
    {"angles", 3, "angletypes"},
    {"dihedrals", 4, "dihedraltypes"},
    {"constraints", 2, "constrainttypes"},
    {"pairs", 2},
    {"pairs_nb", 2},
    {"cmap", 5},
    {"settles", 1},
    {"position_restraints", 1},
    {"angle_restraints", 4},
    {"angle_restraints_z", 2},
    {"dihedral_restraints", 4},
    {"virtual_sites1", 2},
    {"virtual_sites2", 3},
    {"virtual_sites3", 4},
    {"virtual_sites4", 5},
};

constexpr bool state_b = true;

constexpr TermSyntax syntaxes[] = {
    {"bonds", 1, Function::bond, 2, state_b},
    {"bonds", 2, Function::g96_bond, 2, state_b},
    {"bonds", 3, Function::morse_bond, 3, state_b},
    {"bonds", 4, Function::cubic_bond, 3},
    {"bonds", 5, Function::connection, 0},
    {"bonds", 6, Function::harmonic_potential, 2, state_b},
    {"bonds", 7, Function::fene_bond, 2},
    {"bonds", 8},
    {"bonds", 9},
    {"bonds", 10, Function::restraint_bond, 4, state_b},
    {"angles", 1, Function::angle, 2, state_b},
    {"angles", 2, Function::g96_angle, 2, state_b},
    {"angles", 3, Function::cross_bond_bond, 3},
    {"angles", 4, Function::cross_bond_angle, 4},
    {"angles", 5, Function::urey_bradley, 4, state_b},
    {"angles", 6, Function::quartic_angle, 6},
    {"angles", 8},
    {"angles", 9, Function::linear_angle, 2, state_b},
    {"angles", 10, Function::restricted_angle, 2, state_b},
    {"dihedrals", 1, Function::proper_dihedral, 3, state_b},
    {"dihedrals", 2, Function::improper_dihedral, 2, state_b},
    {"dihedrals", 3, Function::ryckaert_bellemans, 6, state_b},
    {"dihedrals", 4, Function::periodic_improper, 3, state_b},
    {"dihedrals", 5, Function::fourier_dihedral, 4, state_b},
    {"dihedrals", 8},
    {"dihedrals", 9, Function::proper_dihedral, 3, state_b},
    {"dihedrals", 10, Function::restricted_dihedral, 2, state_b},
    {"dihedrals", 11, Function::bending_torsion, 6, state_b},
    {"constraints", 1, Function::constraint, 1, state_b},
    {"constraints", 2, Function::unbonded_constraint, 1, state_b},
    {"pairs", 1, Function::pair, 2, state_b},
    {"pairs", 2, Function::charged_pair, 5},
    {"pairs_nb", 1, Function::nonbonded_pair, 4},
    {"cmap", 1, Function::cmap, 1, state_b},
    {"settles", 1, Function::settle, 2},
    {"position_restraints", 1, Function::position_restraint, 3, state_b},
    {"position_restraints", 2, Function::flat_bottom, 3},
    {"angle_restraints", 1, Function::angle_restraint, 3, state_b},
    {"angle_restraints_z", 1, Function::angle_restraint_z, 3, state_b},
    {"dihedral_restraints", 1, Function::dihedral_restraint, 3, state_b},
    {"virtual_sites1", 1, Function::site_1, 0},
    {"virtual_sites2", 1, Function::site_2, 1},
    {"virtual_sites2", 2, Function::site_2fd, 1},
    {"virtual_sites3", 1, Function::site_3, 2},
    {"virtual_sites3", 2, Function::site_3fd, 2},
    {"virtual_sites3", 3, Function::site_3fad, 2},
    {"virtual_sites3", -3, Function::site_3fad, 2},
    {"virtual_sites3", 4, Function::site_3out, 3},
    {"virtual_sites3", -4, Function::site_3out, 3},
    {"virtual_sites4", 1, Function::site_4fd, 3},
    {"virtual_sites4", 2, Function::site_4fdn, 3},
};

const TermDirective* find_directive(std::string_view name, std::string_view TermDirective::*member) {
    for (const TermDirective& directive : directives) {
        if (!name.empty() && plain_key(directive.*member) == name) {
            return &directive;
        }
    }
    return nullptr;
}

/// Elastic networks from martinize have values such as 500*1.0, of which GROMACS reads only the first factor.
double take_value(Words& line) {
    const std::string_view word = line.peek();
    const std::size_t star = word.find('*');
    const std::optional<double> first =
        star == std::string_view::npos ? std::nullopt : parse_real(word.substr(0, star));
    if (!first) {
        return line.real("each parameter");
    }
    line.word("a parameter");
    if (parse_real(word.substr(star + 1)) != 1.0) {
        line.fail("GROMACS would ignore what follows the *", "write the value that you mean as one number");
    }
    return *first;
}

}  // namespace

const TermDirective* find_term_directive(std::string_view name) { return find_directive(name, &TermDirective::name); }
const TermDirective* find_type_table(std::string_view name) { return find_directive(name, &TermDirective::type_table); }

const TermSyntax& find_syntax(const TermDirective& directive, std::int64_t number, const Words& line) {
    for (const TermSyntax& syntax : syntaxes) {
        if (syntax.number == number && syntax.directive == directive.name) {
            return syntax;
        }
    }
    line.fail(fmt::format("there is no function {}", number));
}

bool starts_like_number(std::string_view word) {
    const std::size_t first = word.find_first_not_of("+-.,");
    return first != std::string_view::npos && is_digit(word[first]);
}

TermValues read_values(const TermSyntax& syntax, Words& line) {
    TermValues values{};
    std::size_t count = 0;
    for (; count < syntax.value_count ? !line.done() : starts_like_number(line.peek()); ++count) {
        if (is_letter(line.peek()[0])) {
            line.fail_at(line.position(),
                         fmt::format("\"{:.60}\" is neither a number nor a defined macro", line.peek()));
        }
        const double value = take_value(line);
        if (count < syntax.value_count) {
            values[count] = value;
        }
    }
    // The multiplicity cannot differ between the states, so state B may leave it out.
    const std::size_t both = syntax.value_count * (syntax.has_state_b ? 2 : 1);
    const bool is_periodic =
        syntax.function == Function::proper_dihedral || syntax.function == Function::periodic_improper;
    if (count != syntax.value_count && count != both && !(is_periodic && count == both - 1)) {
        line.fail_line(fmt::format("function {} takes {} parameter{}{}, but the line has {}", syntax.number,
                                   syntax.value_count, syntax.value_count == 1 ? "" : "s",
                                   syntax.has_state_b ? fmt::format(" ({} with state B)", both) : "", count));
    }
    return values;
}

}  // namespace brisk::gromacs
