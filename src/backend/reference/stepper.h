#pragma once

#include <span>
#include <vector>

#include "backend/reference/forces.h"
#include "plan/constraint_plan.h"
#include "plan/coupling.h"

namespace brisk::reference {

/// All that a StepPlan does between two force computations. The numbers below are those of its comment.
class Stepper {
public:
    Stepper(const System& system, const StepPlan& plan);

    const CouplingPlan& couplings() const { return couplings_; }

    /// 2.
    void finish_step(State& state, const Forces& forces) const;

    /// The totals of the state of 3.
    Totals totals(const State& state, const Forces& forces) const;

    /// 4 to 7, but for the virtual sites. It counts the step.
    void start_step(State& state, const Forces& forces) const;

private:
    /// Returns the constraint virial. A fault is put down to `fault_step`.
    Tensor take_stages(std::span<const Stage> stages, const Forces& forces, std::int64_t fault_step,
                       State& state) const;
    void move_atoms(const Stage& stage, std::span<const Vec3d> start, const Forces& forces, State& state) const;
    void check_moves(std::span<const Vec3d> start, const State& state, std::int64_t fault_step) const;

    CouplingSums<double> measure(const State& state) const;
    /// Changes the velocities, and returns the strain for the positions.
    Triangular<double> couple(State& state, const Totals& step_totals) const;
    void strain_box(State& state, const Triangular<double>& strain) const;

    const System& system_;
    StepPlan plan_;
    std::vector<double> inverse_masses_;
    ConstraintPlan constraints_;
    CouplingPlan couplings_;
};

}  // namespace brisk::reference
