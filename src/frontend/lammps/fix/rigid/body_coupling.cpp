#include "frontend/lammps/fix/rigid/body_coupling.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "frontend/lammps/compute/temperature.h"
#include "frontend/lammps/formula/snapshot.h"
#include "physics/coupling/thermostat.h"

namespace brisk::lammps {

void BodyCoupling::take(std::string_view keyword, Words& words, const World& world) {
    if (keyword == "temp") {
        start_ = words.positive("the first temperature");
        stop_ = words.positive("the last temperature");
        period_ = words.positive("the damping time");
    } else if (keyword == "tparam") {
        const auto links = static_cast<std::size_t>(words.integer("the length of the chain", 1, Chain::most_links));
        chains_ = {Chain(links), Chain(links)};
        loops_ = words.integer("the number of loops", 1, Chain::most_links);
        order_ = words.choice("order", {"3", "5"}) == "3" ? 3 : 5;
    } else if (keyword == "pchain") {
        box_chain_ = Chain(words.integer("the length of the chain", 1, Chain::most_links));
    } else if (keyword == "dilate") {
        carried_ = world.groups.take(words);
    } else {
        targets_.take(keyword, words, world);
    }
}

void BodyCoupling::check(const Words& words, const World& world) const {
    constexpr std::int64_t most_link_steps = 2500;
    targets_.check(words, world);
    if (has_barostat() && world.domain.triclinic) {
        words.fail_line("this barostat is not supported in a triclinic box", "use a rigid style without one, and npt");
    }
    const std::int64_t links = std::max(std::ssize(chains_.rotation.frictions), std::ssize(box_chain_.frictions));
    if (links * loops_ * order_ > most_link_steps) {
        words.fail_line(fmt::format("chain length, loops and order may multiply to at most {}", most_link_steps));
    }
}

void BodyCoupling::keep(KeptState& state) const {
    if (has_thermostat()) {
        chains_.translation.keep(state, "translation", period_);
        chains_.rotation.keep(state, "rotation", period_);
    }
    if (has_barostat()) {
        box_chain_.keep(state, "barostat", targets_.shortest_period());
        for (int axis = 0; axis < 3; ++axis) {
            if (targets_.is_set[axis]) {
                state.number(fmt::format("strain_rate_{}", axis + 1), rates_[axis]);
            }
        }
    }
}

void BodyCoupling::set_up(Program& program, const Fix& fix, const ByMotion<Expression>& twice_kinetic) const {
    const Units& units = program.world().units;
    if (has_thermostat()) {
        program.set(thermal_energy_, units.boltzmann * program.ramp(start_, stop_));
    } else if (has_barostat()) {
        const Thermometer thermometer(program, fix.temperature_id);
        const Expression present = thermometer.twice_kinetic() / thermometer.degrees_of_freedom();
        const double for_atoms_at_rest = units.boltzmann * (units.is_reduced() ? 1 : 300);
        set_at_start(program, thermal_energy_, select(present > 0.0, present, for_atoms_at_rest));
    }
    push(program, fix, twice_kinetic, true);
}

ByMotion<Vector> BodyCoupling::slowing(Program& program) const {
    const double half = program.time_step() / 2;
    const auto friction = [&](const Chain& chain) {
        return has_thermostat() ? program[chain.frictions[0]] / period_ : 0.0;
    };
    Vector rates;
    for (int axis = 0; axis < 3; ++axis) {
        rates[axis] = targets_.is_set[axis] ? program[rates_[axis]] : 0.0;
    }
    const Expression swelling = (rates.x + rates.y + rates.z) * (1 / total_degrees());
    ByMotion<Vector> factors;
    for (int axis = 0; axis < 3; ++axis) {
        factors.translation[axis] = exp(-half * (friction(chains_.translation) + rates[axis] + swelling));
        factors.rotation[axis] = exp(-half * (friction(chains_.rotation) + targets_.axis_count() * swelling));
    }
    return factors;
}

Vector BodyCoupling::growth(Program& program) const {
    Vector factors;
    for (int axis = 0; axis < 3; ++axis) {
        factors[axis] = targets_.is_set[axis] ? exp(program.time_step() / 2 * program[rates_[axis]]) : 1.0;
    }
    return factors;
}

void BodyCoupling::move_box(Program& program) const {
    if (has_barostat()) {
        const BoxView old = program.box();
        change_box(program, scaled_about(old, old.origin + 0.5 * old.lengths, growth(program)), carried_);
    }
}

void BodyCoupling::advance(Program& program, const Chain& chain, double period, double first_mass,
                           const Expression& excess) const {
    // The weights of Yoshida and Suzuki.
    const auto sides = static_cast<double>(order_ - 1);
    const double side_weight = 1 / (sides - std::cbrt(sides));
    const double half = program.time_step() / period / static_cast<double>(2 * loops_);
    // The bodies are slowed elsewhere, so their heat is no part of this step.
    const ChainLoad<Expression> load{.first_mass = first_mass, .heat = 0.0, .target_heat = -excess};
    chain.change(program, [&](std::vector<Expression>& frictions, std::vector<Expression>& integrals) {
        for (std::int64_t part = 0; part < loops_ * order_; ++part) {
            const double weight = part % order_ == order_ / 2 ? 1 - sides * side_weight : side_weight;
            chain_factor<Expression>(load, weight * half, frictions, integrals);
        }
    });
}

double BodyCoupling::piston_mass(int axis, int dimension) const {
    return (total_degrees() + dimension) * square(targets_.period[axis]);
}

/// Twice the mean kinetic energy of an axis, over the thermal energy.
template <class Real, class Read>
Real BodyCoupling::piston_heat(int dimension, const Read& read) const {
    Real heat(0.0);
    for (int axis = 0; axis < 3; ++axis) {
        heat += piston_mass(axis, dimension) / targets_.axis_count() * square(read(rates_[axis]));
    }
    return heat;
}

void BodyCoupling::advance_chains(Program& program, const ByMotion<Expression>& twice_kinetic) const {
    if (has_thermostat()) {
        program.set(thermal_energy_, program.world().units.boltzmann * program.ramp(start_, stop_));
        const auto heat = [&](const Chain& chain, double degrees, const Expression& twice) {
            if (degrees > 0) {
                advance(program, chain, period_, degrees, twice / (degrees * program[thermal_energy_]) - 1.0);
            }
        };
        heat(chains_.translation, degrees_.translation, twice_kinetic.translation);
        heat(chains_.rotation, degrees_.rotation, twice_kinetic.rotation);
    }
    if (has_barostat()) {
        const int dimension = program.world().domain.dimension;
        const auto heat = piston_heat<Expression>(dimension, [&](const Global& rate) { return program[rate]; });
        advance(program, box_chain_, targets_.shortest_period(), square(dimension), (heat - 1.0) / square(dimension));
    }
}

/// As in LAMMPS, the push of a whole step lasts half a step, and each run starts with one.
void BodyCoupling::push(Program& program, const Fix& fix, const ByMotion<Expression>& twice_kinetic,
                        bool is_first) const {
    if (!has_barostat()) {
        return;
    }
    const double half = program.time_step() / 2;
    program.set(progress_, program.ramp());
    const Components<Expression> pressure = read_pressure(program, fix, targets_, program.box()).pressure;
    const Expression ideal_gas = (twice_kinetic.translation + twice_kinetic.rotation) / total_degrees();
    const Expression damping = exp(-half / targets_.shortest_period() * program[box_chain_.frictions[0]]);
    for (int axis = 0; axis < 3; ++axis) {
        if (targets_.is_set[axis]) {
            const Expression force =
                (pressure[axis] - targets_.mean_at(program[progress_])) * program.volume() + ideal_gas;
            const Expression mass = piston_mass(axis, program.world().domain.dimension) * program[thermal_energy_];
            const Expression rate = (program[rates_[axis]] + half * force / mass) * damping;
            is_first ? set_at_start(program, rates_[axis], rate) : program.set(rates_[axis], rate);
        }
    }
}

double BodyCoupling::energy(const Snapshot& now) const {
    const double thermal = thermal_energy_.in(now);
    std::vector<double> parts;
    if (has_thermostat()) {
        chains_.translation.list_energies(now, {thermal, degrees_.translation, thermal, degrees_.translation}, parts);
        chains_.rotation.list_energies(now, {thermal, degrees_.rotation, thermal, degrees_.rotation}, parts);
    }
    if (has_barostat()) {
        const int dimension = now.domain.dimension;
        box_chain_.list_energies(now, {thermal, 1, thermal, square<double>(dimension)}, parts);
        parts.push_back(0.5 * thermal *
                        piston_heat<double>(dimension, [&](const Global& rate) { return rate.in(now); }));
        parts.push_back(targets_.mean_at(progress_.in(now)) * targets_.axis_count() / 3 * now.domain.volume());
    }
    return std::accumulate(parts.begin(), parts.end(), 0.0);
}

}  // namespace brisk::lammps
