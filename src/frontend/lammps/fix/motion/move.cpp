// The fix move.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <optional>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/fix/program.h"
#include "frontend/lammps/formula/setting.h"
#include "frontend/lammps/restart/kept_state.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {
namespace {

double take_angular_frequency(Words& words) {
    const double period = words.real("the period");
    if (period == 0) {
        words.fail("the period must not be zero");
    }
    return 2 * std::numbers::pi / period;
}

class Move : public Fix {
public:
    Move(const FixName& name, Job& job, Words& words) : Fix(name), start_(job.world.clock) {
        moves_atoms = true;
        World& world = job.world;
        take_motion(words);
        Vec3d scale = world.lattice.spacing;
        while (!words.done()) {
            words.choice("keyword", {"units"});
            scale = take_length_scale(words, world);
        }
        const Box box = world.domain.box();
        for (int axis = 0; axis < 3; ++axis) {
            pivot_[axis] *= scale[axis];
            if (sizes_[axis]) {
                *sizes_[axis] *= scale[axis];
            }
            const AtomColumn& column = origins_.emplace_back(world.atoms);
            for (std::size_t atom = 0; atom < world.atoms.size(); ++atom) {
                if (world.atoms.in(atom, group)) {
                    column.values()[atom] = box.unwrapped(world.atoms.positions[atom], world.atoms.images[atom])[axis];
                }
            }
        }
        if (world.domain.dimension == 2 &&
            (sizes_[2].value_or(0) != 0 || axis_.x != 0 || axis_.y != 0 || shifts_[2] || velocities_[2])) {
            words.fail_line("in 2D, atoms cannot move along z");
        }
    }

    void prepare(Job& job) override {
        const Clock& clock = job.world.clock;
        if (clock.step != start_.step && clock.time_step != start_.time_step && motion_ != Motion::variable) {
            throw Error(
                fmt::format("fix {}: the atoms would jump, since the time step has changed; define the fix again", id));
        }
        start_.time_step = clock.time_step;
    }

    void keep(World& /*world*/, KeptState& state) override {
        auto first_step = static_cast<double>(start_.step);
        state.number("first_step", first_step);
        start_.step = std::llround(first_step);
        state.number("time_step", start_.time_step);
        state.columns("origin", origins_);
    }

    void initial_integrate(Program& program) override {
        const AtomView atoms = program.atoms(group);
        const double step = program.time_step();
        const Expression time = (program.step() - program.parameter(static_cast<double>(start_.step))) * step;
        const Vector origin{atoms[origins_[0]], atoms[origins_[1]], atoms[origins_[2]]};
        const Vector arm = origin - constant_vector(pivot_), normal = constant_vector(axis_);
        const Vector radial = arm - dot(arm, normal) * normal;
        const Vector turned = cos(frequency_ * time) * radial + sin(frequency_ * time) * cross(normal, radial);
        const Vector spun = frequency_ * cross(normal, turned), kicked = kicked_velocity(program);

        Vector position = atoms.position(), velocity = atoms.velocity();
        const Vector home = origin - program.box().span(atoms.image());
        for (int k = 0; k < 3; ++k) {
            const double size = sizes_[k].value_or(0);
            std::optional<Expression> shift;
            if (is_free(k)) {
                velocity[k] = kicked[k];
            } else if (motion_ == Motion::variable) {
                velocity[k] = velocities_[k] ? velocities_[k]->per_atom(program) : velocity[k];
                shift = shifts_[k] ? std::optional(shifts_[k]->per_atom(program)) : std::nullopt;
            } else if (motion_ == Motion::wiggle) {
                velocity[k] = size * frequency_ * cos(frequency_ * time);
                shift = size * sin(frequency_ * time);
            } else {
                velocity[k] = size + spun[k];
                shift = size * time + (motion_ == Motion::turning ? turned[k] - radial[k] : 0.0);
            }
            position[k] = shift ? home[k] + *shift : position[k] + step * velocity[k];
        }
        atoms.set_velocity(velocity);
        atoms.set_position(position);
    }

    void final_integrate(Program& program) override {
        const AtomView atoms = program.atoms(group);
        const Vector kicked = kicked_velocity(program);
        Vector velocity = atoms.velocity();
        for (int axis = 0; axis < 3; ++axis) {
            velocity[axis] = is_free(axis) ? kicked[axis] : velocity[axis];
        }
        atoms.set_velocity(velocity);
    }

    ComputeOutputs outputs(const Scope& /*scope*/) const override {
        return {.columns = {origins_[0].quantity(), origins_[1].quantity(), origins_[2].quantity()}};
    }

private:
    enum class Motion { linear, wiggle, turning, variable };

    void take_motion(Words& words) {
        const std::string_view kind = words.choice("motion", {"linear", "wiggle", "rotate", "transrot", "variable"});
        motion_ = kind == "linear"     ? Motion::linear
                  : kind == "wiggle"   ? Motion::wiggle
                  : kind == "variable" ? Motion::variable
                                       : Motion::turning;
        if (motion_ == Motion::variable) {
            for (auto* settings : {&shifts_, &velocities_}) {
                std::ranges::generate(*settings, [&] { return Setting::take_or_null(words, "a variable, or NULL,"); });
            }
            return;
        }
        for (std::optional<double>& size : sizes_) {
            if (kind == "rotate" || !words.accept("NULL")) {
                size = kind == "rotate" ? 0 : words.real("a component, or NULL,");
            }
        }
        if (motion_ == Motion::turning) {
            pivot_ = take_vector(words, "the point on the axis");
            axis_ = take_direction(words);
        }
        if (motion_ != Motion::linear) {
            frequency_ = take_angular_frequency(words);
        }
    }

    bool is_free(int axis) const { return !sizes_[axis] && !shifts_[axis] && !velocities_[axis]; }

    Vector kicked_velocity(Program& program) const {
        const AtomView atoms = program.atoms(group);
        return atoms.velocity() + (program.time_step() / 2 * atoms.inverse_mass()) * atoms.force();
    }

    Clock start_;
    Motion motion_{};
    std::array<std::optional<double>, 3> sizes_;  ///< Velocities or amplitudes.
    std::array<std::optional<Setting>, 3> shifts_, velocities_;
    Vec3d pivot_, axis_;
    double frequency_ = 0;
    std::vector<AtomColumn> origins_;
};

}  // namespace

std::unique_ptr<Fix> fix_move(const FixName& name, Job& job, Words& words) {
    return std::make_unique<Move>(name, job, words);
}

}  // namespace brisk::lammps
