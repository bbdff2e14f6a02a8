#include "engine/minimiser/landscape.h"

#include <cmath>
#include <limits>

#include "engine/fault_message.h"
#include "plan/site_placement.h"

namespace brisk::minimiser {
namespace {

constexpr Fields point_fields{.totals = true, .forces = true};

}  // namespace

Landscape::Landscape(Evaluator& evaluator, const System& system, State start, const Minimisation& settings, int threads)
    : evaluator_(evaluator),
      system_(system),
      state_(std::move(start)),
      restrictions_(system, state_.box, settings.frozen),
      math_(system.atom_count(), threads) {}

Point Landscape::start() {
    const auto fail_for = [&](std::optional<std::size_t> atom, AtomFault::Kind kind) {
        if (atom) {
            throw Error(fault_message(AtomFault(kind, *atom, state_.step), system_, state_));
        }
    };
    // From here on a site stays next to its first parent, whose image it must therefore share.
    place_sites(system_.virtual_sites, state_.box, state_.positions, state_.images);
    Point point{.positions = state_.positions};
    fail_for(restrictions_.restore(state_.positions, point.positions), AtomFault::Kind::constraint_failed);
    state_.positions = point.positions;
    ++evaluations_;
    fail_for(adopt(evaluator_.evaluate(state_, point_fields), point), AtomFault::Kind::non_finite_force);
    return point;
}

void Landscape::move(const Point& from, const Field& direction, double multiple, Point& to) {
    Field& positions = state_.positions;
    positions.resize(from.positions.size());
    math_.for_each([&](std::size_t atom) { positions[atom] = from.positions[atom] + multiple * direction[atom]; });
    ++evaluations_;
    std::optional<Frame> frame;
    if (!restrictions_.restore(from.positions, positions)) {
        frame = evaluator_.try_evaluate(state_, point_fields);
    }
    to.positions.swap(positions);
    if (!frame || adopt(std::move(*frame), to)) {
        constexpr double infinity = std::numeric_limits<double>::infinity();
        to.totals = from.totals;
        to.totals.van_der_waals = infinity;
        to.summary = {infinity, from.summary.atom, infinity};
    }
}

std::optional<std::size_t> Landscape::adopt(Frame frame, Point& point) const {
    point.forces = std::move(frame.forces);
    point.totals = std::move(frame.totals);
    point.globals = std::move(frame.state.coupling);
    const ConstraintOutcome outcome = restrictions_.project(point.positions, point.forces);
    point.totals.virial += outcome.virial;
    point.summary = math_.summarise(point.forces);
    return std::isfinite(point.summary.norm) ? outcome.failed_atom : point.summary.atom;
}

double Landscape::noise(const Point& at) const {
    const Totals& totals = at.totals;
    const double pairs = totals.van_der_waals + totals.coulomb;
    const double magnitude = std::abs(totals.van_der_waals) + std::abs(totals.coulomb) + std::abs(at.energy() - pairs);
    return magnitude * (is_single_precision() ? 1e-7 : 1e-11);
}

Frame Landscape::frame_at(const Point& point, std::int64_t step, Fields fields) {
    Frame frame;
    if (fields.atom_energies || fields.atom_virials || (fields.columns && !state_.atom_columns.empty())) {
        state_.positions = point.positions;
        frame = evaluator_.evaluate(
            state_,
            {.atom_energies = fields.atom_energies, .atom_virials = fields.atom_virials, .columns = fields.columns});
    }
    frame.state = {.step = step,
                   .box = state_.box,
                   .coupling = point.globals,
                   .atom_columns = std::move(frame.state.atom_columns)};
    frame.totals = point.totals;
    if (fields.positions) {
        State& state = frame.state;
        state.positions = point.positions;
        state.images = state_.images;
        math_.for_each([&](std::size_t atom) { state.box.wrap(state.positions[atom], state.images[atom]); });
    }
    if (fields.velocities) {
        frame.state.velocities = state_.velocities;
    }
    if (fields.forces) {
        frame.forces = point.forces;
    }
    return frame;
}

}  // namespace brisk::minimiser
