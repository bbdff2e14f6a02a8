#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "frontend/lammps/compute/inputs.h"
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
        const GroupMotion atoms = now.motion(group, region.at(now));
        const Values values = input.evaluate(now);
        // Local values are of the atoms that their own compute has chosen.
        const bool is_local = input.shape == Shape::vector;
        const auto for_each_member = [&](const auto& visit) {
            const std::size_t size = is_local ? values.size : now.atom_count();
            for (std::size_t index = 0; index < size; ++index) {
                if (is_local || atoms.has(index)) {
                    visit(index);
                }
            }
        };
        if (mode.fold == Fold::least || mode.fold == Fold::greatest) {
            return extreme(for_each_member, values, now);
        }
        double total = 0, count = 0;
        for_each_member([&](std::size_t index) {
            total += mode.transform(values[index]);
            count += 1;
        });
        return mode.fold == Fold::sum ? total : total / std::max(count, 1.0);
    }

    template <class ForEach>
    double extreme(const ForEach& for_each_member, const Values& values, const Snapshot& now) const {
        const double sign = mode.fold == Fold::least ? 1 : -1;
        double least = 1e20;
        std::optional<std::size_t> winner;
        for_each_member([&](std::size_t index) {
            if (const double value = sign * mode.transform(values[index]); !winner || value < least) {
                least = value;
                winner = index;
            }
        });
        if (!reported || !winner) {
            return sign * least;
        }
        const Values others = reported->evaluate(now);
        if (others.element && *winner >= others.size) {
            throw Error("replace needs local values of the same length");
        }
        return others[*winner];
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
            Reduction reduction{mode, compute.group, {scope, region_id}, compile(scope, index)};
            Needs needs = reduction.input.needs | reduction.region.needs();
            if (const auto replacement = replacements.find(index); replacement != replacements.end()) {
                reduction.reported = std::exchange(reduction.input, compile(scope, replacement->second));
                if (reduction.input.shape != reduction.reported->shape) {
                    throw Error("replace cannot mix per-atom and local values");
                }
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

    Quantity compile(const Scope& scope, std::size_t index) const {
        std::optional<Quantity> local = compile_local_input(scope, inputs[index]);
        return local ? std::move(*local) : compile_input(scope, inputs[index], Shape::per_atom);
    }
};

Settings take_settings(Job& job, Words& words, std::string region_id) {
    Settings settings{words.entry("mode", modes), std::move(region_id),
                      take_inputs(job, words, Shape::per_atom, motion_attributes)};
    while (!words.done()) {
        if (words.choice("keyword", {"replace", "inputs"}) == "inputs") {
            words.choice("kind of input", {"peratom", "local"});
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
