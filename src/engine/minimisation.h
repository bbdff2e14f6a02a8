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

/// Up to six coordinates of the box that a search varies along with the atoms, and the work of changing them.
class BoxRelaxation {
public:
    using Coordinates = std::array<double, 6>;
    struct Load {
        double energy = 0;
        Coordinates forces{};
    };

    virtual ~BoxRelaxation() = default;

    /// The frame has no more than the box, the global variables and the totals.
    virtual Load load(const Frame& frame) const = 0;
    virtual Box strained(const Box& box, const Coordinates& strain) const = 0;
    /// Follows each iteration. True if it has changed what `load` gives.
    virtual bool renew(const Box& box, std::int64_t iteration) = 0;

    GroupMask carried = all_atoms;  ///< The atoms that move with the box.
    double longest_strain = 0;      ///< In one iteration.
};

/// The settings of FIRE 2.0 (Guénolé and others, 2020). Times are in units of the first time step.
struct FireSettings {
    enum class Integrator { implicit_euler, explicit_euler, verlet, leapfrog };

    Integrator integrator = Integrator::implicit_euler;
    double longest_time = 10, shortest_time = 0.02;
    double time_growth = 1.1, time_shrinkage = 0.5;
    double first_mixing = 0.25, mixing_shrinkage = 0.99;
    std::int64_t delay = 20;           ///< Steps downhill before it speeds up.
    std::int64_t most_uphill = 2000;   ///< Steps in a row; zero for no limit.
    bool steps_back = true;            ///< By half a step, when it finds itself going uphill.
    bool delays_first_slowing = true;  ///< Whether the time step is kept during the first `delay` steps.
    bool corrects_bias = false;        ///< ABC-FIRE (Echeverri Restrepo and Andric, 2023).
};

/// A search for a minimum of the potential energy. Masses play a part only in damped dynamics.
struct Minimisation {
    enum class Method {
        steepest_descent,  ///< An iteration is one trial, which may be rejected.
        conjugate_gradients,
        lbfgs,
        // These four always take one iteration, and limit each coordinate's move to `longest_step`.
        backtracking_descent,
        backtracking_gradients,
        fire,
        quick_min,
    };
    /// How the backtracking methods search a line.
    enum class Line { halving, halving_and_secant, zero_slope };
    enum class Norm { all, atom, component };  ///< The root of the sum of all squares, or the largest of one.

    Method method = Method::steepest_descent;
    std::int64_t most_iterations = std::numeric_limits<std::int64_t>::max();
    std::int64_t most_evaluations = std::numeric_limits<std::int64_t>::max();
    // The search has converged when any one of these holds.
    double largest_force = 0;  ///< On one atom.
    double force_norm = 0;     ///< As `norm` measures it.
    double energy_change = 0;  ///< In one iteration, relative to the energy.
    Norm norm = Norm::all;
    double negligible_energy = 0;  ///< Smaller changes count as none.

    // A step is measured by the atom that moves furthest.
    double first_step = 0.01;
    double longest_step = 0;  ///< Zero: a share of the cut-off; steepest descent is then not limited.
    int memory = 10;          ///< The steps that L-BFGS remembers.
    Line line = Line::halving_and_secant;
    double time_step = 0;  ///< Of damped dynamics.
    FireSettings fire;

    std::array<GroupMask, 3> frozen{};  ///< For each axis, the groups that do not move along it.
    /// Its `at_start` follows each computation of forces, and always finds the variables of the first state.
    std::shared_ptr<const StepProgram> program;
    BoxRelaxation* box = nullptr;  ///< Only the backtracking methods take one.
    /// Whether all observers see the last point of a search that ends of itself before `most_iterations`.
    bool shows_early_end = false;

    bool is_damped_dynamics() const { return method == Method::fire || method == Method::quick_min; }
    bool backtracks() const {
        return method == Method::backtracking_descent || method == Method::backtracking_gradients;
    }
};

/// Forces are without their parts along constraints and frozen axes. Those on the box count as two further atoms.
struct ForceSummary {
    double largest = 0;
    std::size_t atom = 0;  ///< That has the largest.
    double norm = 0;
    double largest_component = 0;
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
        stalled,       ///< No step lowers the energy: rounding or a jump at a cut-off hides what is left.
        no_way_down,   ///< The forces vanish along the direction of search.
        no_curvature,  ///< They do not change along it.
        kept_climbing,
        out_of_iterations,
        out_of_evaluations,
        stopped,
    };

    End end = End::small_forces;
    std::int64_t iterations = 0;
    std::int64_t evaluations = 0;
    double seconds = 0;
    int threads = 1;
    double first_energy = 0, previous_energy = 0, last_energy = 0;  ///< With the work on the box.
    double last_multiple = 0;                                       ///< Of the direction of the last line search.
    ForceSummary first_forces, forces;
    Frame last_frame;  ///< With totals and forces; its state is the caller's, and is left empty here.
};

}  // namespace brisk
