#include "frontend/lammps/compute/inputs.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "frontend/lammps/compute/compute.h"
#include "frontend/lammps/formula/snapshot.h"

namespace brisk::lammps {

Names take_inputs(Job& job, Words& words, Shape shape, std::span<const std::string_view> attributes) {
    Names names;
    while (true) {
        if (is_reference(words.peek())) {
            std::ranges::move(take_references(job, words, shape), std::back_inserter(names));
        } else if (std::ranges::count(attributes, words.peek()) > 0) {
            names.emplace_back(words.word("an input"));
        } else if (names.empty()) {
            const std::string_view word = words.word("an input");
            words.fail(fmt::format("unknown or unsupported input \"{}\"", word),
                       attributes.empty() ? "write c_ID, f_ID or v_name" : suggest_name(word, attributes));
        } else {
            return names;
        }
    }
}

Quantity compile_input(Scope scope, std::string_view name, Shape shape) {
    scope.shape = shape;
    Quantity input = compile_formula(scope, name);
    if (input.shape != shape) {
        throw Error(fmt::format("{} values are needed, and {} has none",
                                shape == Shape::per_atom ? "per-atom"
                                : shape == Shape::vector ? "vector"
                                                         : "single",
                                name));
    }
    return input;
}

std::vector<Quantity> compile_inputs(const Scope& scope, const Names& names, Shape shape) {
    std::vector<Quantity> inputs;
    for (const std::string& name : names) {
        inputs.push_back(compile_input(scope, name, shape));
    }
    return inputs;
}

std::optional<Quantity> compile_local_input(const Scope& scope, std::string_view name) {
    if (!name.starts_with("c_")) {
        return std::nullopt;
    }
    const std::size_t bracket = name.find('[');
    std::vector<Quantity> columns = compile_compute(scope, name.substr(0, bracket).substr(2)).local;
    if (columns.empty()) {
        return std::nullopt;
    }
    const std::int64_t column = bracket == std::string_view::npos
                                    ? std::int64_t{columns.size() == 1}
                                    : parse_integer(name.substr(bracket + 1, name.size() - bracket - 2)).value_or(0);
    if (column < 1 || column > std::ssize(columns)) {
        throw Error(fmt::format("{} must pick one of {} column(s)", name, columns.size()));
    }
    return std::move(columns[column - 1]);
}

bool is_extensive_input(Job& job, std::string_view name, Shape shape) {
    return !name.starts_with("v_") && compile_input({job}, name, shape).is_extensive;
}

Needs needs_of(std::span<const Quantity> quantities) {
    Needs needs = need::nothing;
    for (const Quantity& quantity : quantities) {
        needs |= quantity.needs;
    }
    return needs;
}

ThermalVelocities velocities_without(const Scope& scope, std::string_view bias_id) {
    if (!bias_id.empty()) {
        return thermal_velocities(scope, bias_id);
    }
    return {need::velocities,
            [](const Snapshot& now) { return [&now](std::size_t atom) { return now.velocities[atom]; }; }};
}

ThermalVelocities velocities_without_in_group(const Scope& scope, std::string_view bias_id) {
    const ThermalVelocities thermal = velocities_without(scope, bias_id);
    const Groups group = bias_id.empty() ? group_all : scope.job.computes.at(bias_id).group;
    return {thermal.needs, [thermal, group](const Snapshot& now) {
                return [&now, group, of = thermal.at(now)](std::size_t atom) {
                    return now.world.atoms.in(atom, group) ? of(atom) : now.velocities[atom];
                };
            }};
}

Quantity within_group(Groups group, Quantity per_atom) {
    if (group == group_all) {
        return per_atom;
    }
    Quantity masked{Shape::per_atom, per_atom.needs, [group, per_atom](const Snapshot& now) {
                        return Values{.size = now.atom_count(),
                                      .element = [group, &now, values = per_atom.evaluate(now)](std::size_t atom) {
                                          return now.world.atoms.in(atom, group) ? values[atom] : 0;
                                      }};
                    }};
    if (per_atom.express) {
        masked.express = [group, value = std::move(per_atom.express)](Program& program) {
            return program.atoms(group).is_chosen() * value(program);
        };
    }
    return masked;
}

}  // namespace brisk::lammps
