#include <fmt/core.h>

#include <cmath>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/commands/per_atom_values.h"
#include "frontend/lammps/compute/temperature.h"
#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/state/random.h"

namespace brisk::lammps {
namespace {

struct Options {
    Vec3d scale;
    bool gaussian = false, sums = false, zeroes_momentum = true, zeroes_rotation = false, keeps_bias = false;
    std::string_view loop = "all";
    std::string temperature_id;

    static Options take(Job& job, Words& words) {
        Options options{job.world.lattice.spacing};
        while (!words.done()) {
            const std::string_view keyword =
                words.choice("keyword", {"dist", "sum", "mom", "rot", "temp", "bias", "rigid", "loop", "units"});
            if (keyword == "dist") {
                options.gaussian = words.choice("distribution", {"uniform", "gaussian"}) == "gaussian";
            } else if (keyword == "loop") {
                options.loop = words.choice("loop", {"all", "local", "geom"});
            } else if (keyword == "temp") {
                options.temperature_id = take_temperature_id(job, words);
            } else if (keyword == "units") {
                options.scale = take_length_scale(words, job.world);
            } else if (keyword == "rigid") {
                // Bodies take their motion from their atoms before each run, so it is enough to change the atoms.
                if (!job.fixes.take(words)->style.starts_with("rigid")) {
                    words.fail("this fix has no rigid bodies");
                }
            } else {
                (keyword == "sum"   ? options.sums
                 : keyword == "mom" ? options.zeroes_momentum
                 : keyword == "rot" ? options.zeroes_rotation
                                    : options.keeps_bias) = words.yes_no(keyword);
            }
        }
        if (options.keeps_bias && (options.temperature_id.empty() || !job.computes.at(options.temperature_id).bias)) {
            words.fail_line("bias yes needs the keyword temp, with a compute that has a bias");
        }
        return options;
    }
};

/// Changes the velocities of one group.
class Velocities {
public:
    Velocities(Job& job, Groups group) : job_(job), world_(job.world), atoms_(world_.atoms), group_(group) {}

    void create(Words& words) {
        const double temperature = words.non_negative("the temperature");
        const std::int32_t seed = take_seed(words);
        const Options options = Options::take(job_, words);
        world_.require_masses();
        const std::vector<Vec3d> old = options.sums ? atoms_.velocities : std::vector<Vec3d>{};
        const std::vector<Vec3d> biases = biases_now(options);
        draw(seed, options);
        if (options.zeroes_momentum) {
            zero_momentum();
        }
        if (options.zeroes_rotation) {
            zero_rotation();
        }
        const double factor = factor_to_reach(temperature, options.keeps_bias ? "" : options.temperature_id);
        keep_to_counted_axes(options);
        for_members([&](std::size_t atom, Vec3d& v) { v = factor * v + biases[atom]; });
        if (options.sums) {
            for_members([&](std::size_t atom, Vec3d& v) { v += old[atom]; });
        }
    }

    void set(Words& words) {
        const std::size_t first_word = words.position();
        std::array<std::optional<Quantity>, 3> given;
        for (std::optional<Quantity>& component : given) {
            if (!words.accept("NULL")) {
                component = take_number_or_variable(job_, words, "a velocity (or NULL)", Shape::per_atom);
            }
        }
        const Options options = Options::take(job_, words);
        std::array<std::vector<double>, 3> values;
        for (int axis = 0; axis < 3; ++axis) {
            if (given[axis]) {
                values[axis] = values_now(job_, *given[axis], group_);
            }
        }
        for (int axis = 0; axis < 3; ++axis) {
            if (given[axis]) {
                // As in LAMMPS, a variable's value is in box units whatever the keyword says.
                const double scale = words[first_word + axis].starts_with("v_") ? 1 : options.scale[axis];
                assign(axis, options, [&](std::size_t atom) { return scale * values[axis][atom]; });
            }
        }
    }

    void scale(Words& words) {
        const double temperature = words.non_negative("the temperature");
        world_.require_masses();
        const Options options = Options::take(job_, words);
        const double factor = factor_to_reach(temperature, options.temperature_id);
        const std::vector<Vec3d> biases = biases_now(options);
        for_members([&](std::size_t atom, Vec3d& v) { v = factor * (v - biases[atom]) + biases[atom]; });
    }

    void ramp(Words& words) {
        const int axis = words.choice("component", {"vx", "vy", "vz"})[1] - 'x';
        const Ramp given = Ramp::take(words);
        const Options options = Options::take(job_, words);
        const Ramp profile = given.in_units(options.scale, axis);
        assign(axis, options, [&](std::size_t atom) { return profile.at(atoms_.positions[atom]); });
    }

