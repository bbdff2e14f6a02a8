// The fixes nvt, nvt/sllod, npt and nph.

#include <fmt/core.h>

#include <numeric>

#include "frontend/lammps/compute/temperature.h"
#include "frontend/lammps/fix/box_piston.h"
#include "frontend/lammps/fix/flip.h"
#include "frontend/lammps/formula/snapshot.h"
#include "physics/coupling/thermostat.h"

namespace brisk::lammps {

ComputeStyle compute_temp_deform;

namespace {

/// A barostat flips later than need be, or its noise would flip the box to and fro.
constexpr double flip_limit = 0.6;

class NoseHoover : public Coupling {
public:
    NoseHoover(const FixName& name, Job& job, Words& words)
        : Coupling(name), piston_(job.world.domain), chain_(is_sllod() ? 1 : 3) {
        moves_atoms = is_coupling = true;
        while (!words.done()) {
            take_keyword(words, job.world);
        }
        if (has_thermostat() == (style == "nph")) {
            words.fail_line(has_thermostat() ? "nph takes no keyword temp" : "this style needs the keyword temp");
        }
        if (has_barostat() == style.starts_with("nvt")) {
            words.fail_line(has_barostat() ? "this style takes no pressure"
                                           : "this style needs a pressure, as from iso");
        }
        piston_.check(words, job.world);
        box_parts = piston_.targets().is_set;
        if (has_barostat()) {
            define_pressure(job);
        } else if (is_sllod()) {
            Compute compute{"temp/deform", group};
            compute_temp_deform(job, words, compute);
            define_temperature(job, compute);
        } else {
            define_temperature(job, group);
        }
    }

    void prepare(Job& job) override {
        require_own_box_parts(job, *this);
        piston_.prepare(job.world);
        if (const auto flow = find_flow(job.fixes); is_sllod() && (!flow || !flow->remaps_velocities)) {
            throw Error(fmt::format("fix {}: nvt/sllod needs a fix deform with remap v", id));
        }
        if (is_sllod() && !job.computes.at(temperature_id).bias) {
            throw Error(fmt::format("fix {}: nvt/sllod needs a temperature with a bias, such as temp/deform", id));
        }
        if (!has_thermostat() && thermal_energy_.value() == 0 &&
            std::ranges::all_of(job.world.atoms.velocities, [](const Vec3d& v) { return v == Vec3d{}; })) {
            throw Error(fmt::format("fix {}: the atoms are at rest, so nph needs the keyword ptemp", id));
        }
    }

    void keep(World& /*world*/, KeptState& state) override {
        if (has_thermostat()) {
            chain_.keep(state, "thermostat", period_);
        } else {
            state.number("thermal_energy", thermal_energy_);
        }
        if (has_barostat()) {
            piston_.keep(state);
        }
    }

    void set_up(Program& program) override {
        const Thermometer thermometer(program, temperature_id);
        note_heat(program, thermometer, thermometer.twice_kinetic());
        const Expression known = program[thermal_energy_];
        program.set(thermal_energy_, has_thermostat()
                                         ? target(program)
                                         : select(known > 0.0, known, program[twice_kinetic_] / program[degrees_]));
        if (has_barostat()) {
            piston_.set_up(program, program[thermal_energy_]);
        }
    }

    void initial_integrate(Program& program) override {
        const AtomView atoms = program.atoms(group);
        if (has_barostat()) {
            piston_.cool(program, program[thermal_energy_], drag_);
        }
        if (has_thermostat()) {
            program.set(thermal_energy_, target(program));
            cool(program, {program, temperature_id});
        }
        if (!has_barostat()) {
            atoms.kick(program.time_step() / 2);
            return atoms.drift(program.time_step());
        }
        piston_.aim(program);
        piston_.push(program, read_pressure(program, *this, piston_.targets(), program.box()), drag_);
        piston_.strain_velocities(program, {program, temperature_id}, atoms);
        atoms.kick(program.time_step() / 2);
        piston_.move(program);
        atoms.drift(program.time_step());
        piston_.move(program);
    }

    void final_integrate(Program& program) override {
        const AtomView atoms = program.atoms(group);
        atoms.kick(program.time_step() / 2);
        if (has_barostat()) {
            piston_.strain_velocities(program, {program, temperature_id}, atoms);
        }
        const Thermometer thermometer(program, temperature_id);
        if (has_barostat()) {
            const PressureReading reading = read_pressure(program, *this, piston_.targets(), program.box());
            note_heat(program, thermometer,
                      reading.twice_kinetic[0] + reading.twice_kinetic[1] + reading.twice_kinetic[2]);
            piston_.push(program, reading, drag_);
        } else {
            note_heat(program, thermometer, thermometer.twice_kinetic());
        }
        if (has_thermostat()) {
            cool(program, thermometer);
        }
        if (has_barostat()) {
            piston_.cool(program, program[thermal_energy_], drag_);
        }
    }

    std::unique_ptr<Output> make_output(Job& job) override {
        const bool may_lean = piston_.targets().has_tilts() || job.world.domain.box().is_tilted();
        return has_barostat() && piston_.flips() && may_lean ? make_flip_output(job, flip_limit) : nullptr;
    }

