#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/bonded/bonded_style.h"
#include "frontend/lammps/bonded/coefficients.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {
namespace {

std::vector<std::string_view> sub_style_names(const BondedTerms& terms) {
    std::vector<std::string_view> names{"zero"};
    std::ranges::transform(styles_of(terms), std::back_inserter(names), &BondedStyle::name);
    return names;
}

template <std::size_t Kind>
std::vector<std::string_view> style_names() {
    std::vector<std::string_view> names = sub_style_names(Topology{}.kinds[Kind]);
    names.insert(names.end(), {"hybrid", "none"});
    return names;
}

void take_bonded_style(Words& words, BondedTerms& terms, const std::vector<std::string_view>& names) {
    terms.style = names[take_style(words, "style", names)];
    terms.sub_styles.clear();
    terms.coefficients.clear();
    terms.rest_values.clear();
    terms.ignores_coefficients = terms.style == "zero" && words.accept("nocoeff");
    const std::vector<std::string_view> sub_styles = sub_style_names(terms);
    while (terms.style == "hybrid" && (terms.sub_styles.empty() || !words.done())) {
        terms.sub_styles.push_back(sub_styles[take_style(words, "sub-style", sub_styles)]);
    }
}

template <std::size_t Kind>
void style(Job& job, Words& words) {
    BondedTerms& terms = job.world.topology.kinds[Kind];
    take_bonded_style(words, terms, style_names<Kind>());
    if (terms.style != "none") {
        job.world.require_bonded_kind(Kind);
    }
}

/// Finds unsupported sub-styles.
template <std::size_t Kind>
void check_style(Words& words) {
    Topology scratch;
    words.seek(1);
    take_bonded_style(words, scratch.kinds[Kind], style_names<Kind>());
}

template <std::size_t Kind>
void coefficients(Job& job, Words& words) {
    job.world.require_box();
    BondedTerms& terms = job.world.topology.kinds[Kind];
    take_bonded_coefficients(words, terms, take_types(words, terms));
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
    // As in LAMMPS, a change beyond the 1-2 weights finds the pairs anew.
    const auto beyond_bonded = [](const SpecialWeights& w) {
        return std::tuple{w.van_der_waals[1], w.van_der_waals[2], w.coulomb[1],
                          w.coulomb[2],       w.only_in_angles,   w.only_in_dihedrals};
    };
    Topology& topology = job.world.topology;
    if (beyond_bonded(special) != beyond_bonded(topology.special)) {
        topology.renew_special_pairs();
    }
    topology.special = special;
}

}  // namespace

CommandTable bonded_commands() {
    return {{"bond_style", style<0>, {1, style_names<0>}, check_style<0>},
            {"bond_coeff", coefficients<0>},
            {"angle_style", style<1>, {1, style_names<1>}, check_style<1>},
            {"angle_coeff", coefficients<1>},
            {"dihedral_style", style<2>, {1, style_names<2>}, check_style<2>},
            {"dihedral_coeff", coefficients<2>},
            {"improper_style", style<3>, {1, style_names<3>}, check_style<3>},
            {"improper_coeff", coefficients<3>},
            {"special_bonds", special_bonds}};
}

}  // namespace brisk::lammps