    void zero(Words& words) {
        const bool linear = words.choice("kind of momentum", {"linear", "angular"}) == "linear";
        Options::take(job_, words);
        world_.require_masses();
        linear ? zero_momentum() : zero_rotation();
    }

private:
    template <class Change>
    void for_members(const Change& change) {
        for (std::size_t atom = 0; atom < atoms_.size(); ++atom) {
            if (atoms_.in(atom, group_)) {
                change(atom, atoms_.velocities[atom]);
            }
        }
    }

    template <class Value>
    void assign(int axis, const Options& options, const Value& value_of) {
        for_members([&](std::size_t atom, Vec3d& v) {
            const double value = value_of(atom);
            if (axis == world_.domain.dimension && value != 0) {
                throw Error("in 2D, the velocity along z must be 0");
            }
            v[axis] = options.sums ? v[axis] + value : value;
        });
    }

    void draw(std::int32_t seed, const Options& options) {
        const auto draw_for = [&](std::size_t atom, ParkMiller& random) {
            const auto next = [&] { return options.gaussian ? random.normal() : random.uniform() - 0.5; };
            const Vec3d drawn{next(), next(), next()};
            if (atoms_.in(atom, group_)) {
                const Vec3d v = 1 / std::sqrt(world_.mass_of(atom)) * drawn;
                atoms_.velocities[atom] = {v.x, v.y, world_.domain.dimension == 3 ? v.z : 0};
            }
        };
        if (options.loop == "geom") {
#pragma omp parallel for if (atoms_.size() > 100'000)
            for (std::size_t atom = 0; atom < atoms_.size(); ++atom) {
                ParkMiller random = ParkMiller::at(atoms_.positions[atom], seed);
                draw_for(atom, random);
            }
        } else if (options.loop == "local") {
            ParkMiller random(seed, 100);
            for_members([&](std::size_t atom, Vec3d&) { draw_for(atom, random); });
        } else {
            ParkMiller random(seed);
            for (const std::uint32_t atom : AtomIndex(atoms_.ids).in_order()) {
                draw_for(atom, random);
            }
        }
    }

    void zero_momentum() {
        const Vec3d drift = GroupMotion::of(world_, group_).center_velocity();
        for_members([&](std::size_t, Vec3d& v) { v -= drift; });
    }

    void zero_rotation() {
        const GroupMotion motion = GroupMotion::of(world_, group_);
        const Vec3d center = motion.center(), spin = motion.angular_velocity();
        for_members([&](std::size_t atom, Vec3d& v) { v -= cross(spin, motion.unwrapped(atom) - center); });
    }

    /// All zero unless they are to be kept.
    std::vector<Vec3d> biases_now(const Options& options) {
        std::vector<Vec3d> biases(atoms_.size());
        if (options.keeps_bias) {
            const ThermalVelocities source = thermal_velocities({job_}, options.temperature_id);
            const Snapshot now = snapshot_now(job_, source.needs);
            const auto thermal = source.at(now);
            for_members([&](std::size_t atom, const Vec3d& v) { biases[atom] = v - thermal(atom); });
        }
        return biases;
    }

    /// Takes out what was drawn along the axes that temp/partial leaves alone.
    void keep_to_counted_axes(const Options& options) {
        if (options.keeps_bias && job_.computes.at(options.temperature_id).style == "temp/partial") {
            const std::vector<Vec3d> uncounted = biases_now(options);
            for_members([&](std::size_t atom, Vec3d& v) { v -= uncounted[atom]; });
        }
    }

    double factor_to_reach(double wanted, const std::string& temperature_id) {
        const ComputeOutputs source = temperature_id.empty() ? temperature_outputs({job_}, {.group = group_})
                                                             : compile_temperature({job_}, temperature_id);
        const double present = source.scalar->scalar(snapshot_now(job_, source.scalar->needs));
        if (present == 0 && wanted > 0) {
            throw Error(fmt::format("the temperature of these {} atoms is zero, so it cannot be scaled to {:g}",
                                    atoms_.count(group_), wanted));
        }
        return wanted == 0 ? 0 : std::sqrt(wanted / present);
    }

    Job& job_;
    World& world_;
    Atoms& atoms_;
    Groups group_;
};

struct VelocityStyle {
    std::string_view name;
    void (Velocities::*apply)(Words&);
};

constexpr VelocityStyle velocity_styles[] = {{"create", &Velocities::create},
                                             {"set", &Velocities::set},
                                             {"scale", &Velocities::scale},
                                             {"ramp", &Velocities::ramp},
                                             {"zero", &Velocities::zero}};

void velocity(Job& job, Words& words) {
    job.world.require_box();
    Velocities velocities(job, job.world.groups.take(words));
    (velocities.*words.entry("style", velocity_styles).apply)(words);
}

}  // namespace

CommandTable velocity_commands() { return {{"velocity", velocity, {2, names_in<velocity_styles>}}}; }

}  // namespace brisk::lammps
