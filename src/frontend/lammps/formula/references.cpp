#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "frontend/lammps/arguments.h"
#include "frontend/lammps/compute/compute.h"
#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/fix/program.h"
#include "frontend/lammps/formula/formula.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/script/variables.h"
#include "io/number_format.h"

namespace brisk::lammps {
namespace {

std::size_t checked_index(double index, std::size_t size, std::string_view name) {
    if (!(index >= 1 && index <= static_cast<double>(size))) {
        throw Error(fmt::format("{} has {} element(s), so there is no {}[{:g}]", name, size, name, index));
    }
    return static_cast<std::size_t>(index) - 1;
}

/// One of a compute's components or columns, chosen once so that only its needs count.
Quantity pick(const Scope& scope, std::string_view name, std::vector<Quantity>& parts, const Quantity& index) {
    if (index.needs != need::nothing) {
        throw Error(fmt::format("an index of {} cannot depend on the atoms", name));
    }
    const double position = index.scalar(snapshot_now(scope.job, need::nothing));
    return std::move(parts[checked_index(position, parts.size(), name)]);
}

/// Of c_name or f_name.
ComputeOutputs outputs_of(const Scope& scope, std::string_view name) {
    return name[0] == 'f' || name[0] == 'F' ? compile_fix(scope, name.substr(2))
                                            : compile_compute(scope, name.substr(2));
}

Quantity steady(Quantity quantity, bool is_steady = true) {
    quantity.is_steady = is_steady;
    return quantity;
}

Quantity element_of(Quantity vector, Quantity index, std::string_view name) {
    const Needs needs = vector.needs | index.needs;
    const bool is_extensive = vector.is_extensive, is_steady = vector.is_steady && index.is_steady;
    Quantity element = scalar_quantity(
        needs, [vector = std::move(vector), index = std::move(index), label = std::string(name)](const Snapshot& now) {
            const Values values = vector.evaluate(now);
            return values[checked_index(index.scalar(now), values.size, label)];
        });
    element.is_extensive = is_extensive;
    return steady(std::move(element), is_steady);
}

/// Of several kinds of value, the one that has the shape that is wanted.
Quantity whole_output(const Scope& scope, std::string_view name, ComputeOutputs outputs) {
    if (!outputs.components.empty()) {
        outputs.vector = vector_quantity(std::move(outputs.components));
    }
    std::optional<Quantity> none;
    std::optional<Quantity>& wanted = scope.shape == Shape::vector     ? outputs.vector
                                      : scope.shape == Shape::per_atom ? outputs.per_atom
                                                                       : none;
    for (std::optional<Quantity>* candidate : {&wanted, &outputs.scalar, &outputs.vector, &outputs.per_atom}) {
        if (*candidate) {
            return std::move(**candidate);
        }
    }
    if (!outputs.local.empty()) {
        throw Error(
            fmt::format("{} has local values, which only dump local, compute reduce and fix ave/histo take", name));
    }
    throw Error(fmt::format("{0} has {1} columns; pick one, as in {0}[1]", name,
                            outputs.columns.size() + outputs.array.size()));
}

Quantity indexed_output(const Scope& scope, std::string_view name, ComputeOutputs outputs, const Quantity& index) {
    const bool has_vector = outputs.vector || !outputs.components.empty();
    if (!outputs.columns.empty() && (scope.shape == Shape::per_atom || (!has_vector && outputs.array.empty()))) {
        return pick(scope, name, outputs.columns, index);
    }
    if (!outputs.array.empty() && (scope.shape == Shape::vector || !has_vector)) {
        return pick(scope, name, outputs.array, index);
    }
    if (outputs.per_atom && (!has_vector || name[0] == 'C' || name[0] == 'F')) {
        return of_atom(std::move(*outputs.per_atom), index);
    }
    return outputs.vector ? element_of(std::move(*outputs.vector), index, name)
                          : pick(scope, name, outputs.components, index);
}

Quantity compute_reference(const Scope& scope, std::string_view name, std::span<const Quantity> indices) {
    ComputeOutputs outputs = outputs_of(scope, name);
    if (indices.empty()) {
        return whole_output(scope, name, std::move(outputs));
    }
    if (indices.size() == 1) {
        return indexed_output(scope, name, std::move(outputs), indices[0]);
    }
    if (indices.size() > 2 || (outputs.columns.empty() && outputs.array.empty())) {
        throw Error(fmt::format("{} has too many indices", name));
    }
    if (!outputs.array.empty() && (outputs.columns.empty() || name[0] == 'c' || name[0] == 'f')) {
        return element_of(pick(scope, name, outputs.array, indices[1]), indices[0], name);
    }
    return of_atom(pick(scope, name, outputs.columns, indices[1]), indices[0]);
}

double number_in(std::string_view text, std::string_view name) {
    const std::optional<double> value = parse_real(trimmed(text));
    if (!value) {
        throw Error(fmt::format("{} is \"{}\", which is not a number", name, text));
    }
    return *value;
}

Quantity whole_variable(const Scope& scope, std::string_view name) {
    const Variable& variable = scope.job.variables.at(name.substr(2));
    if (variable.kind == Variable::Kind::internal) {
        return steady(scalar_quantity(need::nothing, [number = variable.number](const Snapshot&) { return *number; }));
    }
    if (variable.kind == Variable::Kind::atom_file) {
        return steady(atom_quantity(
            need::nothing, [values = variable.atom_values[variable.position]](const Snapshot& now, std::size_t atom) {
                const auto found = values->find(now.world.atoms.ids[atom]);
                return found == values->end() ? 0 : found->second;
            }));
    }
    if (variable.kind == Variable::Kind::format) {
        const Quantity exact = compile_formula(scope.inside(name, Shape::scalar), "v_" + variable.texts[0]);
        return steady(scalar_quantity(exact.needs,
                                      [exact, format = NumberFormat(variable.texts[1]), label = std::string(name)](
                                          const Snapshot& now) { return number_in(format(exact.scalar(now)), label); }),
                      exact.is_steady);
    }
    if (!variable.is_formula()) {
        return constant(number_in(variable_text(scope.job, name.substr(2)), name));
    }
    const Shape shape = variable.kind == Variable::Kind::atom     ? Shape::per_atom
                        : variable.kind == Variable::Kind::vector ? Shape::vector
                                                                  : Shape::scalar;
    Quantity value = compile_formula(scope.inside(name, shape), variable.texts[0]);
    if (shape == Shape::vector && value.shape != shape) {
        throw Error(fmt::format("the formula of the vector variable {} holds no vector", name));
    }
    // A scalar serves for every atom.
    return {.shape = shape,
            .needs = value.needs,
            .evaluate = std::move(value.evaluate),
            .is_steady = value.is_steady,
            .express = std::move(value.express)};
}

Quantity variable_reference(const Scope& scope, std::string_view name, std::span<const Quantity> indices) {
    Quantity whole = whole_variable(scope, name);
    if (indices.empty()) {
        return whole;
    }
    if (indices.size() > 1 || whole.shape == Shape::scalar) {
        throw Error(fmt::format("{} has too many indices", name));
    }
    if (whole.shape == Shape::per_atom) {
        return of_atom(std::move(whole), indices[0]);
    }
    return element_of(std::move(whole), indices[0], name);
}

/// How many values a * stands for.
std::size_t element_count(Job& job, std::string_view name, Shape wanted) {
    if (name[0] != 'v') {
        const ComputeOutputs outputs = outputs_of({job}, name);
        const std::size_t of_shape = wanted == Shape::per_atom ? outputs.columns.size()
                                     : wanted == Shape::vector ? outputs.array.size()
                                                               : outputs.components.size();
        if (of_shape > 0) {
            return of_shape;
        }
        if (!outputs.vector) {
            return std::max(
                {outputs.components.size(), outputs.columns.size(), outputs.array.size(), outputs.local.size()});
        }
    }
    const Quantity vector = compile_formula({job, Shape::vector}, name);
    return vector.evaluate(snapshot_now(job, vector.needs)).size;
}

}  // namespace

bool is_reference(std::string_view word) {
    // A capital letter marks the value of one atom.
    return word.starts_with("c_") || word.starts_with("C_") || word.starts_with("v_") || word.starts_with("f_") ||
           word.starts_with("F_");
}

Quantity compile_reference(const Scope& scope, std::string_view name, std::span<const Quantity> indices) {
    return name[0] == 'v' ? variable_reference(scope, name, indices) : compute_reference(scope, name, indices);
}

Quantity of_atom(Quantity per_atom, Quantity id) {
    const Needs needs = per_atom.needs | id.needs;
    Quantity result = scalar_quantity(needs, [per_atom, id](const Snapshot& now) {
        const std::vector<std::int64_t>& ids = now.world.atoms.ids;
        const double wanted = id.scalar(now);
        const auto is_wanted = [&](std::int64_t candidate) { return static_cast<double>(candidate) == wanted; };
        // Atoms are mostly in order of ID, which spares the search.
        const auto guess = static_cast<std::size_t>(std::clamp(wanted - 1, 0.0, static_cast<double>(ids.size())));
        const std::size_t atom =
            guess < ids.size() && is_wanted(ids[guess]) ? guess : std::ranges::find_if(ids, is_wanted) - ids.begin();
        if (atom == ids.size()) {
            throw Error(fmt::format("a formula asks for atom {:.15g}, and no atom has that ID", wanted));
        }
        return per_atom.evaluate(now)[atom];
    });
    result.is_steady = per_atom.is_steady && id.is_steady;
    if (per_atom.express && !result.is_steady) {
        result.express = [value = std::move(per_atom.express), id = std::move(id.express)](Program& program) {
            const AtomView atoms = program.atoms();
            return atoms.where(atoms.id() == id(program)).sum(value(program));
        };
    }
    return result;
}

std::vector<std::string> take_references(Job& job, Words& words, Shape wanted) {
    const std::string_view word = words.word("a value");
    const std::string_view name = word.substr(0, word.find('['));
    if (name[0] == 'f') {
        job.fixes.at(name.substr(2));
    } else if (name[0] != 'v') {
        job.computes.at(name.substr(2));
    } else {
        job.variables.at(name.substr(2));
    }
    if (word.find('*') == std::string_view::npos || !word.ends_with(']') || name == word) {
        return {std::string(word)};
    }

    const std::string_view range = word.substr(name.size() + 1, word.size() - name.size() - 2);
    const std::size_t count = element_count(job, name, wanted);
    const auto bounds = parse_range(range, 1, static_cast<std::int64_t>(count));
    if (!bounds) {
        words.fail(fmt::format("{} has {} element(s), which does not fit this range", name, count));
    }
    std::vector<std::string> references;
    for (std::int64_t index = bounds->first; index <= bounds->second; ++index) {
        references.push_back(fmt::format("{}[{}]", name, index));
    }
    return references;
}

}  // namespace brisk::lammps