    ComputeOutputs outputs(const Scope& scope) const override {
        const Needs needs = has_barostat() ? need::box : need::nothing;
        ComputeOutputs outputs{scalar_quantity(needs, [this](const Snapshot& now) {
            const std::vector<double> energies = with_energies(now, {});
            return std::accumulate(energies.begin(), energies.end(), has_barostat() ? piston_.unlisted_energy(now) : 0);
        })};
        outputs.scalar->is_extensive = true;
        const std::size_t count = (has_thermostat() ? 4 * chain_.frictions.size() : 0) +
                                  (has_barostat() ? piston_.output_count(scope.job.world) : 0);
        for (std::size_t index = 0; index < count; ++index) {
            outputs.components.push_back(scalar_quantity(
                needs, [this, index](const Snapshot& now) { return with_energies(now, variables(now))[index]; }));
        }
        return outputs;
    }

private:
    bool is_sllod() const { return style == "nvt/sllod"; }
    bool has_thermostat() const { return period_ > 0; }
    bool has_barostat() const { return piston_.targets().any(); }

    void take_keyword(Words& words, const World& world) {
        const std::string_view keyword = words.choice(
            "keyword", {"temp", "tchain", "tloop",  "drag",    "ptemp",   "psllod",  "iso",    "aniso",     "tri",
                        "x",    "y",      "z",      "xy",      "xz",      "yz",      "couple", "pchain",    "ploop",
                        "mtk",  "nreset", "dilate", "scalexy", "scalexz", "scaleyz", "flip",   "fixedpoint"});
        if (keyword == "temp") {
            start_ = words.positive("the first temperature");
            stop_ = words.positive("the last temperature");
            period_ = words.positive("the damping time");
        } else if (keyword == "tchain") {
            chain_ = Chain(words.integer("the length of the chain", 1, Chain::most_links));
        } else if (keyword == "tloop") {
            loops_ = words.integer("the number of loops", 1, Chain::most_links);
        } else if (keyword == "drag") {
            drag_ = words.non_negative("the drag");
        } else if (keyword == "ptemp") {
            thermal_energy_.value() = world.units.boltzmann * words.positive("the temperature");
        } else if (keyword == "psllod") {
            shears_whole_velocity_ = words.yes_no(keyword);
        } else {
            piston_.take(keyword, words, world);
        }
    }

    Expression target(Program& program) const { return program.world().units.boltzmann * program.ramp(start_, stop_); }

    void note_heat(Program& program, const Thermometer& thermometer, const Expression& twice_kinetic) const {
        program.set(twice_kinetic_, twice_kinetic);
        program.set(degrees_, thermometer.degrees_of_freedom());
    }

    /// Half a step of the thermostat. It goes by the heat that it last noted, which spares a sum.
    void cool(Program& program, const Thermometer& thermometer) const {
        const double elapsed = program.time_step() / period_ / static_cast<double>(loops_);
        const Expression degrees = program[degrees_];
        ChainLoad<Expression> load{
            .first_mass = degrees,
            .heat = select(degrees > 0.0, program[twice_kinetic_] / (degrees * program[thermal_energy_]), 1.0),
            .undamped = 1 - elapsed * drag_};
        Expression factor = 1.0;
        chain_.change(program, [&](std::vector<Expression>& frictions, std::vector<Expression>& integrals) {
            for (std::int64_t loop = 0; loop < loops_; ++loop) {
                const auto more = chain_factor<Expression>(load, elapsed / 4, frictions, integrals);
                load.heat *= square(more);
                factor *= more;
            }
        });
        program.set(twice_kinetic_, square(factor) * program[twice_kinetic_]);

        const AtomView atoms = program.atoms(group);
        const Vector thermal = thermometer.thermal_velocity(atoms);
        Vector velocity = factor * thermal;
        if (is_sllod()) {
            const Triangular<Expression> rates = find_flow(program.job().fixes)->rates->in(program).edges;
            const Vector sheared = shears_whole_velocity_ ? atoms.velocity() : thermal;
            velocity -= (program.time_step() / 2) * (rates * program.box().edge_multiples(sheared));
        }
        thermometer.set_thermal_velocity(atoms, velocity);
    }

    std::vector<double> variables(const Snapshot& now) const {
        std::vector<double> values;
        if (has_thermostat()) {
            chain_.list_variables(now, period_, values);
        }
        if (has_barostat()) {
            piston_.list_variables(now, values);
        }
        return values;
    }

    std::vector<double> with_energies(const Snapshot& now, std::vector<double> values) const {
        if (has_thermostat()) {
            const double thermal_energy = thermal_energy_.in(now), degrees = degrees_.in(now);
            chain_.list_energies(now, {thermal_energy, degrees, thermal_energy, degrees}, values);
        }
        if (has_barostat()) {
            piston_.list_energies(now, values);
        }
        return values;
    }

    BoxPiston piston_;
    Chain chain_;
    double start_ = 0, stop_ = 0, period_ = 0, drag_ = 0;
    std::int64_t loops_ = 1;
    bool shears_whole_velocity_ = false;
    Global thermal_energy_, twice_kinetic_, degrees_;
};

}  // namespace

std::unique_ptr<Fix> fix_nose_hoover(const FixName& name, Job& job, Words& words) {
    return std::make_unique<NoseHoover>(name, job, words);
}

}  // namespace brisk::lammps
