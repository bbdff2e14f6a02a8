// The fixes momentum, recenter and heat, which act on the motion of a group as a whole.

#include <array>
#include <cmath>
#include <optional>

#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/fix/program.h"
#include "frontend/lammps/formula/compiled_region.h"
#include "frontend/lammps/formula/setting.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/formula/traced_group.h"
#include "frontend/lammps/run/runner.h"

namespace brisk::lammps {
namespace {

TracedGroup motion_of(Program& program, const AtomView& atoms) { return {atoms, program.world().units.mass_to_model}; }

Expression twice_kinetic(const AtomView& atoms) { return atoms.sum(atoms.mass() * squared_length(atoms.velocity())); }

class Momentum : public Fix {
public:
    Momentum(const FixName& name, Words& words) : Fix(name), interval_(words.integer("the interval", 1)) {
        do {
            const std::string_view keyword = words.choice("keyword", {"linear", "angular", "rescale"});
            if (keyword == "linear") {
                for (bool& stops : stops_along_) {
                    stops = words.integer("the flag of an axis", 0, 1) == 1;
                }
            } else {
                (keyword == "angular" ? stops_spin_ : keeps_energy_) = true;
            }
        } while (!words.done());
    }

    void end_of_step(Program& program) override {
        program.every(interval_, [&] {
            const AtomView atoms = program.atoms(group);
            const Expression before = twice_kinetic(atoms);
            const TracedGroup motion = motion_of(program, atoms);
            Vector drift = motion.center_velocity();
            for (int axis = 0; axis < 3; ++axis) {
                drift[axis] = stops_along_[axis] ? drift[axis] : 0.0;
            }
            atoms.set_velocity(atoms.velocity() - drift);
            if (stops_spin_) {
                atoms.set_velocity(atoms.velocity() - cross(motion.angular_velocity(), motion.arm()));
            }
            if (keeps_energy_) {
                const Expression after = twice_kinetic(atoms);
                atoms.set_velocity(select(after > 0.0, sqrt(before / after), 1.0) * atoms.velocity());
            }
        });
    }

private:
    std::int64_t interval_;
    std::array<bool, 3> stops_along_{};
    bool stops_spin_ = false, keeps_energy_ = false;
};

class Recenter : public Fix {
public:
    Recenter(const FixName& name, const World& world, Words& words) : Fix(name), shifted_(group) {
        for (int axis = 0; axis < 3; ++axis) {
            is_held_[axis] = !words.accept("NULL");
            if (is_held_[axis] && !words.accept("INIT")) {
                given_[axis] = words.real("a coordinate, NULL or INIT");
            }
        }
        std::string_view units = "lattice";
        while (!words.done()) {
            if (words.choice("keyword", {"shift", "units"}) == "shift") {
                shifted_ = world.groups.take(words);
            } else {
                units = words.choice("units", {"box", "lattice", "fraction"});
            }
        }
        is_fraction_ = units == "fraction";
        scale_ = units == "lattice" ? world.lattice.spacing : Vec3d{1, 1, 1};
    }

    void prepare(Job& job) override {
        World& world = job.world;
        world.require_masses();
        first_center_ = GroupMotion::of(world, group).center();
        // A step would take a long jump for a runaway, so that is made beforehand.
        const Box box = world.domain.box();
        const Vec3d shift = shift_from(first_center_, box);
        const RunWindow& run = job.runner.window;
        if (squared_length(shift) > square(2 * world.units.default_skin) && run.last_step > run.first_step &&
            !run.is_minimisation) {
            for (std::size_t atom = 0; atom < world.atoms.size(); ++atom) {
                world.atoms.positions[atom] += world.atoms.in(atom, shifted_) ? shift : Vec3d{};
            }
            world.settle_atoms();
        }
    }

