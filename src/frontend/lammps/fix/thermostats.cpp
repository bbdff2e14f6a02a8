// The fixes langevin, temp/... and press/berendsen, which leave integration to others.

#include <fmt/core.h>

#include <cmath>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/compute/temperature.h"
#include "frontend/lammps/fix/coupling.h"
#include "frontend/lammps/fix/late_box.h"
#include "frontend/lammps/formula/setting.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/restart/kept_state.h"
#include "physics/coupling/thermostat.h"

namespace brisk::lammps {
namespace {

/// A ramp, or a variable.
class TargetTemperature {
public:
    explicit TargetTemperature(Words& words) : start_(Setting::take(words, "the first temperature")) {
        if (start_.number() < 0) {
            words.fail("the temperature must not be negative");
        }
        stop_ = words.non_negative("the last temperature");
    }

    Expression thermal_energy(Program& program, Shape shape = Shape::scalar) const {
        const Expression temperature = !start_.is_variable()    ? program.ramp(start_.number(), stop_)
                                       : shape == Shape::scalar ? start_.scalar(program)
                                                                : start_.per_atom(program);
        return program.world().units.boltzmann * temperature;
    }

private:
    Setting start_;
    double stop_;
};

class Langevin : public Coupling {
public:
    Langevin(const FixName& name, Job& job, Words& words)
        : Coupling(name),
          target_(words),
          frictions_(job.world.type_count(), 1 / words.positive("the damping time")),
          seed_(words) {
        is_coupling = true;
        const double friction = frictions_[0];
        while (!words.done()) {
            const std::string_view keyword = words.choice("keyword", {"scale", "tally", "zero", "angmom", "omega"});
            if (keyword == "scale") {
                const int type = take_type(words, job.world);
                frictions_[type] = friction / words.positive("the ratio");
            } else if (keyword == "zero") {
                zeroes_sum_ = words.yes_no(keyword);
            } else if (keyword == "tally") {
                tallied_.clear();
                for (int left = words.yes_no(keyword) ? 3 : 0; left > 0; --left) {
                    tallied_.emplace_back(job.world.atoms);
                }
            } else if (!words.accept("no")) {
                words.fail(fmt::format("{} needs particles of finite size, which are not supported", keyword));
            }
        }
    }

    bool modify(Job& job, std::string_view keyword, Words& words) override {
        if (keyword == "temp") {
            temperature_id = take_temperature_id(job, words);
        }
        return keyword == "temp";
    }

    void prepare(Job& job) override { seed_.before_run(job); }
    void min_post_force(Program& /*program*/) override {}

    void set_up(Program& program) override {
        seed_.use(program);
        post_force(program);
        if (!tallied_.empty()) {
            const Expression power = read_power(program);
            set_at_start(program, power_, power);
            set_at_start(program, work_, 0.5 * program.time_step() * power);
        }
    }

    void post_force(Program& program) override {
        const AtomView atoms = program.atoms(group);
        Vector velocity = atoms.velocity(), counted{1.0, 1.0, 1.0};
        if (!temperature_id.empty()) {
            const Thermometer thermometer(program, temperature_id);
            velocity = thermometer.thermal_velocity(atoms);
            counted = thermometer.counted_axes(atoms);
        }
        const Expression drag = atoms.mass() * atoms.by_type(frictions_);
        const Expression thermal_energy = target_.thermal_energy(program, Shape::per_atom);
        Vector random;
        for (int axis = 0; axis < program.world().domain.dimension; ++axis) {
            random[axis] = counted[axis] * langevin_noise(program, drag, thermal_energy);
        }
        if (zeroes_sum_) {
            random -= (1.0 / std::max<double>(1, static_cast<double>(program.world().atoms.count(group)))) *
                      atoms.sum(random);
        }
        const Vector force = random - drag * velocity;
        atoms.add_force(force);
        for (int axis = 0; axis < std::ssize(tallied_); ++axis) {
            atoms.set(tallied_[axis], force[axis]);
        }
    }

    void end_of_step(Program& program) override {
        if (!tallied_.empty()) {
            program.set(power_, read_power(program));
            program.set(work_, program[work_] + program.time_step() * program[power_]);
        }
    }

