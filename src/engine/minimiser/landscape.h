#pragma once

#include <limits>

#include "engine/evaluator.h"
#include "engine/minimiser/restrictions.h"

namespace brisk::minimiser {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Positions that meet the restrictions, with what follows from them. They are not wrapped, so paths are continuous.
struct Point {
    Box box;
    Field positions;
    Field forces;  ///< Projected. Where the box is free, two further vectors hold the forces on it.
    double box_energy = 0;
    Totals totals;
    std::vector<double> globals;  ///< Of a StepProgram.
    ForceSummary summary;

    double energy() const { return totals.potential_energy() + box_energy; }
};

/// The potential energy as a function of the positions that atoms may take.
class Landscape {
public:
    Landscape(Evaluator& evaluator, const System& system, State start, const Minimisation& settings, int threads);

    /// Throws Error, and names the atom, if its constraints cannot be met or its force is not finite.
    Point start();

    /// Moves by `multiple` times `direction`. If constraints or forces fail there, the energy is infinite.
    void move(const Point& from, const Field& direction, double multiple, Point& to);

    void project(const Point& at, Field& direction) const { restrictions_.project(at.box, at.positions, direction); }

    /// The multiple of a direction at which a coordinate has moved by `longest_step`, or the box as far as it may.
    double furthest(const Field& direction, double longest_step) const;

    /// Starts an iteration, whose step a program can see.
    void set_step(std::int64_t step) { state_.step = step; }
    /// Ends one. Only the work on the box may change with that.
    void settle(Point& here, std::int64_t iteration) const;

    /// Damped dynamics change these, and must then count them anew.
    Field& velocities() { return state_.velocities; }
    void count_velocities(Point& point) const;
    const System& system() const { return system_; }

    /// Differences of energy up to this may be rounding errors.
    double noise(const Point& at) const;

    Frame frame_at(const Point& point, std::int64_t step, Fields fields);

    const FieldMath& math() const { return math_; }
    std::int64_t evaluations() const { return evaluations_; }
    bool is_single_precision() const { return evaluator_.precision() == Precision::mixed; }

private:
    /// Gives an atom whose force cannot be projected, if any.
    std::optional<std::size_t> adopt(Frame frame, Point& point) const;

    void carry(const Point& from, const Field& direction, double multiple);
    void weigh_box(Point& point) const;

    Evaluator& evaluator_;
    const System& system_;
    State state_;  ///< Its box and positions are those of whichever point is being evaluated.
    Restrictions restrictions_;
    BoxRelaxation* relaxation_;
    FieldMath atom_math_, math_;  ///< The second takes in the box.
    std::int64_t evaluations_ = 0;
};

}  // namespace brisk::minimiser
