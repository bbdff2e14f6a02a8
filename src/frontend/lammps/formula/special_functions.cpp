#include <fmt/core.h>
#include <regex.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <numeric>

#include "frontend/lammps/command.h"
#include "frontend/lammps/compute/table.h"
#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/formula/function.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/output/dump.h"
#include "frontend/lammps/script/variables.h"

namespace brisk::lammps {
namespace {

Quantity compile_vector(const Call& call) {
    Scope scope = call.scope;
    scope.shape = Shape::vector;
    Quantity vector = compile_formula(scope, call.arguments[0]);
    if (vector.shape != Shape::vector) {
        throw Error(fmt::format("{}() takes a compute's vector or a vector-style variable", call.name));
    }
    return vector;
}

Function reduction(std::string_view name, double (*reduce)(const Series&)) {
    return {name, 1, 1, [reduce](const Call& call) {
                const Quantity vector = compile_vector(call);
                Quantity result = scalar_quantity(
                    vector.needs, [=](const Snapshot& now) { return reduce(series_of(vector.evaluate(now))); });
                result.is_steady = vector.is_steady;
                return result;
            }};
}

double sum(const Series& y) { return std::accumulate(y.begin(), y.end(), 0.0); }

/// The least-squares slope against the index.
double slope(const Series& y) {
    const double middle = (static_cast<double>(y.size()) - 1) / 2;
    double covariance = 0, variance = 0;
    for (std::size_t index = 0; index < y.size(); ++index) {
        const double x = static_cast<double>(index) - middle;
        covariance += x * y[index];
        variance += x * x;
    }
    return variance > 0 ? covariance / variance : 1e20;
}

Quantity sorted(const Call& call) {
    const Quantity vector = compile_vector(call);
    return {Shape::vector, vector.needs, [vector, reversed = call.name == "rsort"](const Snapshot& now) {
                Series series = series_of(vector.evaluate(now));
                std::ranges::sort(series, [&](double a, double b) { return reversed ? a > b : a < b; });
                return Values{.size = series.size(), .element = [series](std::size_t index) { return series[index]; }};
            }};
}

/// A variable's value, after which the variable moves on.
Quantity next(const Call& call) {
    const std::string name(call.arguments[0]);
    const Quantity first = compile_formula(call.scope, "v_" + name);
    return {first.shape, first.needs, [name, &job = call.scope.job, shape = first.shape](const Snapshot& now) {
                const auto present = std::make_shared<Quantity>(compile_formula({job, shape}, "v_" + name));
                job.variables.advance(name);
                const Values values = present->evaluate(now);
                return Values{values.scalar, values.size, [present, values](std::size_t atom) { return values[atom]; }};
            }};
}

Quantity truth(bool holds) { return constant(holds ? 1 : 0); }

Quantity is_defined(const Call& call) {
    const Job& job = call.scope.job;
    const std::string_view id = call.arguments[1];
    const std::pair<std::string_view, const void*> categories[] = {{"compute", job.computes.find(id)},
                                                                   {"dump", job.dumps.find(id)},
                                                                   {"fix", job.fixes.find(id)},
                                                                   {"group", job.world.groups.find(id)},
                                                                   {"region", job.world.regions.find(id)},
                                                                   {"variable", job.variables.find(id)}};
    for (const auto& [category, found] : categories) {
        if (category == call.arguments[0]) {
            return truth(found != nullptr);
        }
    }
    throw Error(fmt::format("is_defined() has no category \"{}\"", call.arguments[0]));
}

Quantity is_available(const Call& call) {
    const std::string_view category = call.arguments[0], name = call.arguments[1];
    for (const Command& command : all_commands()) {
        if (category == "command" && command.name == name) {
            return truth(true);
        }
        if (command.name == category && command.style.names != nullptr) {
            return truth(std::ranges::count(command.style.names(), name) > 0);
        }
    }
    return truth(category == "feature" && name == "gzip");
}

Quantity is_active(const Call& call) {
    if (call.arguments[0] != "package") {
        throw Error(fmt::format("is_active() has the unknown or unsupported category \"{}\"", call.arguments[0]));
    }
    // None of LAMMPS's accelerator packages is at work.
    return truth(false);
}

/// label2type(kind,label) and is_typelabel(kind,label).
Quantity look_up_label(const Call& call) {
    const World& world = call.scope.job.world;
    const auto& kinds = world.topology.kinds;
    const auto* const terms = std::ranges::find(kinds, call.arguments[0], &BondedTerms::name);
    if (terms == kinds.end() && call.arguments[0] != "atom") {
        throw Error(fmt::format("{}() takes atom, bond, angle, dihedral or improper, not \"{}\"", call.name,
                                call.arguments[0]));
    }
    const std::optional<int> type = (terms == kinds.end() ? world.labels : terms->labels).find(call.arguments[1]);
    if (call.name == "is_typelabel") {
        return truth(type.has_value());
    }
    if (!type) {
        throw Error(fmt::format("no {} type has the label \"{}\"", call.arguments[0], call.arguments[1]));
    }
    return constant(*type + 1);
}

/// Whether a pattern matches the system's name, release or processor.
Quantity is_os(const Call& call) {
    utsname system{};
    uname(&system);
    regex_t pattern;
    if (regcomp(&pattern, std::string(call.arguments[0]).c_str(), REG_EXTENDED | REG_NOSUB) != 0) {
        throw Error("is_os() takes a regular expression");
    }
    const std::string description = fmt::format("{} {} {}", system.sysname, system.release, system.machine);
    const bool matches = regexec(&pattern, description.c_str(), 0, nullptr, 0) == 0;
    regfree(&pattern);
    return truth(matches);
}

Quantity extract_setting(const Call& call) {
    const World& world = call.scope.job.world;
    const auto& kinds = world.topology.kinds;
    const std::pair<std::string_view, int> settings[] = {{"dimension", world.domain.dimension},
                                                         {"box_exist", world.domain.exists},
                                                         {"triclinic", world.domain.triclinic},
                                                         {"ntypes", world.type_count()},
                                                         {"nbondtypes", kinds[0].type_count},
                                                         {"nangletypes", kinds[1].type_count},
                                                         {"ndihedraltypes", kinds[2].type_count},
                                                         {"nimpropertypes", kinds[3].type_count},
                                                         {"nlocal", static_cast<int>(world.atoms.size())},
                                                         {"q_flag", world.atoms.style.has_charges},
                                                         {"molecule_flag", world.atoms.style.is_molecular()},
                                                         {"bigint", 8},
                                                         {"tagint", 8},
                                                         {"imageint", 8},
                                                         {"nthreads", 1},
                                                         {"newton_pair", 1},
                                                         {"newton_bond", 1},
                                                         {"sphere_flag", 0},
                                                         {"rmass_flag", 0},
                                                         {"radius_flag", 0},
                                                         {"mu_flag", 0},
                                                         {"universe_rank", 0},
                                                         {"universe_size", 1},
                                                         {"world_rank", 0},
                                                         {"world_size", 1}};
    for (const auto& [name, value] : settings) {
        if (name == call.arguments[0]) {
            return constant(value);
        }
    }
    throw Error(fmt::format("extract_setting() has the unknown or unsupported setting \"{}\"", call.arguments[0]));
}

}  // namespace

FunctionTable special_functions() {
    return {
        reduction("ave", [](const Series& y) { return sum(y) / static_cast<double>(y.size()); }),
        reduction("max", [](const Series& y) { return std::ranges::max(y); }),
        reduction("min", [](const Series& y) { return std::ranges::min(y); }),
        reduction("slope", slope),
        reduction("sum", sum),
        reduction("trap", [](const Series& y) { return sum(y) - (y.front() + y.back()) / 2; }),
        {"next", 1, 1, next},
        {"rsort", 1, 1, sorted},
        {"sort", 1, 1, sorted},
        {"extract_setting", 1, 1, extract_setting},
        {"is_active", 2, 2, is_active},
        {"is_available", 2, 2, is_available},
        {"is_defined", 2, 2, is_defined},
        {"is_os", 1, 1, is_os},
        {"is_timeout", 1, 1, [](const Call&) { return truth(false); }},
        {"is_typelabel", 2, 2, look_up_label},
        {"label2type", 2, 2, look_up_label},
        {"is_file", 1, 1,
         [](const Call& call) { return truth(access(std::string(call.arguments[0]).c_str(), R_OK) == 0); }},
    };
}

}  // namespace brisk::lammps