    ComputeOutputs outputs(const Scope& /*scope*/) const override {
        ComputeOutputs outputs{scalar_quantity(need::nothing, [work = work_, power = power_](const Snapshot& now) {
            return 0.5 * now.world.clock.time_step * power.in(now)-work.in(now);
        })};
        outputs.scalar->is_extensive = true;
        for (const AtomColumn& column : tallied_) {
            outputs.columns.push_back(column.quantity());
        }
        return outputs;
    }

private:
    Expression read_power(Program& program) const {
        const AtomView atoms = program.atoms(group);
        return atoms.sum(dot({atoms[tallied_[0]], atoms[tallied_[1]], atoms[tallied_[2]]}, atoms.velocity()));
    }

    TargetTemperature target_;
    std::vector<double> frictions_;
    NoiseSeed seed_;
    bool zeroes_sum_ = false;
    std::vector<AtomColumn> tallied_;  ///< The force, if its work is counted.
    Global power_, work_;              ///< The work runs to the middle of the next step.
};

/// Scales the velocities at the end of a step.
class Rescaler : public Coupling {
public:
    Rescaler(const FixName& name, Job& job, Words& words, std::int64_t interval = 1)
        : Coupling(name), interval_(interval), target_(words) {
        is_coupling = true;
        define_temperature(job, group);
    }

    void end_of_step(Program& program) override {
        program.every(interval_, [&] {
            const Thermometer thermometer(program, temperature_id);
            const Heat heat{thermometer.twice_kinetic(), thermometer.degrees_of_freedom(),
                            target_.thermal_energy(program)};
            const Expression factor =
                select((heat.degrees >= 1.0) * (heat.twice_kinetic > 0.0), factor_for(program, heat), 1.0);
            thermometer.scale(program.atoms(group), factor);
            program.set(removed_, program[removed_] + 0.5 * heat.twice_kinetic * (1.0 - square(factor)));
        });
    }

    void keep(World& /*world*/, KeptState& state) override { state.number("energy_taken", removed_); }

    ComputeOutputs outputs(const Scope& /*scope*/) const override { return {removed_.quantity(true)}; }

protected:
    struct Heat {
        Expression twice_kinetic, degrees, thermal_energy;

        Expression wanted_ratio() const { return degrees * thermal_energy / twice_kinetic; }
    };

    virtual Expression factor_for(Program& program, const Heat& heat) const = 0;

private:
    std::int64_t interval_;
    TargetTemperature target_;
    Global removed_;
};

class TempRescale : public Rescaler {
public:
    TempRescale(const FixName& name, Job& job, Words& words)
        : Rescaler(name, job, words, words.integer("the interval", 1)),
          window_(words.real("the window")),
          fraction_(words.real("the fraction")) {}

private:
    Expression factor_for(Program& program, const Heat& heat) const override {
        const Expression excess = heat.twice_kinetic / heat.degrees - heat.thermal_energy;
        return select(abs(excess) > window_ * program.world().units.boltzmann,
                      sqrt(partial_heating(heat.wanted_ratio(), fraction_)), 1.0);
    }

    double window_, fraction_;
};

class TempBerendsen : public Rescaler {
public:
    TempBerendsen(const FixName& name, Job& job, Words& words)
        : Rescaler(name, job, words), period_(words.positive("the damping time")) {}

private:
    Expression factor_for(Program& program, const Heat& heat) const override {
        return sqrt(partial_heating(heat.wanted_ratio(), program.time_step() / period_));
    }

    double period_;
};

class TempCsvr : public Rescaler {
public:
    TempCsvr(const FixName& name, Job& job, Words& words)
        : Rescaler(name, job, words), period_(words.positive("the damping time")), seed_(words) {}

    void prepare(Job& job) override { seed_.before_run(job); }

private:
    struct Noise {
        Program& program;

        Expression normal(int /*index*/) const { return program.normal_noise(Pass::Scope::once); }
        Expression uniform(int /*index*/) const { return program.uniform_noise(Pass::Scope::once); }
    };

    Expression factor_for(Program& program, const Heat& heat) const override {
        const std::optional<double> degrees = heat.degrees.constant();
        if (!degrees) {
            throw Error(fmt::format("fix {}: temp/csvr on a changing number of atoms is not supported", id));
        }
        seed_.use(program);
        const BathState<Expression> bath{heat.twice_kinetic, heat.thermal_energy, *degrees,
                                         program.time_step() / period_};
        return stochastic_rescaling_factor(bath, Noise{program}, 0);
    }

    double period_;
    NoiseSeed seed_;
};

/// Mixes each velocity with one that is drawn afresh (Bussi and Parrinello, 2007).
class TempCsld : public Coupling {
public:
    TempCsld(const FixName& name, Job& job, Words& words)
        : Coupling(name), target_(words), period_(words.positive("the damping time")), seed_(words) {
        is_coupling = true;
        define_temperature(job, group);
    }

