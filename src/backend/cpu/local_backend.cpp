#include "backend/cpu/local_backend.h"

#include <algorithm>

#include "backend/cpu/molecular/molecular_stepper.h"
#include "backend/cpu/program/program_stepper.h"

namespace brisk::cpu {
namespace {

/// With fewer, a thread spends longer on its ghosts and on waiting than it saves the others.
constexpr std::size_t least_atoms_per_thread = 256;

/// Kernels hold the numbers of table rows in their own number type.
bool rows_fit_float(const ForceField& force_field) {
    constexpr std::size_t whole_floats = 1 << 24;
    return square<std::size_t>(force_field.type_count) <= whole_floats &&
           force_field.spline_pieces.size() <= whole_floats;
}

}  // namespace

LocalBackend::LocalBackend(int threads, int instruction_set)
    : threads_(std::max(threads, 1)), instruction_set_(instruction_sets().at(instruction_set)) {}

std::string LocalBackend::description() const {
    return "cpu: " + scheme_.description() + ", " + instruction_set_.name + ", " +
           (used_threads_ < threads_ ? std::to_string(used_threads_) + " of " : "") + std::to_string(threads_) +
           (threads_ == 1 ? " thread" : " threads");
}

void LocalBackend::load(const System& system, const State& state, const StepPlan& plan, Precision precision,
                        const Rank* rank) {
    require_scheme(plan.scheme, system.force_field);
    unload();
    scheme_ = Scheme(plan.scheme);
    earlier_builds_ = 0;
    used_threads_ =
        static_cast<int>(std::clamp<std::size_t>(system.atom_count() / least_atoms_per_thread, 1, threads_));
    const auto make = [&](const auto& kernels) {
        return plan.program        ? make_program_stepper(kernels, used_threads_, system, state, plan, rank)
               : plan.is_molecular ? make_molecular_stepper(kernels, used_threads_, system, state, plan, rank)
                                   : make_stepper(kernels, used_threads_, system, state, plan);
    };
    const KernelSet& kernels = instruction_set_.kernels;
    stepper_ =
        precision == Precision::mixed && rows_fit_float(system.force_field) ? make(kernels.mixed) : make(kernels.full);
}

bool LocalBackend::try_reload(const State& state) {
    earlier_builds_ = stepper_->statistics().list_builds;
    return stepper_->try_reload(state);
}

BackendStatistics LocalBackend::statistics() const {
    BackendStatistics statistics = stepper_ ? stepper_->statistics() : BackendStatistics{};
    statistics.list_builds -= earlier_builds_;
    return statistics;
}

}  // namespace brisk::cpu
