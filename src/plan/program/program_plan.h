#pragma once

#include <cstdint>
#include <set>
#include <variant>
#include <vector>

#include "base/tensor.h"
#include "model/state.h"
#include "model/system.h"
#include "plan/tape.h"

namespace brisk {

struct PlannedPass {
    Tape whole;
    Tape without_reports;  ///< It serves at a step that no frame can show, and may have no results at all.

    bool operator==(const PlannedPass&) const = default;
};

using PlannedStep = std::variant<PlannedPass, HoldByForces, HoldVelocities>;

/// A StepProgram as tapes, and what back ends need to know of it.
struct ProgramPlan {
    ProgramPlan() = default;
    /// Throws std::logic_error if the program breaks a rule, or the state does not fit it.
    ProgramPlan(const StepProgram& program, const System& system, const State& state);

    /// Whether some pass reads the virial or the potential energy: at all, or that of this step's forces.
    bool reads_totals() const {
        return !(totals_at_start.empty() && totals_before_forces.empty() && totals_after_forces.empty());
    }
    bool reads_totals_of(std::int64_t step) const;

    std::vector<PlannedStep> at_start, before_forces, after_forces;
    bool has_holds = false;
    bool changes_box = false;
    bool reads_potential_energy = false;
    /// The intervals of the passes that read totals.
    std::set<std::int64_t> totals_at_start, totals_before_forces, totals_after_forces;

    bool operator==(const ProgramPlan&) const = default;
};

/// The variables of the system as a whole, for a back end that keeps them on the host.
struct SharedValues {
    State& state;  ///< Its step, box and `coupling`.
    Tensor virial;
    double potential_energy = 0;

    /// Any but noise.
    double read(Variable variable) const;
    void write(Variable variable, double value) const;
};

/// One of the variables from `mass` to `membership`.
double property_of(Variable variable, const System& system, std::size_t atom);

/// For the atom or body at `index`.
double draw_noise(Variable variable, std::uint64_t seed, std::int64_t step, std::size_t index);

/// Throws Error unless the box that a program has made is finite and not inside out.
void require_sound_box(const Box& box, std::int64_t step);

}  // namespace brisk
