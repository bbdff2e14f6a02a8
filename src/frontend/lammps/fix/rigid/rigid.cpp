// The fixes rigid, rigid/nve, rigid/nvt, rigid/npt and rigid/nph, and their forms for small bodies.

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/fix/coupling.h"
#include "frontend/lammps/fix/late_box.h"
#include "frontend/lammps/fix/rigid/body_coupling.h"
#include "frontend/lammps/fix/rigid/rigid_bodies.h"
#include "frontend/lammps/formula/snapshot.h"

namespace brisk::lammps {
namespace {

/// The whole edges of the box in a vector, after `offset` is added to each count.
Vector whole_edges(Program& program, const Vector& vector, double offset) {
    const std::array<bool, 3> periodic = program.world().domain.box().periodic;
    Vector counts = program.box().edge_multiples(vector);
    for (int axis = 0; axis < 3; ++axis) {
        counts[axis] = periodic[axis] ? floor(counts[axis] + offset) : 0.0;
    }
    return counts;
}

Vector shortest_way(Program& program, const Vector& from, const Vector& to) {
    return to - from - program.box().span(whole_edges(program, to - from, 0.5));
}

bool carries_bodies(const std::shared_ptr<Fix>& fix) {
    return std::ranges::count(fix->box_parts, true) > 0 && (!fix->late_box || fix->late_box->carried != 0);
}

struct BodyLangevin {
    double start, stop, period;
    NoiseSeed seed;
};

class Rigid : public Coupling {
public:
    Rigid(const FixName& name, Job& job, Words& words) : Coupling(name), bodies_(job, group, words) {
        moves_atoms = true;
        virial = Counts::yes;
        switches_.translation.fill(bodies_.count(), 1);
        switches_.rotation.fill(bodies_.count(), 1);
        while (!words.done()) {
            take_keyword(words, job.world);
        }
        if (coupling_.has_thermostat() != (is("nvt") || is("npt"))) {
            words.fail_line(coupling_.has_thermostat() ? "this style takes no keyword temp"
                                                       : "this style needs the keyword temp");
        }
        if (coupling_.has_barostat() != (is("npt") || is("nph"))) {
            words.fail_line(coupling_.has_barostat() ? "this style takes no pressure"
                                                     : "this style needs a pressure, as from iso");
        }
        if (langevin_ && coupling_.has_thermostat()) {
            words.fail_line("this style has a thermostat, so it takes no keyword langevin");
        }
        coupling_.check(words, job.world);
        is_coupling = coupling_.has_thermostat() || coupling_.has_barostat();
        box_parts = coupling_.targets().is_set;
        if (coupling_.has_barostat()) {
            define_pressure(job);
        }
    }

    bool modify(Job& job, std::string_view keyword, Words& words) override {
        if (keyword == "bodyforces") {
            sums_early_ = words.choice("moment", {"early", "late"}) == "early";
            return true;
        }
        return Coupling::modify(job, keyword, words);
    }

    void keep(World& /*world*/, KeptState& state) override {
        coupling_.keep(state);
        if (!measures_each_run_) {
            bodies_.keep(state);
        }
    }

    void prepare(Job& job) override {
        require_own_box_parts(job, *this);
        const auto is_this = [&](const std::shared_ptr<Fix>& fix) { return fix.get() == this; };
        for (auto fix = job.fixes.begin(); !is_this(*fix); ++fix) {
            if ((*fix)->moves_atoms && carries_bodies(*fix) && !(*fix)->style.starts_with("rigid")) {
                throw Error(
                    fmt::format("fix {}: rigid bodies must be defined before the barostat, fix {}", id, (*fix)->id));
            }
        }
        is_carried_ = std::ranges::any_of(job.fixes, carries_bodies);
        if (measures_each_run_ || !bodies_.is_measured()) {
            bodies_.measure(job.world);
        }
        count_degrees(job.world.domain.dimension);
        if (langevin_) {
            langevin_->seed.before_run(job);
        }
    }

    void finish(Job& job) override {
        if (is_carried_) {
            bodies_.follow_atoms(job.world);
        }
    }

    double removed_dof(const World& world, Groups of) const override { return bodies_.removed_dof(world, of); }

