#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "frontend/lammps/compute/compute.h"
#include "frontend/lammps/formula/compiled_region.h"
#include "frontend/lammps/formula/snapshot.h"

namespace brisk::lammps {
namespace {

enum class Fold { sum, average, least, greatest };

struct Mode {
    std::string_view name;
    Fold fold;
    double (*transform)(double);
};

double itself(double x) { return x; }
double squared(double x) { return x * x; }
double size_of(double x) { return std::abs(x); }

constexpr Mode modes[] = {{"sum", Fold::sum, itself},        {"sumsq", Fold::sum, squared},
                          {"sumabs", Fold::sum, size_of},    {"ave", Fold::average, itself},
                          {"avesq", Fold::average, squared}, {"aveabs", Fold::average, size_of},
                          {"min", Fold::least, itself},      {"minabs", Fold::least, size_of},
                          {"max", Fold::greatest, itself},   {"maxabs", Fold::greatest, size_of}};

struct Reduction {
    Mode mode;
    Groups group;
    CompiledRegion region;
    Quantity input;
    std::optional<Quantity> reported;  ///< Given for the atom at which the input is extreme.

    double operator()(const Snapshot& now) const {
        const GroupMotion members = now.motion(group, region.at(now));
        const Values values = input.evaluate(now);
        if (mode.fold == Fold::least || mode.fold == Fold::greatest) {
            return extreme(members, values, now);
        }
        const double total = members.sum([&](std::size_t atom) { return mode.transform(values[atom]); });
        return mode.fold == Fold::sum ? total : total / std::max(members.sum([](std::size_t) { return 1.0; }), 1.0);
    }

    double extreme(const GroupMotion& members, const Values& values, const Snapshot& now) const {
        const double sign = mode.fold == Fold::least ? 1 : -1;
        double least = 1e20;
        std::optional<std::size_t> winner;
        for (std::size_t atom = 0; atom < now.atom_count(); ++atom) {
            if (members.has(atom)) {
                if (const double value = sign * mode.transform(values[atom]); !winner || value < least) {
                    least = value;
                    winner = atom;
                }
            }
        }
        return reported && winner ? reported->evaluate(now)[*winner] : sign * least;
    }
};

struct Settings {
    Mode mode;
    std::string region_id;
    std::vector<std::string> inputs;
    std::map<std::size_t, std::size_t> replacements;  ///< From an input to the one whose extreme picks the atom.

    ComputeOutputs operator()(const Scope& scope, const Compute& compute) const {
        ComputeOutputs outputs;
        for (std::size_t index = 0; index < inputs.size(); ++index) {
            Reduction reduction{mode, compute.group, {scope, region_id}, compile_input(scope, index)};
            Needs needs = reduction.input.needs | reduction.region.needs();
            if (const auto replacement = replacements.find(index); replacement != replacements.end()) {
                reduction.reported = std::exchange(reduction.input, compile_input(scope, replacement->second));
                needs |= reduction.input.needs;
            }
            outputs.components.push_back(scalar_quantity(needs, std::move(reduction)));
            outputs.components.back().is_extensive = mode.fold == Fold::sum;
        }
        if (inputs.size() == 1) {
            return {std::move(outputs.components[0])};
        }
        return outputs;
    }

    Quantity compile_input(Scope scope, std::size_t index) const {
        scope.shape = Shape::per_atom;
        Quantity input = compile_formula(scope, inputs[index]);
        if (input.shape != Shape::per_atom) {
            throw Error(fmt::format("compute reduce needs per-atom values, and {} has none", inputs[index]));
        }
        return input;
    }
};

Settings take_settings(Job& job, Words& words, std::string region_id) {
    Settings settings{words.entry("mode", modes), std::move(region_id)};
    do {
        if (is_reference(words.peek())) {
            std::ranges::move(take_references(job, words), std::back_inserter(settings.inputs));
        } else {
            settings.inputs.emplace_back(words.choice("input", {"x", "y", "z", "vx", "vy", "vz", "fx", "fy", "fz"}));
        }
    } while (!words.done() && words.peek() != "replace" && words.peek() != "inputs");
    while (!words.done()) {
        if (words.choice("keyword", {"replace", "inputs"}) == "inputs") {
            words.choice("kind of input", {"peratom"});
            continue;
        }
        if (settings.mode.fold != Fold::least && settings.mode.fold != Fold::greatest) {
            words.fail("replace needs the mode min or max");
        }
        const auto count = static_cast<std::int64_t>(settings.inputs.size());
        const std::size_t replaced = words.integer("the input to replace", 1, count) - 1;
        settings.replacements[replaced] = words.integer("the input that picks the atom", 1, count) - 1;
    }
    return settings;
}

}  // namespace

void compute_reduce(Job& job, Words& words, Compute& compute) { compute.compile = take_settings(job, words, {}); }

void compute_reduce_region(Job& job, Words& words, Compute& compute) {
    compute.compile = take_settings(job, words, take_region_id(job, words));
}

}  // namespace brisk::lammps
