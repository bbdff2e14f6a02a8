#include "backend/cpu/cpu_backend.h"

#include <omp.h>

#include <algorithm>

#include "backend/cpu/instruction_sets.h"
#include "backend/cpu/molecular/molecular_stepper.h"
#include "backend/cpu/program/program_stepper.h"
#include "backend/cpu/scheme.h"

namespace brisk {
namespace {

/// With fewer, a thread spends longer on its ghosts and on waiting than it saves the others.
constexpr std::size_t least_atoms_per_thread = 256;

/// Kernels hold the numbers of table rows in their own number type.
bool rows_fit_float(const ForceField& force_field) {
    constexpr std::size_t whole_floats = 1 << 24;
    return square<std::size_t>(force_field.type_count) <= whole_floats &&
           force_field.spline_pieces.size() <= whole_floats;
}

class CpuBackend : public Backend {
public:
    CpuBackend(int threads, const cpu::InstructionSet& instruction_set)
        : threads_(std::max(threads, 1)), instruction_set_(instruction_set) {}

    std::string description() const override {
        return "cpu: " + scheme_.description() + ", " + instruction_set_.name + ", " +
               (used_threads_ < threads_ ? std::to_string(used_threads_) + " of " : "") + std::to_string(threads_) +
               (threads_ == 1 ? " thread" : " threads");
    }

    void load(const System& system, const State& state, const StepPlan& plan, Precision precision) override {
        cpu::require_scheme(plan.scheme, system.force_field);
        stepper_.reset();
        scheme_ = cpu::Scheme(plan.scheme);
        earlier_builds_ = 0;
        used_threads_ =
            static_cast<int>(std::clamp<std::size_t>(system.atom_count() / least_atoms_per_thread, 1, threads_));
        const cpu::KernelSet& kernels = instruction_set_.kernels;
        stepper_ = precision == Precision::mixed && rows_fit_float(system.force_field)
                       ? make_stepper(kernels.mixed, system, state, plan)
                       : make_stepper(kernels.full, system, state, plan);
    }

    bool try_reload(const State& state) override {
        earlier_builds_ = stepper_->statistics().list_builds;
        return stepper_->try_reload(state);
    }

    void evaluate(Fields wanted) override { stepper_->evaluate(wanted); }
    void advance(std::int64_t steps, Fields wanted) override { stepper_->advance(steps, wanted); }
    Frame snapshot(Fields wanted) override { return stepper_->snapshot(wanted); }
    std::vector<ListedPair> listed_pairs() override { return stepper_->listed_pairs(); }
    PairWork pair_work() override { return stepper_->pair_work(); }
    BackendStatistics statistics() const override {
        BackendStatistics statistics = stepper_->statistics();
        statistics.list_builds -= earlier_builds_;
        return statistics;
    }

private:
    template <class Real>
    std::unique_ptr<cpu::Stepper> make_stepper(const cpu::Kernels<Real>& kernels, const System& system,
                                               const State& state, const StepPlan& plan) const {
        if (plan.program) {
            return cpu::make_program_stepper(kernels, used_threads_, system, state, plan);
        }
        return plan.is_molecular ? cpu::make_molecular_stepper(kernels, used_threads_, system, state, plan)
                                 : cpu::make_stepper(kernels, used_threads_, system, state, plan);
    }

    cpu::Scheme scheme_;
    int threads_;
    int used_threads_ = threads_;
    const cpu::InstructionSet& instruction_set_;
    std::unique_ptr<cpu::Stepper> stepper_;
    std::int64_t earlier_builds_ = 0;
};

}  // namespace

std::vector<std::string> cpu_instruction_sets() {
    std::vector<std::string> names;
    for (const cpu::InstructionSet& set : cpu::instruction_sets()) {
        names.emplace_back(set.name);
    }
    return names;
}

int default_thread_count() { return omp_get_max_threads(); }

std::unique_ptr<Backend> make_cpu_backend(int threads, int instruction_set) {
    return std::make_unique<CpuBackend>(threads, cpu::instruction_sets().at(instruction_set));
}

}  // namespace brisk
