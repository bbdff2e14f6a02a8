#include "backend/common/every_backend.h"
#include "model/pair_layer_builder.h"
#include "support/molecules.h"

namespace brisk::test {
namespace {

constexpr double bead_diameter = 0.47;
constexpr double time_step = 0.02;
constexpr ListTolerance usual_tolerance{0.005, 0.5 * one_bar, room_temperature};

/// Makes the atoms coarse-grained water beads, at a heat that melts a crystal.
void make_beads(Sample& sample) {
    sample.system.force_field.pair_layers = {
        uniform_layer(LennardJones{}, flatten(LennardJones::prepare(3.5, bead_diameter)), {1.1}, PotentialShift{})};
    sample.system.masses.assign(sample.system.atom_count(), 72);
    sample.state.box.lengths = bead_diameter * sample.state.box.lengths;
    for (Vec3d& position : sample.state.positions) {
        position = bead_diameter * position;
    }
    heat(sample, 2 * room_temperature, 3);
}

Protocol tolerant_run(std::int64_t steps, const ListTolerance& tolerance) {
    Protocol protocol = leapfrog(steps, time_step);
    protocol.list_tolerance = tolerance;
    return protocol;
}

/// For each atom and picosecond, between the first and the last tenth of a run.
double energy_drift(Simulation& simulation, Sample sample) {
    Recorder recorder(10, {.totals = true});
    simulation.run(sample.system, sample.state, tolerant_run(1000, usual_tolerance),
                   std::array<Observer*, 1>{&recorder});
    double change = 0;
    for (std::size_t k = 1; k <= 10; ++k) {
        change += total_energy(recorder.frames[90 + k].totals) - total_energy(recorder.frames[k].totals);
    }
    return change / (10 * 900 * time_step * static_cast<double>(sample.system.atom_count()));
}

TEST_P(EveryBackend, TolerantListsDoNotBiasThePressure) {
    if (!is_mixed() || spares_kernels()) {
        GTEST_SKIP();
    }
    Sample sample = warm_fluid({14, 14, 13});
    make_beads(sample);
    unaudited().run(sample.system, sample.state, leapfrog(50, time_step));
    // With no bound on the drift, the pressure alone sets the skin. A prime interval meets lists of every age.
    Recorder recorder(7, {.totals = true, .positions = true, .velocities = true});
    unaudited().run(sample.system, sample.state, tolerant_run(280, {1e3, 0.5 * one_bar, room_temperature}),
                    std::array<Observer*, 1>{&recorder});

    Evaluator fresh = audited().evaluator(sample.system, recorder.frames[0].state, std::ssize(recorder.frames));
    const double in_bar = 1 / (one_bar * sample.state.box.volume() * static_cast<double>(recorder.frames.size()));
    Tensor error;
    for (Frame& frame : recorder.frames) {
        error += in_bar * frame.totals.virial + -in_bar * fresh.evaluate(frame.state, {.totals = true}).totals.virial;
    }
    EXPECT_LT(abs(error.trace() / 3), 0.5);
    EXPECT_LT(abs(error.zz - (error.xx + error.yy) / 2), 0.2);
}

TEST_P(EveryBackend, TolerantListsKeepTheEnergyOfASlabAndOfCollidingDroplets) {
    if (!is_mixed() || spares_kernels()) {
        GTEST_SKIP();
    }
    Sample slab = warm_fluid({8, 8, 5});
    slab.state.box.lengths.z *= 30;
    make_beads(slab);
    EXPECT_LT(abs(energy_drift(unaudited(), slab)), 1e-3);

    std::vector<Vec3d> positions = droplet({20, 20, 20}, 5.5);
    const std::vector<Vec3d> second = droplet({36, 22, 20}, 5.5);
    positions.insert(positions.end(), second.begin(), second.end());
    Sample droplets = make_sample(cubic_box(100), positions);
    make_beads(droplets);
    for (std::size_t atom = 0; atom < positions.size(); ++atom) {
        droplets.state.velocities[atom].x += atom < second.size() ? 0.2 : -0.2;
    }
    EXPECT_LT(abs(energy_drift(unaudited(), droplets)), 1e-3);
}

}  // namespace
}  // namespace brisk::test
