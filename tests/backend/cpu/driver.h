#pragma once

#include "backend/cpu/cpu_backend.h"
#include "support/frames.h"

namespace brisk::test {

/// Steps that want only these take the kernels without energies.
constexpr Fields motion_fields{.positions = true, .velocities = true, .forces = true};

/// Drives one cpu back end directly. The sample must outlive it.
class Driver {
public:
    Driver(const Sample& sample, Precision precision, int threads = 1, int instruction_set = 0,
           double time_step = 0.005, const PairScheme& scheme = {})
        : system_(sample.system), precision_(precision), backend_(make_cpu_backend(threads, instruction_set)) {
        StepPlan plan = plan_step(system_, sample.state, constant_energy(0, time_step));
        plan.scheme = scheme;
        backend_->load(system_, sample.state, plan, precision);
        backend_->evaluate({});
    }

    Backend& backend() { return *backend_; }

    Frame advance(std::int64_t steps, Fields fields) {
        backend_->advance(steps, fields);
        return backend_->snapshot(fields);
    }

    /// The system must have no constant terms, as those are the engine's.
    void advance_and_check(std::int64_t steps, Fields fields) {
        expect_matches_reference(system_, advance(steps, fields), fields, precision_);
    }

private:
    const System& system_;
    Precision precision_;
    std::unique_ptr<Backend> backend_;
};

}  // namespace brisk::test
