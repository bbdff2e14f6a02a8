#include "backend/gpu/scheme_trial.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <sstream>

#include "backend/gpu/cuda/kernel_cache.h"
#include "backend/gpu/molecular/list_plan.h"
#include "backend/gpu/neighbour_list.h"
#include "base/stopwatch.h"
#include "plan/seen_density.h"

namespace brisk::gpu {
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

/// The schemes that may be the fastest for a system.
struct Contest {
    std::vector<PairScheme> schemes;  ///< The usual choice comes first.
    double listed_atoms;              ///< About how many each atom's list would hold.
    bool is_exact;

    void add_other_widths(int least, int most) {
        const PairScheme usual = schemes.front();
        for (const int other : {usual.threads_per_list / (2 * least) * least, 2 * usual.threads_per_list}) {
            if (other >= least && other <= most) {
                schemes.push_back({usual.kind, usual.lists, other});
            }
        }
    }
};

Contest fused_contest(const Device& device, const System& system, const State& state, const StepPlan& plan) {
    const double cutoff = system.force_field.cutoff();
    const auto lanes = static_cast<int>(NeighbourList::usual_lanes(device, system, state));
    Contest contest{{{SchemeKind::atom, Lists::full, lanes}},
                    cutoff > 0 ? 4 * std::numbers::pi / 3 * cube(cutoff) * seen_density(state, cutoff) : 0,
                    true};
    contest.add_other_widths(1, ListFormat::most_lanes);
    if (contest.listed_atoms > longest_atom_list) {
        contest.schemes.push_back({SchemeKind::tile, plan.scheme.lists});
    }
    return contest;
}

Contest general_contest(const Device& device, const System& system, const State& state, const StepPlan& plan) {
    const molecular::ListPlan usual(system, state, plan, device.resident_threads());
    Contest contest{{usual.scheme}, usual.listed_atoms(1, 0), usual.is_exact};
    const bool is_by_atom = usual.is(SchemeKind::atom);
    const int least = is_by_atom ? 1 : molecular::team_size;
    contest.add_other_widths(least, 8 * least);
    if (contest.listed_atoms < longest_atom_list) {
        contest.schemes.push_back({is_by_atom ? SchemeKind::tile : SchemeKind::atom, plan.scheme.lists});
        if (plan.scheme.lists == Lists::automatic) {
            contest.schemes.push_back({SchemeKind::atom, Lists::full});
        }
    }
    return contest;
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
        try {
            if (const double seconds = seconds_with(scheme, plan, make_run); seconds < least_seconds) {
                least_seconds = seconds;
                best = scheme;
            }
        } catch (const BackendLimit&) {
            continue;  // This rival cannot take the system.
        }
    }
    return best;
}

std::string scheme_text(const PairScheme& scheme) {
    return fmt::format("{} {} {}", static_cast<int>(scheme.kind), static_cast<int>(scheme.lists),
                       scheme.threads_per_list);
}

std::string likeness(const Device& device, const System& system, const Contest& contest, Precision precision) {
    const auto bin = [](double value) { return std::lround(3 * std::log2(value + 1)); };
    const ForceField& force_field = system.force_field;
    std::string key = fmt::format("scheme on {}: {} {} {} {} {} {} {}", device.name(),
                                  bin(static_cast<double>(system.atom_count())), bin(contest.listed_atoms),
                                  contest.is_exact, system.meshes.size(), force_field.embedding_layers.size(),
                                  force_field.three_body_layers.size(), static_cast<int>(precision));
    for (const PairScheme& scheme : contest.schemes) {
        key += fmt::format(" ({})", scheme_text(scheme));
    }
    for (const PairLayer& layer : force_field.pair_layers) {
        key += fmt::format(" {}", layer.form.index());
    }
    return key;
}

}  // namespace

bool is_fused(const StepPlan& plan) {
    const PairScheme& scheme = plan.scheme;
    const auto threads = static_cast<unsigned>(scheme.threads_per_list);
    return !plan.is_molecular && (scheme.kind == SchemeKind::automatic || scheme.kind == SchemeKind::atom) &&
           scheme.lists != Lists::half &&
           (threads == 0 || (std::has_single_bit(threads) && threads <= ListFormat::most_lanes));
}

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
    if (plan.is_reproducible || plan.scheme.kind != SchemeKind::automatic || plan.scheme.threads_per_list != 0 ||
        !repays(2, 10 * longest_atom_list)) {
        return std::nullopt;
    }
    const Contest contest = (is_fused(plan) ? fused_contest : general_contest)(device, system, state, plan);
    if (!repays(static_cast<double>(contest.schemes.size()), contest.listed_atoms)) {
        return std::nullopt;
    }
    try {
        std::istringstream pick(cached_binary(likeness(device, system, contest, precision),
                                              [&] { return scheme_text(fastest(contest.schemes, plan, make_run)); }));
        int kind = 0;
        int lists = 0;
        int threads = 0;
        pick >> kind >> lists >> threads;
        return PairScheme{static_cast<SchemeKind>(kind), static_cast<Lists>(lists), threads};
    } catch (const Error&) {
        return std::nullopt;  // If it is the system's fault, the run itself will report it, after its frames so far.
    }
}

}  // namespace brisk::gpu