    void initial_integrate(Program& program) override {
        const AtomView atoms = program.atoms(shifted_);
        const Vector shift = shift_from(motion_of(program, program.atoms(group)).center(), program.box());
        atoms.set_position(atoms.position() + shift);
        for (int axis = 0; axis < 3; ++axis) {
            program.set(shift_[axis], shift[axis]);
        }
        program.set(distance_, sqrt(squared_length(shift)));
    }

    ComputeOutputs outputs(const Scope& /*scope*/) const override {
        return {distance_.quantity(true),
                {shift_[0].quantity(true), shift_[1].quantity(true), shift_[2].quantity(true)}};
    }

private:
    template <class Real, class AnyBox>
    Vec3<Real> shift_from(const Vec3<Real>& center, const AnyBox& box) const {
        // Fractions are of the block around a tilted box.
        const auto reach = [&](const auto& pick) {
            return Vec3<Real>{pick(box.xy, 0.0) + pick(box.xz, 0.0), pick(box.yz, 0.0), 0.0};
        };
        const Vec3<Real> lo = box.origin + reach([](const Real& a, const Real& b) { return min(a, b); });
        const Vec3<Real> hi = box.origin + box.lengths + reach([](const Real& a, const Real& b) { return max(a, b); });
        Vec3<Real> shift;
        for (int axis = 0; axis < 3; ++axis) {
            const Real target = !given_[axis]  ? Real(first_center_[axis])
                                : is_fraction_ ? lo[axis] + *given_[axis] * (hi[axis] - lo[axis])
                                               : Real(*given_[axis] * scale_[axis]);
            shift[axis] = is_held_[axis] ? target - center[axis] : Real(0.0);
        }
        return shift;
    }

    Groups shifted_;
    std::array<bool, 3> is_held_{};
    std::array<std::optional<double>, 3> given_;  ///< Without one, the centre stays where a run finds it.
    bool is_fraction_;
    Vec3d scale_, first_center_;
    std::array<Global, 3> shift_;
    Global distance_;
};

class Heat : public Fix {
public:
    Heat(const FixName& name, Job& job, Words& words)
        : Fix(name), interval_(words.integer("the interval", 1)), flux_(Setting::take(words, "the heat flux")) {
        while (!words.done()) {
            words.choice("keyword", {"region"});
            region_id_ = take_region_id(job, words);
        }
    }

    void end_of_step(Program& program) override {
        program.every(interval_, [&] {
            const AtomView atoms = atoms_in(program, group, region_id_);
            const Vector drift = motion_of(program, atoms).center_velocity();
            const Expression mass = atoms.sum(atoms.mass());
            const Expression thermal = 0.5 * (twice_kinetic(atoms) - mass * squared_length(drift));
            const double time = static_cast<double>(interval_) * program.time_step();
            const Expression factor = sqrt(1.0 + time * flux_.per_atom(program) / thermal);
            const bool is_per_atom = flux_.is_per_atom(program.job());
            const Vector gained = is_per_atom
                                      ? (1.0 / mass) * atoms.sum(atoms.mass() * (factor - 1.0) * atoms.velocity())
                                      : (factor - 1.0) * drift;
            program.set(factor_, is_per_atom ? atoms.sum(factor) / atoms.sum(1.0) : factor);
            atoms.set_velocity(factor * atoms.velocity() - gained);
        });
    }

    ComputeOutputs outputs(const Scope& /*scope*/) const override { return {factor_.quantity(false)}; }

private:
    std::int64_t interval_;
    Setting flux_;
    std::string region_id_;
    Global factor_{1};
};

}  // namespace

std::unique_ptr<Fix> fix_momentum(const FixName& name, Job& /*job*/, Words& words) {
    return std::make_unique<Momentum>(name, words);
}

std::unique_ptr<Fix> fix_recenter(const FixName& name, Job& job, Words& words) {
    return std::make_unique<Recenter>(name, job.world, words);
}

std::unique_ptr<Fix> fix_heat(const FixName& name, Job& job, Words& words) {
    return std::make_unique<Heat>(name, job, words);
}

}  // namespace brisk::lammps