    void set_up(Program& program) override {
        bodies_.find_members();
        if (is_carried_ && program.is_resumed()) {
            bodies_.follow_atoms(program.world());
        }
        box_of_centers_.set(cell_of(program.world().domain.box()));

        // Later fixes have not added their forces yet, so a run that goes on keeps the loads that it had.
        const BodyView view = view_of_bodies(program);
        const Expression goes_on = program.parameter(program.is_resumed() ? 1 : 0);
        const ByMotion<Vector> loads = sum_loads(program);
        loads_.translation.set(view, either(goes_on, loads_.translation.in(view), loads.translation));
        loads_.rotation.set(view, either(goes_on, loads_.rotation.in(view), loads.rotation));

        // It stands for both halves of a step.
        const Symmetric<Expression> half_virial = finish_atoms(program);
        view.atoms(group).add_virial(half_virial);
        view.atoms(group).add_virial(half_virial);
        coupling_.set_up(program, *this, twice_kinetic(view));
    }

    void initial_integrate(Program& program) override {
        const BodyView view = view_of_bodies(program);
        const double step = program.time_step();
        follow_box(program);
        kick(program);
        slow_down(program);
        const Vector drift = scaled(coupling_.growth(program), bodies_.velocity.in(view));
        bodies_.center.set(view, bodies_.center.in(view) + step * drift);

        Rotor<Expression> rotor = bodies_.rotor(view);
        Vector spin;
        if (style == "rigid" || style == "rigid/small") {
            spin = rotor.turn_by_extrapolation(step);
        } else {
            rotor.turn_by_splitting(step);
            spin = rotor.angular_velocity();
        }
        bodies_.set_orientation(view, rotor.orientation);
        coupling_.advance_chains(program, twice_kinetic(view));

        coupling_.move_box(program);
        if (coupling_.has_barostat()) {
            follow_box(program);
        }
        const AtomView atoms = view.atoms(group);
        const Vector place = bodies_.center.in(view) + bodies_.arm(view);
        const Vector move = in_plane(program, shortest_way(program, atoms.position(), place));
        atoms.set_position(atoms.position() + move);
        atoms.add_virial(set_velocities(program, spin, place - move));
        coupling_.move_box(program);
    }

    void post_force(Program& program) override {
        if (sums_early_) {
            take_loads(program);
        }
    }

    void final_integrate(Program& program) override {
        const BodyView view = view_of_bodies(program);
        if (!sums_early_) {
            take_loads(program);
        }
        const Vector center = bodies_.center.in(view);
        const Vector boxes = whole_edges(program, center - program.box().origin, 0);
        bodies_.center.set(view, center - program.box().span(boxes));
        bodies_.image.set(view, bodies_.image.in(view) + boxes);
        slow_down(program);
        kick(program);
        view.atoms(group).add_virial(finish_atoms(program));
        coupling_.push(program, *this, twice_kinetic(view));
    }

    void min_post_force(Program& /*program*/) override {}

    ComputeOutputs outputs(const Scope& /*scope*/) const override {
        ComputeOutputs outputs{temperature_.quantity(false)};
        if (is_coupling) {
            outputs.scalar = scalar_quantity(need::box, [this](const Snapshot& now) { return coupling_.energy(now); });
            outputs.scalar->is_extensive = true;
        }
        for (const BodyVector* vector :
             {&bodies_.center, &bodies_.velocity, &loads_.translation, &loads_.rotation, &bodies_.image}) {
            for (const BodyColumn& column : vector->parts) {
                outputs.array.push_back(
                    {Shape::vector, need::columns, [column](const Snapshot& now) {
                         const std::span<const double> values = column.in(now);
                         return Values{0, values.size(), [values](std::size_t body) { return values[body]; }};
                     }});
            }
        }
        return outputs;
    }

private:
    bool is(std::string_view ensemble) const { return style.find(ensemble) != std::string_view::npos; }