    void keep(World& /*world*/, KeptState& state) override { state.number("energy_taken", removed_); }

    void prepare(Job& job) override {
        seed_.before_run(job);
        if (job.fixes.removed_dof(job.world, group) > 0) {
            throw Error(fmt::format("fix {}: temp/csld is not supported with constraints or rigid bodies", id));
        }
    }

    void end_of_step(Program& program) override {
        const AtomView atoms = program.atoms(group);
        const Thermometer thermometer(program, temperature_id);
        const double kept = std::exp(-program.time_step() / period_);
        const Expression width = sqrt((1 - square(kept)) * target_.thermal_energy(program) * atoms.inverse_mass());
        const Vector old = atoms.velocity(), counted = thermometer.counted_axes(atoms);
        Vector thermal = kept * thermometer.thermal_velocity(atoms);
        seed_.use(program);
        for (int axis = 0; axis < program.world().domain.dimension; ++axis) {
            thermal[axis] += counted[axis] * width * program.normal_noise();
        }
        thermometer.set_thermal_velocity(atoms, thermal);
        const Expression lost = 0.5 * atoms.mass() * (squared_length(old) - squared_length(atoms.velocity()));
        program.set(removed_, program[removed_] + atoms.sum(lost));
    }

    ComputeOutputs outputs(const Scope& /*scope*/) const override { return {removed_.quantity(true)}; }

private:
    TargetTemperature target_;
    double period_;
    NoiseSeed seed_;
    Global removed_;
};

class PressBerendsen : public Coupling {
public:
    PressBerendsen(const FixName& name, Job& job, Words& words) : Coupling(name) {
        late_box = std::make_shared<LateBox>();
        late_box->carried = group_all;
        while (!words.done()) {
            const std::string_view keyword =
                words.choice("keyword", {"iso", "aniso", "x", "y", "z", "couple", "modulus", "dilate"});
            if (keyword == "modulus") {
                modulus_ = words.positive("the bulk modulus");
            } else if (keyword == "dilate") {
                late_box->carried = words.choice("choice", {"all", "partial"}) == "all" ? group_all : group;
            } else {
                targets_.take(keyword, words, job.world);
            }
        }
        targets_.check(words, job.world);
        box_parts = targets_.is_set;
        define_pressure(job);
    }

    void prepare(Job& job) override { require_own_box_parts(job, *this); }
    void start_of_step(Program& program) override { late_box->catch_up(program); }

    void end_of_step(Program& program) override {
        const BoxView box = late_box->box_so_far(program);
        const Components<Expression> pressure = read_pressure(program, *this, targets_, box).pressure;
        const double compliance = program.world().units.to_pressure / modulus_;
        Vector growth;
        for (int axis = 0; axis < 3; ++axis) {
            if (targets_.is_set[axis]) {
                const Expression excess = pressure[axis] - targets_.at(axis, program.ramp());
                const Expression swelling = 1.0 + program.time_step() / targets_.period[axis] * compliance * excess;
                growth[axis] = (exp(log(swelling) / 3.0) - 1.0) * box.lengths[axis];
            }
        }
        late_box->request(program, {-0.5 * growth, {growth.x, growth.y, growth.z}});
    }

private:
    PressureTargets targets_;
    double modulus_ = 10;
};

}  // namespace

std::unique_ptr<Fix> fix_langevin(const FixName& name, Job& job, Words& words) {
    return std::make_unique<Langevin>(name, job, words);
}

std::unique_ptr<Fix> fix_temp_rescale(const FixName& name, Job& job, Words& words) {
    return std::make_unique<TempRescale>(name, job, words);
}

std::unique_ptr<Fix> fix_temp_berendsen(const FixName& name, Job& job, Words& words) {
    return std::make_unique<TempBerendsen>(name, job, words);
}

std::unique_ptr<Fix> fix_temp_csvr(const FixName& name, Job& job, Words& words) {
    return std::make_unique<TempCsvr>(name, job, words);
}

std::unique_ptr<Fix> fix_temp_csld(const FixName& name, Job& job, Words& words) {
    return std::make_unique<TempCsld>(name, job, words);
}

std::unique_ptr<Fix> fix_press_berendsen(const FixName& name, Job& job, Words& words) {
    return std::make_unique<PressBerendsen>(name, job, words);
}

}  // namespace brisk::lammps
