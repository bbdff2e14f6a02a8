#include <fmt/core.h>

#include <algorithm>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/commands/bonded.h"

namespace brisk::lammps {
namespace {

std::vector<std::string_view> style_names() { return {"none", "zero"}; }

template <std::size_t Kind>
void style(Job& job, Words& words) {
    BondedTerms& terms = job.world.topology.kinds[Kind];
    const std::string_view name = style_names()[take_style(words, "style", style_names())];
    terms.style = name;
    terms.rest_values.clear();
    if (name != "none") {
        job.world.require_bonded_kind(Kind);
        terms.ignores_coefficients = words.accept("nocoeff");
    }
}

template <std::size_t Kind>
void coefficients(Job& job, Words& words) {
    job.world.require_box();
    take_bonded_coefficients(words, job.world.topology.kinds[Kind]);
}

void special_bonds(Job& job, Words& words) {
    SpecialWeights special;
    do {
        const std::string_view keyword = words.choice(
            "keyword", {"amber", "charmm", "dreiding", "fene", "lj/coul", "lj", "coul", "angle", "dihedral"});
        if (keyword == "amber") {
            special.van_der_waals = {0, 0, 0.5};
            special.coulomb = {0, 0, 5.0 / 6};
        } else if (keyword == "charmm" || keyword == "dreiding" || keyword == "fene") {
            special.van_der_waals =
                special.coulomb = {0, keyword == "fene" ? 1.0 : 0.0, keyword == "charmm" ? 0.0 : 1.0};
        } else if (keyword == "lj/coul") {
            special.van_der_waals = special.coulomb = take_weights(words);
        } else if (keyword == "lj" || keyword == "coul") {
            (keyword == "lj" ? special.van_der_waals : special.coulomb) = take_weights(words);
        } else {
            (keyword == "angle" ? special.only_in_angles : special.only_in_dihedrals) = words.yes_no(keyword);
        }
    } while (!words.done());
    job.world.topology.special = special;
}

}  // namespace

void take_bonded_coefficients(Words& words, BondedTerms& terms, int type_offset) {
    if (terms.style == "none") {
        words.fail_line(fmt::format("there is no {} style yet", terms.name),
                        fmt::format("put {}_style before this", terms.name));
    }
    const TypeRange types = take_types(words, terms.type_count - type_offset, fmt::format("the {} type", terms.name));
    if (terms.ignores_coefficients) {
        words.seek(words.size());
    }
    const double rest_value = terms.has_rest_values() && !words.done() ? words.real("the rest value") : 0;
    terms.rest_values.resize(terms.type_count);
    std::fill_n(terms.rest_values.begin() + type_offset + types.first, types.last - types.first + 1, rest_value);
}

CommandTable bonded_commands() {
    return {{"bond_style", style<0>, {1, style_names}},
            {"bond_coeff", coefficients<0>},
            {"angle_style", style<1>, {1, style_names}},
            {"angle_coeff", coefficients<1>},
            {"dihedral_style", style<2>, {1, style_names}},
            {"dihedral_coeff", coefficients<2>},
            {"improper_style", style<3>, {1, style_names}},
            {"improper_coeff", coefficients<3>},
            {"special_bonds", special_bonds}};
}

}  // namespace brisk::lammps
