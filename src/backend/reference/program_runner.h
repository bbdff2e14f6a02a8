#pragma once

#include <span>
#include <vector>

#include "backend/reference/forces.h"
#include "plan/constraint_plan.h"
#include "plan/program/program_plan.h"

namespace brisk::reference {

/// Runs the parts of a StepProgram, one atom at a time.
class ProgramRunner {
public:
    ProgramRunner(const System& system, const StepPlan& plan);

    /// Holds add to the forces' `sums.virial`.
    void run(std::span<const PlannedStep> steps, State& state, Forces& forces) const;

private:
    void run_pass(const Tape& tape, State& state, Forces& forces) const;
    /// The variable of an atom or a body, if it is one that a program may write.
    double* find(Variable variable, std::size_t index, State& state, Forces& forces) const;
    double read_constant(Variable variable, std::size_t atom, const State& state) const;
    void hold_by_forces(const HoldByForces& hold, const State& state, Forces& forces) const;

    const System& system_;
    std::shared_ptr<const StepProgram> program_;
    std::uint64_t seed_;
    double longest_move_;
    std::vector<double> inverse_masses_;
    ConstraintPlan constraints_;
};

}  // namespace brisk::reference
