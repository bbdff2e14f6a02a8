#include "backend/gpu/molecular/scheme_trial.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "backend/gpu/cuda/kernel_cache.h"
#include "backend/gpu/molecular/list_plan.h"
#include "base/stopwatch.h"

namespace brisk::gpu::molecular {
namespace {

using SchemeKind = PairScheme::Kind;
using Lists = PairScheme::Lists;

// Rough costs in seconds. Those of a step are for a device that holds one thread.
constexpr double launches_of_a_step = 15e-6;
constexpr double step_per_atom = 3e-5;
constexpr double step_per_listed_atom = 4e-7;
constexpr double setup = 1;
constexpr double setup_per_atom = 1e-6;

constexpr double expected_gain = 0.05;
/// A rival must beat the usual choice by more than the clock's noise.
constexpr double least_gain = 0.02;
constexpr std::int64_t timed_steps = 200;
/// With longer lists than this, single atoms stand no chance against tiles.
constexpr double longest_atom_list = 100;

/// The usual choice comes first.
std::vector<PairScheme> candidates(const ListPlan& usual, Lists wished) {
    std::vector<PairScheme> schemes{usual.scheme};
    const bool is_by_atom = usual.is(SchemeKind::atom);
    const int least = is_by_atom ? 1 : team_size;
    const int threads = usual.scheme.threads_per_list;
    for (const int other : {threads / (2 * least) * least, 2 * threads}) {
        if (other >= least && other <= 8 * least) {
            schemes.push_back({usual.scheme.kind, usual.scheme.lists, other});
        }
    }
    if (usual.listed_atoms(1, 0) < longest_atom_list) {
        schemes.push_back({is_by_atom ? SchemeKind::tile : SchemeKind::atom, wished});
        if (wished == Lists::automatic) {
            schemes.push_back({SchemeKind::atom, Lists::full});
        }
    }
    return schemes;
}

double seconds_with(const PairScheme& scheme, StepPlan plan, const RunMaker& make_run) {
    plan.scheme = scheme;
    const std::unique_ptr<Run> run = make_run(plan);
    run->evaluate({});
    run->advance(2 * timed_steps, {});  // Lists find their size, and graphs are made.
    const Stopwatch clock;
    run->advance(timed_steps, {});
    return clock.seconds();
}

PairScheme fastest(const std::vector<PairScheme>& schemes, const StepPlan& plan, const RunMaker& make_run) {
    PairScheme best = schemes.front();
    double least_seconds = (1 - least_gain) * seconds_with(best, plan, make_run);
    for (const PairScheme& scheme : std::span{schemes}.subspan(1)) {
        if (const double seconds = seconds_with(scheme, plan, make_run); seconds < least_seconds) {
            least_seconds = seconds;
            best = scheme;
        }
    }
    return best;
}

std::string likeness(const Device& device, const System& system, const ListPlan& usual, Precision precision,
                     Lists wished) {
    const auto bin = [](double value) { return std::lround(3 * std::log2(value + 1)); };
    std::string key =
        fmt::format("scheme on {}: {} {} {} {} {} {} {}", device.name(), usual.description(),
                    bin(static_cast<double>(system.atom_count())), bin(usual.listed_atoms(1, 0)), usual.is_exact,
                    system.meshes.size(), static_cast<int>(precision), static_cast<int>(wished));
    for (const PairLayer& layer : system.force_field.pair_layers) {
        key += fmt::format(" {}", layer.form.index());
    }
    return key;
}

}  // namespace

std::optional<PairScheme> try_schemes(const Device& device, const System& system, const State& state,
                                      const StepPlan& plan, Precision precision, const RunMaker& make_run) {
    const auto atoms = static_cast<double>(system.atom_count());
    const auto repays = [&](double trials, double listed_atoms) {
        const double step = launches_of_a_step + atoms * (step_per_atom + step_per_listed_atom * listed_atoms) /
                                                     static_cast<double>(device.resident_threads());
        return expected_gain * step * static_cast<double>(plan.protocol.steps) >
               trials * (setup + setup_per_atom * atoms + 3 * timed_steps * step);
    };
    // Most runs are too short whatever their lists are like, and need not wait for a plan of those.
    if (plan.scheme.kind != SchemeKind::automatic || plan.scheme.threads_per_list != 0 ||
        !repays(2, 10 * longest_atom_list)) {
        return std::nullopt;
    }
    const ListPlan usual(system, state, plan, device.resident_threads());
    const std::vector<PairScheme> schemes = candidates(usual, plan.scheme.lists);
    if (!repays(static_cast<double>(schemes.size()), usual.listed_atoms(1, usual.inner_skin))) {
        return std::nullopt;
    }
    try {
        std::istringstream pick(cached_binary(likeness(device, system, usual, precision, plan.scheme.lists), [&] {
            const PairScheme best = fastest(schemes, plan, make_run);
            return fmt::format("{} {} {}", static_cast<int>(best.kind), static_cast<int>(best.lists),
                               best.threads_per_list);
        }));
        int kind = 0;
        int lists = 0;
        int threads = 0;
        pick >> kind >> lists >> threads;
        return PairScheme{static_cast<SchemeKind>(kind), static_cast<Lists>(lists), threads};
    } catch (const Error&) {
        return std::nullopt;  // If it is the system's fault, the run itself will report it, after its frames so far.
    }
}

}  // namespace brisk::gpu::molecular
