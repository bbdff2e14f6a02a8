#include <gtest/gtest.h>

#include <numeric>

#include "plan/coupling.h"
#include "plan/long_range/long_range.h"
#include "plan/start_up.h"
#include "support/molecular_frames.h"
#include "support/molecules.h"

// The back ends follow the reference step by step, so the quickest one for small systems stands for all here.

namespace brisk::test {
namespace {

using Heat = Thermostat::Kind;
using Press = Barostat::Kind;
using Shape = Barostat::Shape;

Simulation& simulation() {
    static Simulation instance({.backend = BackendKind::cpu, .threads = 1});
    return instance;
}

struct Moments {
    double mean = 0, variance = 0;
};

/// The first tenth of the frames is left for settling.
template <class Measure>
Moments moments_of(const std::vector<Frame>& frames, const Measure& measure) {
    const std::span settled = std::span(frames).subspan(frames.size() / 10);
    const auto count = static_cast<double>(settled.size());
    Moments moments;
    for (const Frame& frame : settled) {
        moments.mean += measure(frame) / count;
    }
    for (const Frame& frame : settled) {
        moments.variance += square(measure(frame) - moments.mean) / count;
    }
    return moments;
}

double kinetic(const Frame& frame) { return frame.totals.kinetic_energy(); }
double potential(const Frame& frame) { return frame.totals.potential_energy(); }
double conserved(const Frame& frame) { return conserved_energy(frame.totals); }
double volume(const Frame& frame) { return frame.state.box.volume(); }

/// If the ratio of two distributions is exp(slope x), their means differ by the slope times their variance.
double slope_between(const Moments& first, const Moments& second) {
    return 2 * (second.mean - first.mean) / (first.variance + second.variance);
}

Protocol with_thermostat(const Sample& sample, Protocol protocol, Heat kind, double time_constant,
                         double thermal_energy = room_temperature) {
    protocol.momentum_removal = {.interval = 100, .group_count = kind == Heat::langevin ? 0 : 1};
    add_thermostat(protocol, sample.system, kind, time_constant, 5);
    protocol.thermostat.baths[0].targets[0].thermal_energy = thermal_energy;
    return protocol;
}

/// Adds a reaction field, whose force has no jump at the cut-off, and takes the heat of melting away.
Sample melted(Sample sample) {
    add_reaction_field(sample.system, {.cutoff = sample.system.force_field.cutoff(), .inside_over_outside = 0});
    simulation().run(sample.system, sample.state,
                     with_thermostat(sample, leapfrog(1000, 0.001), Heat::stochastic_rescaling, 0.05));
    sample.state.step = 0;
    sample.state.coupling.clear();
    return sample;
}

const Sample& small_water() {
    static const Sample sample = melted(water({.cells = {4, 4, 4}, .cutoff = 0.55}));
    return sample;
}

/// Lennard-Jones atoms that forget their past within a few hundred steps.
Sample small_fluid() { return warm_fluid({3, 3, 3}, 1, 0.7); }
constexpr double fluid_time_step = 0.005;

TEST(Ensemble, HalvingTheTimeStepQuartersTheEnergyFluctuation) {
    for (Sample sample : {melted(water({{5, 5, 5}})), melted(menagerie({{5, 5, 5}}))}) {
        // Its energy is not counted.
        std::erase_if(sample.system.listed_terms, [](const ListedTerms& terms) {
            return terms.atoms.size() == terms.size() && terms.anchors.empty();
        });
        for (const bool is_leapfrog : {true, false}) {
            const auto fluctuation = [&](std::int64_t steps_per_frame) {
                Protocol protocol = leapfrog(100 * steps_per_frame, 0.002 / static_cast<double>(steps_per_frame));
                protocol.leapfrog = is_leapfrog;
                Sample own = sample;
                constrain_start(own.system, protocol, own.state);
                return sqrt(moments_of(record(simulation(), own, protocol, steps_per_frame), conserved).variance);
            };
            EXPECT_NEAR(fluctuation(1) / fluctuation(2), 4, 0.6) << "leapfrog: " << is_leapfrog;
        }
    }
}

TEST(Ensemble, CouplingsAccountForTheEnergyThatTheyExchange) {
    const Sample& sample = small_water();
    const std::vector<std::tuple<Heat, Press, Shape>> cases{
        {Heat::berendsen, Press::berendsen, Shape::isotropic},
        {Heat::stochastic_rescaling, Press::none, {}},
        {Heat::nose_hoover, Press::none, {}},
        {Heat::stochastic_rescaling, Press::stochastic_rescaling, Shape::semi_isotropic},
        {Heat::nose_hoover, Press::parrinello_rahman, Shape::anisotropic},
        {Heat::berendsen, Press::parrinello_rahman, Shape::surface_tension}};
    for (const bool is_leapfrog : {true, false}) {
        for (const auto& [heat, press, shape] : cases) {
            SCOPED_TRACE(testing::PrintToString(std::tuple(is_leapfrog, int(heat), int(press))));
            Protocol protocol = with_thermostat(sample, leapfrog(1000, 0.001), heat, 0.2, 2 * room_temperature);
            protocol.leapfrog = is_leapfrog;
            protocol.thermostat.chain_length = is_leapfrog ? 1 : 3;
            protocol.barostat = make_barostat(press, shape, press == Press::stochastic_rescaling ? 5 : 1, 2);
            protocol.barostat.pressure = one_bar * Tensor{3000, 3000, 4000};
            const std::vector<Frame> frames = record(simulation(), sample, protocol, 10);
            EXPECT_GT(total_energy(frames.back().totals) - total_energy(frames[0].totals), 400);
            EXPECT_NEAR(conserved(frames.back()), conserved(frames[1]), 30);
        }
    }
}

class CanonicalThermostat : public testing::TestWithParam<Heat> {};

INSTANTIATE_TEST_SUITE_P(Ensemble, CanonicalThermostat,
                         testing::Values(Heat::stochastic_rescaling, Heat::nose_hoover, Heat::langevin));

TEST_P(CanonicalThermostat, RigidWaterHasTheKineticEnergyOfItsDegreesOfFreedom) {
    const Sample& sample = small_water();
    const Protocol protocol =
        with_thermostat(sample, leapfrog(15000), GetParam(), GetParam() == Heat::nose_hoover ? 0.2 : 0.05);
    const double half_degrees = GetParam() == Heat::langevin ? 3 * 64 : 3 * 64 - 1.5;
    const Moments energy = moments_of(record(simulation(), sample, protocol, 10), kinetic);
    EXPECT_NEAR(energy.mean / (half_degrees * room_temperature), 1, 0.03);
    EXPECT_NEAR(energy.variance / (half_degrees * square(room_temperature)), 1, 0.3);
}

TEST_P(CanonicalThermostat, TwoTemperaturesDifferByTheBoltzmannFactor) {
    const Sample sample = small_fluid();
    const auto at = [&](double thermal_energy) {
        const Protocol protocol = with_thermostat(sample, leapfrog(40000, fluid_time_step), GetParam(),
                                                  GetParam() == Heat::nose_hoover ? 0.5 : 0.1, thermal_energy);
        return moments_of(record(simulation(), sample, protocol, 10), potential);
    };
    EXPECT_NEAR(slope_between(at(1.8), at(2.2)) / (1 / 1.8 - 1 / 2.2), 1, 0.15);
}

class IsobaricBarostat : public testing::TestWithParam<std::tuple<Press, Shape>> {};

INSTANTIATE_TEST_SUITE_P(Ensemble, IsobaricBarostat,
                         testing::Values(std::tuple(Press::stochastic_rescaling, Shape::isotropic),
                                         std::tuple(Press::stochastic_rescaling, Shape::semi_isotropic),
                                         std::tuple(Press::parrinello_rahman, Shape::isotropic)));

/// As quick as is still accurate. A piston's interval is long enough for it to need its brake.
Barostat barostat_for(const std::tuple<Press, Shape>& choice, double pressure, double compressibility) {
    const auto [kind, shape] = choice;
    // Nothing would hold the shape of a fluid's box if both area and height were free.
    const Tensor free = shape == Shape::isotropic ? Tensor{1, 1, 1} : Tensor{0, 0, 3};
    const bool has_piston = kind == Press::parrinello_rahman;
    return {
        kind, shape, has_piston ? 15 : 3, has_piston ? 1.2 : 0.5, pressure * Tensor{1, 1, 1}, compressibility * free};
}

TEST_P(IsobaricBarostat, IdealGasOfRigidMoleculesCountsMoleculesNotAtoms) {
    constexpr double molecules = 8;
    constexpr double unit_volume = 8;
    constexpr double pressure = room_temperature / unit_volume;
    Sample sample = water({.cells = {2, 2, 2}, .spacing = 2});
    sample.system.force_field.pair_layers.clear();
    Protocol protocol = with_thermostat(sample, leapfrog(200000), Heat::langevin, 0.1);
    protocol.barostat = barostat_for(GetParam(), pressure, 1 / pressure);
    const Moments size = moments_of(record(simulation(), sample, protocol, 50, {}), volume);
    EXPECT_NEAR(size.mean / unit_volume, molecules + 1, 0.8);
    EXPECT_NEAR(size.variance / square(unit_volume), molecules + 1, 4);
}

TEST_P(IsobaricBarostat, TwoPressuresDifferByTheBoltzmannFactor) {
    constexpr double thermal_energy = 2;
    const Sample sample = small_fluid();
    const auto at = [&](double pressure) {
        Protocol protocol =
            with_thermostat(sample, leapfrog(60000, fluid_time_step), Heat::stochastic_rescaling, 0.05, thermal_energy);
        protocol.barostat = barostat_for(GetParam(), pressure, 0.1);
        return moments_of(record(simulation(), sample, protocol, 20, {}), volume);
    };
    EXPECT_NEAR(slope_between(at(3.4), at(4.0)) / (-0.6 / thermal_energy), 1, 0.3);
}

/// For rigid molecules the pressure is also that of their centres of mass, which needs no constraint forces.
TEST(Ensemble, ConstraintVirialGivesTheMolecularPressure) {
    Sample sample = small_water();
    Protocol protocol = leapfrog(0, 0.0002);
    constrain_start(sample.system, protocol, sample.state);
    const Frame frame = record(simulation(), sample, protocol, 1, whole_state).at(0);
    Tensor expected = record(simulation(), sample, {}, 1).at(0).totals.virial;
    const std::vector<double>& masses = sample.system.masses;
    for (std::size_t oxygen = 0; oxygen < masses.size(); oxygen += 3) {
        const double mass = masses[oxygen] + 2 * masses[oxygen + 1];
        std::array<Vec3d, 3> arms;
        Vec3d centre;
        Vec3d momentum;
        for (std::size_t k = 0; k < 3; ++k) {
            arms[k] = frame.state.box.nearest_image(frame.state.positions[oxygen + k] - frame.state.positions[oxygen]);
            centre += masses[oxygen + k] / mass * arms[k];
            momentum += masses[oxygen + k] * frame.state.velocities[oxygen + k] +
                        protocol.time_step / 2 * frame.forces[oxygen + k];
        }
        expected += 1 / mass * outer(momentum, momentum);
        for (std::size_t k = 0; k < 3; ++k) {
            expected += outer(centre - arms[k], frame.forces[oxygen + k]);
        }
    }
    EXPECT_NEAR((frame.totals.twice_kinetic + frame.totals.virial).trace(), expected.trace(), 0.5);
}

TEST(Ensemble, FreeHalfOfAFrozenSystemHasTheTargetTemperature) {
    constexpr GroupMask frozen = 2;
    Sample sample = small_fluid();
    for (std::size_t atom = 0; atom < sample.system.atom_count(); atom += 2) {
        sample.system.groups[atom] |= frozen;
    }
    Protocol protocol = leapfrog(10000, fluid_time_step);
    protocol.frozen = {frozen, frozen, frozen};
    add_thermostat(protocol, sample.system, Heat::stochastic_rescaling, 0.05, 5);
    const std::vector<Frame> frames =
        record(simulation(), sample, protocol, 10, {.positions = true, .velocities = true});
    const Moments twice_kinetic = moments_of(frames, [](const Frame& frame) {
        const std::vector<Vec3d>& velocities = frame.state.velocities;
        return std::accumulate(velocities.begin(), velocities.end(), 0.0,
                               [](double sum, const Vec3d& velocity) { return sum + squared_length(velocity); });
    });
    EXPECT_NEAR(twice_kinetic.mean / (3 * 54 * room_temperature), 1, 0.03);
    for (std::size_t atom = 0; atom < sample.system.atom_count(); atom += 2) {
        ASSERT_LT(squared_length(frames.back().state.positions[atom] - frames[0].state.positions[atom]), 1e-14);
    }
}

TEST(Ensemble, ColdCrystalDoesNotStartToFly) {
    constexpr double thermal_energy = 0.08;
    Sample sample = fcc_crystal({3, 3, 3}, 1.05);
    heat(sample, thermal_energy, 1);
    const Protocol protocol =
        with_thermostat(sample, leapfrog(10000, fluid_time_step), Heat::berendsen, 0.05, thermal_energy);
    const Frame last = record(simulation(), sample, protocol, protocol.steps - 1, whole_state).back();
    const std::vector<Vec3d>& velocities = last.state.velocities;
    EXPECT_LT(squared_length(std::accumulate(velocities.begin(), velocities.end(), Vec3d{})), 1e-6);
    EXPECT_NEAR(2 * kinetic(last) / (3 * 107 * thermal_energy), 1, 0.15);
}

}  // namespace
}  // namespace brisk::test
