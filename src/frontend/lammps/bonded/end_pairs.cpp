#include "frontend/lammps/bonded/end_pairs.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/lammps/pair/analytic_style.h"
#include "frontend/lammps/pair/pair_settings.h"
#include "model/system.h"

namespace brisk::lammps {
namespace {

using Kind = Recipe::EndPair;

bool goes_with(Kind kind, std::string_view pair_style) {
    if (kind == Kind::spica) {
        return pair_style == "lj/spica" || pair_style == "lj/sdk" || pair_style == "cg/cmm";
    }
    return pair_style == "lj/charmmfsw" || (kind == Kind::charmm && pair_style == "lj/charmm");
}

}  // namespace

template <class Form>
void EndPairs::add_instance(const Ends& ends, const typename Form::template Parameters<double>& parameters) {
    constexpr std::size_t form = form_index<ListedForm, Form>;
    by_form_.try_emplace(form, form).first->second.add(ends, flatten(parameters));
}

const AnalyticPair& EndPairs::pair_of(Kind kind, const Ends& ends) {
    const World& world = job_.world;
    const int i = world.atoms.types[ends[0]], j = world.atoms.types[ends[1]];
    const std::array key{static_cast<int>(kind), i, j};
    if (const auto known = pairs_.find(key); known != pairs_.end()) {
        return known->second;
    }
    const SpecialWeights& special = world.topology.special;
    if (kind != Kind::spica && (special.van_der_waals[2] != 0 || special.coulomb[2] != 0)) {
        throw Error("dihedrals with a weight and special_bonds both give 1-4 forces; write \"special_bonds charmm\"");
    }
    for (const AnalyticPair& pair : job_.pair.analytic_pairs(std::min(i, j), std::max(i, j))) {
        if (goes_with(kind, pair.van_der_waals)) {
            return pairs_[key] = pair;
        }
    }
    throw Error(fmt::format("{} pair style for atom types {} and {}",
                            kind == Kind::spica    ? "angle_style spica needs an lj/spica"
                            : kind == Kind::charmm ? "a weight in dihedral_style charmm needs an lj/charmm"
                                                   : "a weight in dihedral_style charmmfsw needs an lj/charmmfsw",
                            i + 1, j + 1));
}

void EndPairs::add_charmm(const Recipe& recipe, const AnalyticPair& pair, const Ends& ends) {
    const std::vector<double>& q = job_.world.atoms.charges;
    const double charges = q.empty() ? 0 : recipe.end_pair_weight * coulomb_constant_ * q[ends[0]] * q[ends[1]];
    const double sigma6 = cube(square(pair.values[3]));
    const double c6 = 4 * recipe.end_pair_weight * pair.values[2] * sigma6;
    const bool is_implicit = pair.coulomb == "coul/charmm/implicit";
    const auto plain = ExplicitPair::prepare(c6, c6 * sigma6, is_implicit ? 0 : charges);
    if (!is_implicit && recipe.end_pair == Kind::charmm) {
        return add_instance<ExplicitPair>(ends, plain);
    }
    ShiftedPair::Parameters<double> shifted{.plain = plain, .c = is_implicit ? charges : 0};
    if (recipe.end_pair == Kind::shifted_charmm) {
        const double inverse = 1 / cube(pair.inner_cutoff * pair.cutoff);
        shifted.van_der_waals_shift = c6 * inverse * (1 - sigma6 * inverse);
        if (pair.coulomb == "coul/charmmfsh") {
            shifted.a = -2 * charges / pair.coulomb_cutoff;
            shifted.b = charges / square(pair.coulomb_cutoff);
        }
    }
    add_instance<ShiftedPair>(ends, shifted);
}

void EndPairs::add(const Recipe& recipe, const Ends& ends) {
    if (recipe.end_pair == Kind::none) {
        return;
    }
    const AnalyticPair& pair = pair_of(recipe.end_pair, ends);
    if (recipe.end_pair != Kind::spica) {
        return add_charmm(recipe, pair, ends);
    }
    const auto [m, n] = spica_powers[static_cast<int>(pair.values[0])];
    add_instance<RepulsivePair>(ends, RepulsivePair::prepare(pair.values[1], pair.values[2], m, n));
}

void EndPairs::move_into(System& system) && {
    for (auto& entry : by_form_) {
        ListedTerms& list = system.listed_terms.emplace_back(ListedTerms{std::move(entry.second).finish()});
        // The energy of a 1-4 pair counts as pair energy, and the 1-3 repulsion as the angle's.
        if (list.form != form_index<ListedForm, RepulsivePair>) {
            list.group_pair = 0;
        }
    }
}

}  // namespace brisk::lammps