    void take_keyword(Words& words, const World& world) {
        const std::string_view keyword =
            words.choice("keyword", {"langevin", "reinit", "infile", "force", "torque", "mol", "temp", "tparam", "iso",
                                     "aniso", "x", "y", "z", "couple", "pchain", "dilate"});
        if (keyword == "langevin") {
            langevin_ = {words.non_negative("the first temperature"), words.non_negative("the last temperature"),
                         words.positive("the damping time"), NoiseSeed(words)};
        } else if (keyword == "reinit") {
            measures_each_run_ = words.yes_no(keyword);
        } else if (keyword == "infile") {
            bodies_.read_file(std::string(words.word("the file")), world);
            measures_each_run_ = false;
        } else if (keyword == "force" || keyword == "torque") {
            const auto [first, last] = take_range(words, "the body", 1, static_cast<std::int64_t>(bodies_.count()));
            Vec3d flags;
            for (int axis = 0; axis < 3; ++axis) {
                flags[axis] = words.yes_no("the flag of an axis") ? 1 : 0;
            }
            for (std::int64_t body = first - 1; body < last; ++body) {
                (keyword == "force" ? switches_.translation : switches_.rotation).set(body, flags);
            }
            has_switches_ = true;
        } else if (keyword == "mol") {
            // It is for fixes that insert molecules during a run.
            world.molecules.take(words);
        } else {
            coupling_.take(keyword, words, world);
        }
    }

    void count_degrees(int dimension) {
        ByMotion<double> degrees{};
        double switched_off = 0;
        for (std::size_t body = 0; body < bodies_.count(); ++body) {
            degrees.translation += dimension;
            degrees.rotation += bodies_.turning_axes(body, dimension);
            for (int axis = 0; axis < 3; ++axis) {
                switched_off += axis < dimension ? 1 - switches_.translation.at(body)[axis] : 0;
                switched_off += dimension == 3 || axis == 2 ? 1 - switches_.rotation.at(body)[axis] : 0;
            }
        }
        coupling_.set_degrees(degrees);
        driven_degrees_ = degrees.translation + degrees.rotation - switched_off;
    }

    BodyView view_of_bodies(Program& program) const { return program.bodies(bodies_.members()); }

    static Vector in_plane(Program& program, const Vector& vector) {
        return {vector.x, vector.y, program.world().domain.dimension == 3 ? vector.z : 0.0};
    }

    /// Without what the keywords force and torque have turned off.
    ByMotion<Vector> switched(Program& program, const ByMotion<Vector>& vectors) const {
        const BodyView view = view_of_bodies(program);
        const auto apply = [&](const BodyVector& switches, const Vector& vector) {
            return has_switches_ ? scaled(switches.in(view), vector) : vector;
        };
        const Vector rotation = apply(switches_.rotation, vectors.rotation);
        return {in_plane(program, apply(switches_.translation, vectors.translation)),
                program.world().domain.dimension == 3 ? rotation : Vector{0.0, 0.0, rotation.z}};
    }

    /// The centres go with the box, whichever fix has changed it.
    void follow_box(Program& program) const {
        if (is_carried_) {
            const BodyView view = view_of_bodies(program);
            const BoxView old = view_of(box_of_centers_.in(program));
            bodies_.center.set(view, carried(bodies_.center.in(view), old, program.box()));
            box_of_centers_.set(program, cell_of(program.box()));
        }
    }

    /// From the centre to any one atom. A changing box distorts the bodies until their next step.
    Vector present_arm(Program& program) const {
        const BodyView view = view_of_bodies(program);
        const Vector arm = bodies_.arm(view), place = bodies_.center.in(view) + arm;
        return is_carried_ ? arm + shortest_way(program, place, view.atoms(group).position()) : arm;
    }

    /// The force and the torque.
    ByMotion<Vector> sum_loads(Program& program) const {
        const BodyView view = view_of_bodies(program);
        const Vector force = view.atoms(group).force();
        // A sum over the system is spread over threads, which matters for one large body.
        const auto sum = [&](const Vector& value) {
            return bodies_.count() == 1 ? view.atoms(group).sum(value) : view.sum_of_atoms(value);
        };
        ByMotion<Vector> loads{sum(force), sum(cross(present_arm(program), force))};
        if (langevin_) {
            add_friction_and_noise(program, *langevin_, loads);
        }
        return loads;
    }

    void take_loads(Program& program) const {
        follow_box(program);
        const ByMotion<Vector> loads = sum_loads(program);
        const BodyView view = view_of_bodies(program);
        loads_.translation.set(view, loads.translation);
        loads_.rotation.set(view, loads.rotation);
    }

