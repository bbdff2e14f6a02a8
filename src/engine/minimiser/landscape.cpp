#include "engine/minimiser/landscape.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/fault_message.h"
#include "plan/site_placement.h"

namespace brisk::minimiser {
namespace {

constexpr Fields point_fields{.totals = true, .forces = true};
constexpr std::size_t box_vectors = 2;

}  // namespace

Landscape::Landscape(Evaluator& evaluator, const System& system, State start, const Minimisation& settings, int threads)
    : evaluator_(evaluator),
      system_(system),
      state_(std::move(start)),
      restrictions_(system, settings.frozen),
      relaxation_(settings.box),
      atom_math_(system.atom_count(), threads),
      math_(system.atom_count() + (relaxation_ != nullptr ? box_vectors : 0), threads) {}

Point Landscape::start() {
    const auto fail_for = [&](std::optional<std::size_t> atom, AtomFault::Kind kind) {
        if (atom) {
            throw Error(fault_message(AtomFault(kind, *atom, state_.step), system_, state_));
        }
    };
    // From here on a site stays next to its first parent, whose image it must therefore share.
    place_sites(system_.virtual_sites, state_.box, state_.positions, state_.images);
    Point point{.box = state_.box, .positions = state_.positions};
    fail_for(restrictions_.restore(state_.box, state_.positions, point.positions), AtomFault::Kind::constraint_failed);
    state_.positions = point.positions;
    ++evaluations_;
    fail_for(adopt(evaluator_.evaluate(state_, point_fields), point), AtomFault::Kind::non_finite_force);
    return point;
}

void Landscape::move(const Point& from, const Field& direction, double multiple, Point& to) {
    Field& positions = state_.positions;
    positions.resize(from.positions.size());
    atom_math_.for_each([&](std::size_t atom) { positions[atom] = from.positions[atom] + multiple * direction[atom]; });
    if (relaxation_ != nullptr) {
        carry(from, direction, multiple);
    }
    ++evaluations_;
    std::optional<Frame> frame;
    if (!restrictions_.restore(state_.box, from.positions, positions)) {
        frame = evaluator_.try_evaluate(state_, point_fields);
    }
    to.box = state_.box;
    to.positions.swap(positions);
    if (!frame || adopt(std::move(*frame), to)) {
        to.totals = from.totals;
        to.totals.van_der_waals = infinity;
        to.summary = {infinity, from.summary.atom, infinity, infinity};
    }
}

void Landscape::carry(const Point& from, const Field& direction, double multiple) {
    const Vec3d stretch = multiple * direction[system_.atom_count()], shear = multiple * direction.back();
    state_.box = relaxation_->strained(from.box, {stretch.x, stretch.y, stretch.z, shear.x, shear.y, shear.z});
    atom_math_.for_each([&](std::size_t atom) {
        if ((system_.groups[atom] & relaxation_->carried) != 0) {
            state_.positions[atom] =
                state_.box.from_fractional(from.box.to_fractional(from.positions[atom])) + multiple * direction[atom];
        }
    });
}

void Landscape::weigh_box(Point& point) const {
    const auto [energy, forces] =
        relaxation_->load({{.step = state_.step, .box = point.box, .coupling = point.globals}, point.totals});
    point.box_energy = energy;
    point.forces.resize(system_.atom_count());
    point.forces.insert(point.forces.end(), {{forces[0], forces[1], forces[2]}, {forces[3], forces[4], forces[5]}});
}

double Landscape::furthest(const Field& direction, double longest_step) const {
    const double for_atoms = longest_step / atom_math_.summarise(direction).largest_component;
    if (relaxation_ == nullptr) {
        return for_atoms;
    }
    const double strain =
        std::max(largest_component(direction[system_.atom_count()]), largest_component(direction.back()));
    return std::min(for_atoms, relaxation_->longest_strain / strain);
}

void Landscape::settle(Point& here, std::int64_t iteration) const {
    if (relaxation_ != nullptr && relaxation_->renew(here.box, iteration)) {
        weigh_box(here);
        here.summary = math_.summarise(here.forces);
    }
}

void Landscape::count_velocities(Point& point) const {
    point.totals.twice_kinetic = {};
    for (std::size_t atom = 0; atom < system_.atom_count(); ++atom) {
        point.totals.twice_kinetic += system_.masses[atom] * outer(state_.velocities[atom], state_.velocities[atom]);
    }
}

std::optional<std::size_t> Landscape::adopt(Frame frame, Point& point) const {
    point.forces = std::move(frame.forces);
    point.totals = std::move(frame.totals);
    point.globals = std::move(frame.state.coupling);
    const ConstraintOutcome outcome = restrictions_.project(point.box, point.positions, point.forces);
    point.totals.virial += outcome.virial;
    if (relaxation_ != nullptr) {
        weigh_box(point);
    }
    point.summary = math_.summarise(point.forces);
    return std::isfinite(point.summary.norm) ? outcome.failed_atom
                                             : std::min(point.summary.atom, system_.atom_count() - 1);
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
        state_.box = point.box;
        state_.positions = point.positions;
        frame = evaluator_.evaluate(
            state_,
            {.atom_energies = fields.atom_energies, .atom_virials = fields.atom_virials, .columns = fields.columns});
    }
    frame.state = {
        .step = step, .box = point.box, .coupling = point.globals, .atom_columns = std::move(frame.state.atom_columns)};
    frame.totals = point.totals;
    if (fields.positions) {
        State& state = frame.state;
        state.positions = point.positions;
        state.images = state_.images;
        atom_math_.for_each([&](std::size_t atom) { state.box.wrap(state.positions[atom], state.images[atom]); });
    }
    if (fields.velocities) {
        frame.state.velocities = state_.velocities;
    }
    if (fields.forces) {
        frame.forces = point.forces;
        frame.forces.resize(system_.atom_count());
    }
    return frame;
}

}  // namespace brisk::minimiser
