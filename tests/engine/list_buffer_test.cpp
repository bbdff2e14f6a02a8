#include "plan/list_buffer.h"

#include <gtest/gtest.h>

#include <numbers>

#include "model/pair_layer_builder.h"
#include "plan/inert_types.h"
#include "plan/pair_search.h"
#include "plan/seen_density.h"
#include "plan/type_pair_term.h"
#include "support/frames.h"

namespace brisk::test {
namespace {

constexpr double time_step = 0.01;

Sample ideal_gas(std::size_t count, const Box& box, PairModifier modifier = PotentialShift{}) {
    Random random(1);
    std::vector<Vec3d> positions(count);
    for (Vec3d& position : positions) {
        position = box.from_fractional(Vec3d{0.5, 0.5, 0.5} + random.in_cube(0.5));
    }
    Sample sample = make_sample(box, positions);
    // A pure attraction, with no core to cage an atom.
    sample.system.force_field.pair_layers = {
        uniform_layer(LennardJones{}, std::array{0.0, 24.0}, {fluid_cutoff, 1.5}, modifier)};
    return sample;
}

Protocol tolerant(double drift = 1e-3, double pressure = 1e9) {
    Protocol protocol = constant_energy(1, time_step);
    protocol.list_tolerance = {drift, pressure, 1};
    return protocol;
}

ListBuffer buffer_for(const Sample& sample, const Protocol& protocol = tolerant()) {
    return {sample.system, sample.state, plan_step(sample.system, sample.state, protocol)};
}

Vec3d normal_vector(Random& random) {
    const auto normal = [&] {
        return sqrt(-2 * log(1 - random.between(0, 1))) * cos(random.between(0, 2 * std::numbers::pi));
    };
    return {normal(), normal(), normal()};
}

/// Follows the pairs that start outside the list while `position_at(atom, time)` moves the atoms.
template <class Motion>
ListErrors measure(const Sample& sample, int steps, double skin, const Motion& position_at) {
    const ForceField& force_field = sample.system.force_field;
    const std::size_t count = sample.system.atom_count();
    const auto missed = [&](double time) {
        std::vector<Vec3d> now(count);
        for (std::size_t atom = 0; atom < count; ++atom) {
            now[atom] = position_at(atom, time);
        }
        PairTerm<double> sum{};
        for_each_pair(sample.state.box, now, fluid_cutoff, [&](std::size_t i, std::size_t j, const Vec3d& separation) {
            const Vec3d start =
                separation - (now[i] - now[j]) + (sample.state.positions[i] - sample.state.positions[j]);
            if (squared_length(start) > square(fluid_cutoff + skin)) {
                const PairTerm<double> term =
                    type_pair_term(force_field, force_field.pair_layers[0], 0, sqrt(squared_length(separation)));
                sum = {sum.energy + term.energy / 2,
                       sum.force_over_r + term.force_over_r * squared_length(separation) / 2};
            }
        });
        return sum;
    };
    double virial = 0;
    for (int age = 1; age < steps; ++age) {
        virial += missed(age * time_step).force_over_r / steps;
    }
    return {abs(missed((steps - 0.5) * time_step).energy) / (steps * time_step * static_cast<double>(count)),
            abs(virial) / (3 * sample.state.box.volume())};
}

TEST(ListBuffer, PredictsWhatFreeFlightMisses) {
    for (const PairModifier& modifier : {PairModifier(PotentialShift{}), {ShiftedForce{}}, {ForceSwitch{}}}) {
        Sample sample = ideal_gas(3000, cubic_box(15), modifier);
        Random random(2);
        std::vector<Vec3d> velocities;
        for (std::size_t atom = 0; atom < sample.system.atom_count(); ++atom) {
            sample.system.masses[atom] = atom % 2 == 0 ? 0.5 : 4;
            velocities.push_back(rsqrt(sample.system.masses[atom]) * normal_vector(random));
        }
        const ListErrors measured = measure(sample, 6, 0.05, [&](std::size_t atom, double time) {
            return sample.state.positions[atom] + time * velocities[atom];
        });
        const ListErrors expected = buffer_for(sample).errors(6, 0.05);
        EXPECT_NEAR(expected.energy_drift / measured.energy_drift, 1, 0.2) << modifier.index();
        EXPECT_NEAR(expected.pressure / measured.pressure, 1, 0.2) << modifier.index();
    }
}

TEST(ListBuffer, BoundsWhatSpinningDumbBellsMiss) {
    constexpr double length = 0.2;
    constexpr std::array masses{0.1, 1.6};
    constexpr std::array arms{length * masses[1] / 1.7, -length * masses[0] / 1.7};
    struct DumbBell {
        Vec3d centre, velocity, axis, turning;
    };
    Sample sample = ideal_gas(3000, cubic_box(15));
    Random random(3);
    std::vector<DumbBell> bells;
    for (int first = 0; first < 3000; first += 2) {
        const Vec3d direction = normal_vector(random);
        const Vec3d axis = rsqrt(squared_length(direction)) * direction;
        bells.push_back({sample.state.positions[first], rsqrt(1.7) * normal_vector(random), axis,
                         rsqrt(masses[0] * arms[0] * length) * cross(axis, normal_vector(random))});
        sample.system.constraints.push_back({first, first + 1, length});
    }
    const auto position_at = [&](std::size_t atom, double time) {
        const DumbBell& bell = bells[atom / 2];
        const double rate = sqrt(squared_length(bell.turning));
        return bell.centre + time * bell.velocity +
               arms[atom % 2] * (cos(rate * time) * bell.axis + sin(rate * time) / rate * bell.turning);
    };
    for (std::size_t atom = 0; atom < 3000; ++atom) {
        sample.system.masses[atom] = masses[atom % 2];
        sample.state.positions[atom] = position_at(atom, 0);
    }
    for (const auto& [steps, skin] : {std::pair{3, 0.08}, {10, 0.25}}) {
        const double ratio = buffer_for(sample).errors(steps, skin).energy_drift /
                             measure(sample, steps, skin, position_at).energy_drift;
        EXPECT_GT(ratio, 0.75) << steps;
        EXPECT_LT(ratio, 1.5) << steps;
    }
}

TEST(ListBuffer, KnowsThatALiquidCagesItsAtoms) {
    Sample sample = warm_fluid({7, 7, 7});
    heat(sample, 1.6, 4);
    Simulation simulation({.backend = BackendKind::cpu});
    simulation.run(sample.system, sample.state, constant_energy(300));
    Recorder recorder(1, {.positions = true});
    State later = sample.state;
    simulation.run(sample.system, later, constant_energy(60, time_step / 2), std::array<Observer*, 1>{&recorder});
    const auto position_at = [&](std::size_t atom, double time) {
        const State& state = recorder.frames.at(std::lround(2 * time / time_step)).state;
        return state.box.unwrapped(state.positions[atom], state.images[atom] - sample.state.images[atom]);
    };
    Protocol protocol = tolerant();
    protocol.list_tolerance->thermal_energy = 0.1;
    const double ratio =
        buffer_for(sample, protocol).errors(30, 0.3).energy_drift / measure(sample, 30, 0.3, position_at).energy_drift;
    EXPECT_GT(ratio, 1);
    EXPECT_LT(ratio, 6);
}

TEST(ListBuffer, GivesTheThinnestSkinWithinBothTolerances) {
    const Sample sample = ideal_gas(800, cubic_box(10));
    const ListBuffer by_drift = buffer_for(sample);
    const double aim = 1e-3 * ListBuffer::aimed_share_of_drift;
    EXPECT_EQ(by_drift.skin(1), 0);
    EXPECT_NEAR(by_drift.errors(10, by_drift.skin(10)).energy_drift, 0.99 * aim, 0.01 * aim);
    EXPECT_NEAR(by_drift.errors(10, by_drift.skin(10, 0.4, 0.5), 0.4).energy_drift, 0.495 * aim, 0.005 * aim);
    const ListBuffer by_pressure = buffer_for(sample, tolerant(1e9, 1e-5));
    EXPECT_NEAR(by_pressure.errors(10, by_pressure.skin(10)).pressure, 0.99e-5, 0.01e-5);
}

TEST(ListBuffer, HeedsFrictionAndAtomsHotterThanStated) {
    Sample sample = ideal_gas(800, cubic_box(10));
    const double plain = buffer_for(sample).skin(20);
    Protocol damped = tolerant();
    damped.thermostat = {.kind = Thermostat::Kind::langevin, .baths = {{2400, 0.01, {{0, 1}}}}};
    // Diffusion covers a third of the distance of free flight in this time.
    EXPECT_NEAR(buffer_for(sample, damped).skin(20) / plain, 0.25, 0.08);
    heat(sample, 4, 1);
    EXPECT_GT(buffer_for(sample).skin(20), 2 * plain);
}

TEST(ListBuffer, GivesASlabInVacuumNearlyTheSkinOfTheBulk) {
    Sample sample = ideal_gas(8000, cubic_box(20));
    const double in_bulk = buffer_for(sample).skin(10);
    EXPECT_NEAR(seen_density(sample.state, fluid_cutoff), 1, 0.03);
    sample.state.box.origin.z = -1.3;
    sample.state.box.lengths.z = 2000;
    EXPECT_NEAR(seen_density(sample.state, fluid_cutoff), 0.93, 0.05);
    EXPECT_NEAR(buffer_for(sample).skin(10), in_bulk, 0.02 * in_bulk);
}

TEST(ListBuffer, KeepsAThinGasOutOfTheCores) {
    const ListBuffer buffer = buffer_for(ideal_gas(20, cubic_box(300), ForceSwitch{}), tolerant(1e3));
    EXPECT_EQ(buffer.skin(10), 0);
    EXPECT_GT(buffer.skin(100) + fluid_cutoff - 1, 4 * std::numbers::sqrt2);
}

TEST(ListBuffer, NeedsATemperature) {
    const Sample sample = ideal_gas(20, cubic_box(10));
    Protocol protocol = tolerant();
    EXPECT_TRUE(ListBuffer::applies(sample.system, {.protocol = protocol}));
    protocol.list_tolerance->thermal_energy = 0;
    EXPECT_FALSE(ListBuffer::applies(sample.system, {.protocol = protocol}));
}

TEST(InertTypes, AreThoseThatOnlyChargesActOn) {
    PairLayerBuilder builder(4, LennardJones{}, ForceSwitch{});
    builder.set(0, 1, flatten(LennardJones::prepare(1, 1)), {2.5, 2});
    builder.set(0, 2, flatten(LennardJones::prepare(0, 1)), {2.5, 2});
    const ForceField force_field{
        .type_count = 4, .pair_layers = {std::move(builder).finish(), uniform_layer(Coulomb{}, std::array{1.0}, {2})}};
    EXPECT_EQ(inert_types(force_field), (std::vector{false, false, true, true}));
}

}  // namespace
}  // namespace brisk::test
