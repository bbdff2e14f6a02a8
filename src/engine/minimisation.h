#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string>

#include "model/frame.h"
#include "model/system.h"

namespace brisk {

struct StepProgram;

/// A search for a minimum of the potential energy at a fixed box. Masses play no part in it.
struct Minimisation {
    enum class Method {
        steepest_descent,  ///< An iteration is one trial, which may be rejected.
        conjugate_gradients,
        lbfgs,
    };

    Method method = Method::steepest_descent;
    std::int64_t most_iterations = std::numeric_limits<std::int64_t>::max();
    std::int64_t most_evaluations = std::numeric_limits<std::int64_t>::max();
    // The search has converged when any one of these holds.
    double largest_force = 0;  ///< On one atom.
    double force_norm = 0;     ///< The root of the sum of all squares.
    double energy_change = 0;  ///< In one iteration, relative to the energy.

    // A step is measured by the atom that moves furthest.
    double first_step = 0.01;
    double longest_step = 0;  ///< Zero: a share of the cut-off; steepest descent is then not limited.
    int memory = 10;          ///< The steps that L-BFGS remembers.

    std::array<GroupMask, 3> frozen{};  ///< For each axis, the groups that do not move along it.
    /// Its `at_start` follows each computation of forces, and always finds the variables of the first state.
    std::shared_ptr<const StepProgram> program;
};

/// Forces are without their parts along constraints and frozen axes.
struct ForceSummary {
    double largest = 0;
    std::size_t atom = 0;  ///< That has the largest.
    double norm = 0;
};

/// Iteration 0 is the start. A rejected trial whose forces could not be computed has an infinite energy.
struct Iteration {
    std::int64_t number;
    bool accepted;
    double step;
    const Totals& totals;
    ForceSummary forces;
};

/// Calls on the minimising thread. Each may be empty.
struct MinimisationListener {
    /// Before the first iteration, with a line on back end and precision.
    std::function<void(const std::string& choice)> started;
    std::function<void(const Iteration&)> iterated;
    std::function<bool()> should_stop;
};

struct MinimisationReport {
    enum class End {
        small_forces,
        small_energy_change,
        stalled,  ///< No step lowers the energy: rounding or a jump at a cut-off hides what is left.
        out_of_iterations,
        out_of_evaluations,
        stopped,
    };

    End end = End::small_forces;
    std::int64_t iterations = 0;
    std::int64_t evaluations = 0;
    double seconds = 0;
    ForceSummary forces;
    Frame last_frame;  ///< With totals and forces; its state is the caller's, and is left empty here.
};

}  // namespace brisk
