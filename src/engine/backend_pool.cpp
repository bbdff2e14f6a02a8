#include "engine/backend_pool.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "backend/cpu/cpu_backend.h"
#include "backend/cpu/ranks/rank_backend.h"
#include "backend/gpu/gpu_backend.h"
#include "backend/reference/reference_backend.h"
#include "engine/hardware.h"
#include "plan/program/program_plan.h"

namespace brisk {
namespace {

// Opening a GPU takes about half a second, starting a run on it a millisecond, and a step a few microseconds.
constexpr double atom_steps_worth_opening_a_gpu = 2e6;
constexpr double atom_steps_worth_a_gpu_run = 5e4;
constexpr std::size_t atoms_worth_a_gpu = 128;
constexpr double steps_that_setup_costs = 10;
constexpr double steps_that_evaluation_costs = 5;

// Beyond these, as in SI units, the twelfth power of a length leaves the range of a float.
constexpr double shortest_mixed_cutoff = 0.02;
constexpr double longest_mixed_cutoff = 200;
constexpr double smallest_mixed_parameter = 1e-28;

bool fits_float(const System& system) {
    const ForceField& force_field = system.force_field;
    // Tiny parameters of listed terms are rounding errors of zero, such as the sine of pi.
    for (const ListedTerms& terms : system.listed_terms) {
        if (std::ranges::any_of(terms.parameters,
                                [](double value) { return std::abs(value) * smallest_mixed_parameter > 1; })) {
            return false;
        }
    }
    for (const PairLayer& layer : force_field.pair_layers) {
        for (const PairColumn& column : layer.parameters) {
            for (const double value : column.values) {
                if (value != 0 && std::isfinite(value) &&
                    std::min(std::abs(value), 1 / std::abs(value)) < smallest_mixed_parameter) {
                    return false;
                }
            }
        }
    }
    const double cutoff = force_field.cutoff();
    return cutoff == 0 || (cutoff > shortest_mixed_cutoff && cutoff < longest_mixed_cutoff);
}

/// A fraction of a second's work.
double atom_steps_per_batch(BackendKind kind) {
    return kind == BackendKind::reference ? 2e4 : kind == BackendKind::cpu ? 4e6 : 2e9;
}

bool takes_same_steps(const StepPlan& a, const StepPlan& b) {
    if (a.program && b.program) {
        const StepProgram &first = *a.protocol.program, &second = *b.protocol.program;
        const auto variables = [](const StepProgram& program) {
            return std::tie(program.global_count, program.atom_column_count, program.body_column_count,
                            program.body_count, program.body_of_atom);
        };
        if (*a.program != *b.program || variables(first) != variables(second)) {
            return false;
        }
    } else if (a.program || b.program) {
        return false;
    }
    Protocol alike = a.protocol;
    alike.steps = b.protocol.steps;
    alike.program = b.protocol.program;
    return alike == b.protocol && a.longest_move == b.longest_move && a.scheme == b.scheme;
}

}  // namespace

BackendChoice BackendPool::load(const System& system, const State& state, const Protocol& protocol) {
    return load_fastest(system, state, protocol, static_cast<double>(protocol.steps));
}

BackendChoice BackendPool::load_for_evaluations(const System& system, const State& state, std::int64_t count,
                                                std::shared_ptr<const StepProgram> program) {
    return load_fastest(system, state, {.program = std::move(program)},
                        static_cast<double>(count) * steps_that_evaluation_costs);
}

BackendChoice BackendPool::load_fastest(const System& system, const State& state, const Protocol& protocol,
                                        double work) {
    // A GPU sums in a fixed unit of force, which it takes from the time step.
    if (options_.reproducible && protocol.steps == 0 && options_.backend != BackendKind::reference) {
        return load_on(BackendKind::cpu, system, state, protocol);
    }
    if (options_.backend != BackendKind::automatic) {
        return load_on(options_.backend, system, state, protocol);
    }
    std::string not_the_gpu;
    if (const BackendKind kind = fastest_for(system.atom_count(), work); kind != BackendKind::cpu) {
        try {
            return load_on(kind, system, state, protocol);
        } catch (const BackendLimit& limit) {
            not_the_gpu = fmt::format(" (not the GPU: {})", limit.what());
        }
    }
    try {
        BackendChoice choice = load_on(BackendKind::cpu, system, state, protocol);
        choice.description += not_the_gpu;
        return choice;
    } catch (const BackendLimit& limit) {
        const bool lacks_gpu = best_hardware_ == BackendKind::cpu;
        throw BackendLimit(limit.what() + (lacks_gpu ? ", and no GPU was found" : not_the_gpu));
    }
}

BackendChoice BackendPool::load_on(BackendKind kind, const System& system, const State& state,
                                   const Protocol& protocol) {
    std::unique_ptr<Backend>& backend = opened_[kind];
    if (!backend) {
        backend = open(kind);
    }
    const Precision precision =
        kind == BackendKind::reference ? Precision::full : precision_for(system, protocol.steps);
    StepPlan plan = plan_step(system, state, protocol);
    plan.scheme = options_.scheme;
    plan.is_reproducible = options_.reproducible;
    const bool is_loaded = std::exchange(may_reload_, false) && &last_->backend == backend.get() &&
                           last_->precision == precision && takes_same_steps(last_->plan, plan);
    if (!is_loaded || !backend->try_reload(state)) {
        backend->load(system, state, plan, precision);
    }
    const double batch = atom_steps_per_batch(kind) / static_cast<double>(system.atom_count() + 1);
    const int ranks = options_.ranks != nullptr ? options_.ranks->size() : 1;
    const bool ranks_wait = ranks > 1 && kind != BackendKind::cpu;
    return last_.emplace(BackendChoice{
        .backend = *backend,
        .description = fmt::format("{}{}, {} precision", backend->description(),
                                   ranks_wait ? fmt::format(", on the first of {} ranks alone", ranks) : "",
                                   precision == Precision::mixed ? "mixed" : "double"),
        .plan = std::move(plan),
        .precision = precision,
        .threads = kind == BackendKind::cpu ? ranks * cpu_threads() : 1,
        .steps_per_batch = static_cast<std::int64_t>(std::clamp(batch, 1.0, 2e4)),
        .is_gpu = kind == BackendKind::cuda || kind == BackendKind::opencl});
}

bool BackendPool::would_use_gpu(std::size_t atoms, std::int64_t steps) {
    BackendKind kind = options_.backend;
    if (kind == BackendKind::automatic) {
        const double before = atom_steps_so_far_;
        kind = fastest_for(atoms, static_cast<double>(steps));
        atom_steps_so_far_ = before;
    }
    return kind == BackendKind::cuda || kind == BackendKind::opencl;
}

BackendKind BackendPool::fastest_for(std::size_t atoms, double steps) {
    const double atom_steps = static_cast<double>(atoms) * (steps + steps_that_setup_costs);
    atom_steps_so_far_ += atom_steps;
    // A restart changes the length of a run, and must not change where it runs.
    const bool is_short = !options_.reproducible && (atom_steps < atom_steps_worth_a_gpu_run ||
                                                     atom_steps_so_far_ < atom_steps_worth_opening_a_gpu);
    const bool is_small = atoms < atoms_worth_a_gpu || is_short;
    // The CPU may lack a scheme that was asked for.
    if (is_small && options_.scheme == PairScheme{}) {
        return BackendKind::cpu;
    }
    if (!best_hardware_) {
        best_hardware_ = best_hardware();
    }
    return *best_hardware_;
}

Precision BackendPool::precision_for(const System& system, std::int64_t steps) const {
    const Precision wanted = options_.precision.value_or(steps > 0 ? Precision::mixed : Precision::full);
    if (wanted == Precision::full || fits_float(system)) {
        return wanted;
    }
    if (options_.precision) {
        throw Error("in these units the cut-off or a coefficient is outside the range of mixed precision; use double");
    }
    return Precision::full;
}

std::unique_ptr<Backend> BackendPool::open(BackendKind kind) const {
    if (kind == BackendKind::reference) {
        return make_reference_backend();
    }
    const bool is_named = kind != BackendKind::cpu || options_.backend == BackendKind::cpu;
    if (is_named) {
        require_device(kind, options_.device);
    }
    if (const int instruction_set = is_named ? options_.device : 0; kind == BackendKind::cpu) {
        return options_.ranks != nullptr ? make_rank_backend(*options_.ranks, cpu_threads(), instruction_set)
                                         : make_cpu_backend(cpu_threads(), instruction_set);
    }
    return make_gpu_backend(kind == BackendKind::cuda ? GpuApi::cuda : GpuApi::opencl, options_.device);
}

int BackendPool::cpu_threads() const { return cpu_thread_count(options_); }

}  // namespace brisk