    void add_friction_and_noise(Program& program, const BodyLangevin& bath, ByMotion<Vector>& loads) const {
        const BodyView view = view_of_bodies(program);
        const Rotor<Expression> rotor = bodies_.rotor(view);
        const Expression thermal_energy = program.world().units.boltzmann * program.ramp(bath.start, bath.stop);
        const auto noise_for = [&](const Expression& mass) {
            return langevin_noise(program, mass / bath.period, thermal_energy, Pass::Scope::bodies);
        };
        bath.seed.use(program);
        Vector force, own_torque;
        for (int axis = 0; axis < 3; ++axis) {
            const Expression& inverse_moment = rotor.inverse_moments[axis];
            force[axis] = noise_for(view[bodies_.mass]);
            own_torque[axis] = noise_for(select(inverse_moment > 0.0, 1.0 / inverse_moment, 0.0));
        }
        loads.translation += in_plane(program, force - (view[bodies_.mass] / bath.period) * bodies_.velocity.in(view));
        loads.rotation += rotor.orientation.to_space(own_torque) - (1 / bath.period) * rotor.momentum;
    }

    void kick(Program& program) const {
        const BodyView view = view_of_bodies(program);
        const double half = program.time_step() / 2;
        const auto [force, torque] = switched(program, {loads_.translation.in(view), loads_.rotation.in(view)});
        bodies_.velocity.set(view, bodies_.velocity.in(view) + (half / view[bodies_.mass]) * force);
        bodies_.momentum.set(view, bodies_.momentum.in(view) + half * torque);
    }

    void slow_down(Program& program) const {
        const BodyView view = view_of_bodies(program);
        const ByMotion<Vector> factors = coupling_.slowing(program);
        bodies_.velocity.set(view, scaled(factors.translation, bodies_.velocity.in(view)));
        bodies_.momentum.set(view, scaled(factors.rotation, bodies_.momentum.in(view)));
    }

    ByMotion<Expression> twice_kinetic(const BodyView& view) const {
        const Rotor<Expression> rotor = bodies_.rotor(view);
        return {view.sum(view[bodies_.mass] * squared_length(bodies_.velocity.in(view))),
                view.sum(dot(rotor.momentum, rotor.angular_velocity()))};
    }

    /// Gives half the virial of the forces that hold the atoms, which act at `place`, to their bodies for half a step.
    Symmetric<Expression> set_velocities(Program& program, const Vector& spin, const Vector& place) const {
        const BodyView view = view_of_bodies(program);
        const AtomView atoms = view.atoms(group);
        const Vector velocity = in_plane(program, bodies_.velocity.in(view) + cross(spin, bodies_.arm(view)));
        const Vector half_holding_force =
            (atoms.mass() * (1 / program.time_step())) * (velocity - atoms.velocity()) - 0.5 * atoms.force();
        atoms.set_velocity(velocity);
        return outer(place, half_holding_force);
    }

    /// Ends a step, and gives the second half of its virial.
    Symmetric<Expression> finish_atoms(Program& program) const {
        const BodyView view = view_of_bodies(program);
        const Rotor<Expression> rotor = bodies_.rotor(view);
        const Vector velocity = bodies_.velocity.in(view), spin = rotor.angular_velocity();
        if (!is_coupling && driven_degrees_ > 0) {
            const ByMotion<Vector> driven = switched(program, {velocity, spin});
            const Expression twice =
                view[bodies_.mass] * dot(driven.translation, velocity) + dot(driven.rotation, rotor.momentum);
            view.report(temperature_, twice * (1 / (driven_degrees_ * program.world().units.boltzmann)));
        }
        return set_velocities(program, spin, bodies_.center.in(view) + present_arm(program));
    }

    RigidBodies bodies_;
    BodyCoupling coupling_;
    std::optional<BodyLangevin> langevin_;
    ByMotion<BodyVector> loads_, switches_;
    bool has_switches_ = false, measures_each_run_ = true, sums_early_ = false, is_carried_ = false;
    double driven_degrees_ = 0;
    KeptCell box_of_centers_;
    Global temperature_;
};

}  // namespace

std::unique_ptr<Fix> fix_rigid(const FixName& name, Job& job, Words& words) {
    return std::make_unique<Rigid>(name, job, words);
}

}  // namespace brisk::lammps
