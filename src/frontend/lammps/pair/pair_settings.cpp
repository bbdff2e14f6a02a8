#include "frontend/lammps/pair/pair_settings.h"

#include <fmt/core.h>

#include <cmath>

#include "frontend/lammps/command.h"
#include "model/force_field.h"
#include "model/pair_layer_builder.h"

namespace brisk::lammps {
namespace {

std::vector<std::string_view> pair_style_names() { return {"lj/cut", "none"}; }

void pair_coeff(Session& session, Words& words) {
    World& world = session.world;
    world.require_box();
    TypeRange rows = take_types(words, world.type_count());
    TypeRange columns = take_types(words, world.type_count());
    if (rows.first > columns.last) {
        std::swap(rows, columns);
    }
    session.pair.set_coefficients(words, world, rows, columns);
}

}  // namespace

void PairSettings::set_style(Words& words) {
    const std::string_view style = pair_style_names()[take_style(words, "style", pair_style_names())];
    if (style != style_) {
        *this = {};
    }
    if (style == "none") {
        return;
    }
    style_ = style;
    cutoff_ = words.positive("the cut-off");
    for (auto& [types, coefficients] : given_) {
        coefficients.cutoff = cutoff_;
    }
}

void PairSettings::modify(Words& words) {
    do {
        if (words.choice("keyword", {"mix", "shift"}) == "mix") {
            mixing_ = words.choice("mixing rule", {"geometric", "arithmetic"});
        } else {
            shifts_ = words.yes_no("shift");
        }
    } while (!words.done());
}

void PairSettings::set_coefficients(Words& words, World& /*world*/, TypeRange rows, TypeRange columns) {
    if (style_.empty()) {
        words.fail_line("there is no pair style yet", "put pair_style before this");
    }
    const Coefficients coefficients{words.real("epsilon"), words.real("sigma"),
                                    words.done() ? cutoff_ : words.non_negative("the cut-off")};
    for (int i = rows.first; i <= rows.last; ++i) {
        for (int j = std::max(i, columns.first); j <= columns.last; ++j) {
            given_[{i, j}] = coefficients;
        }
    }
}

PairSettings::Coefficients PairSettings::between(int i, int j) const {
    if (const auto given = given_.find({i, j}); given != given_.end()) {
        return given->second;
    }
    if (i == j) {
        throw Error(fmt::format("pair_coeff {0} {0} is missing", i + 1));
    }
    const Coefficients a = between(i, i), b = between(j, j);
    const auto mix = [&](double x, double y) { return mixing_ == "geometric" ? std::sqrt(x * y) : (x + y) / 2; };
    return {std::sqrt(a.epsilon * b.epsilon), mix(a.sigma, b.sigma), mix(a.cutoff, b.cutoff)};
}

TailCorrection PairSettings::build(const World& world, ForceField& force_field) const {
    force_field.type_count = world.type_count();
    force_field.coulomb_constant = world.units.coulomb_constant / world.dielectric;
    if (style_.empty()) {
        return {};
    }
    PairLayerBuilder builder(world.type_count(), LennardJones{},
                             shifts_ ? std::optional<PairModifier>(PotentialShift{}) : std::nullopt);
    for (int i = 0; i < world.type_count(); ++i) {
        for (int j = i; j < world.type_count(); ++j) {
            const Coefficients pair = between(i, j);
            builder.set(i, j, flatten(LennardJones::prepare(pair.epsilon, pair.sigma)), {.cutoff = pair.cutoff});
        }
    }
    force_field.pair_layers.push_back(std::move(builder).finish());
    force_field.pair_layers.back().special_scale = world.topology.special.van_der_waals;
    return {};
}

std::string PairSettings::data_lines(const World& world, bool all_pairs) const {
    std::string lines;
    for (int i = 0; i < world.type_count() && !given_.empty(); ++i) {
        for (int j = i; j < (all_pairs ? world.type_count() : i + 1); ++j) {
            const Coefficients pair = between(i, j);
            lines += all_pairs ? fmt::format("{} {} {} {} {}\n", i + 1, j + 1, pair.epsilon, pair.sigma, pair.cutoff)
                               : fmt::format("{} {} {}\n", i + 1, pair.epsilon, pair.sigma);
        }
    }
    return lines;
}

CommandTable pair_commands() {
    return {
        {"pair_coeff", pair_coeff},
        {"pair_modify", [](Session& session, Words& words) { session.pair.modify(words); }},
        {"pair_style", [](Session& session, Words& words) { session.pair.set_style(words); }, {1, pair_style_names}}};
}

}  // namespace brisk::lammps
