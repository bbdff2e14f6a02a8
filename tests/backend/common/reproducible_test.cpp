#include "backend/common/every_backend.h"
#include "plan/long_range/long_range.h"
#include "support/molecular_frames.h"
#include "support/molecules.h"
#include "support/potentials.h"
#include "support/programs.h"

namespace brisk::test {
namespace {

class Reproducible {
public:
    explicit Reproducible(const BackendCase& backend)
        : simulation_({.backend = backend.kind, .threads = 2, .precision = backend.precision, .reproducible = true}),
          tolerance_(backend.precision == Precision::mixed ? 1e-3 : 1e-8) {}

    /// Two runs give the same bits, and those are right.
    void check_repeats(const Sample& sample, const Protocol& protocol) {
        const Frame first = record(simulation_, sample, protocol, protocol.steps, whole_state).back();
        const Frame second = record(simulation_, sample, protocol, protocol.steps, whole_state).back();
        EXPECT_TRUE(first.state == second.state && first.forces == second.forces);
        EXPECT_EQ(first.totals.potential_energy(), second.totals.potential_energy());
        EXPECT_EQ(first.totals.virial, second.totals.virial);
        Simulation reference({.backend = BackendKind::reference});
        expect_same_frame(sample.system, first, record(reference, sample, protocol, protocol.steps, whole_state).back(),
                          whole_state, tolerance_);
    }

    /// A run that is broken off at odd steps gives the bits of one that is not.
    void check_restarts(const Sample& sample, Protocol protocol) {
        State whole = sample.state, broken = sample.state;
        RunListener listener{.save_checkpoint = [](const State&, const std::optional<RunAnchor>&) {}};
        simulation_.run(sample.system, whole, protocol, {}, listener);
        const std::int64_t last_step = whole.step;
        for (const std::int64_t step : {last_step - 13, last_step - 6, last_step}) {
            protocol.steps = step - broken.step;
            listener.anchor = simulation_.run(sample.system, broken, protocol, {}, listener).anchor;
        }
        EXPECT_TRUE(broken == whole);
    }

private:
    Simulation simulation_;
    double tolerance_;
};

TEST_P(EveryBackend, ReproducibleMoleculesAcrossRestarts) {
    Sample sample = menagerie({{6, 5, 5}});
    add_coulomb_sum(sample.system, sample.state, {.stated = {.cutoff = 0.7, .tolerance = 1e-5, .size = {16, 14, 14}}});
    Protocol protocol = leapfrog(22, 0.001);
    add_thermostat(protocol, sample.system, Thermostat::Kind::stochastic_rescaling, 0.05, 5);
    protocol.barostat = make_barostat(Barostat::Kind::stochastic_rescaling, Barostat::Shape::isotropic, 2, 5);
    Reproducible runs(GetParam());
    runs.check_repeats(sample, protocol);
    runs.check_restarts(sample, protocol);
}

TEST_P(EveryBackend, ReproducibleManyBodyForcesAndProgramSums) {
    if (spares_kernels()) {
        GTEST_SKIP();
    }
    ProgramSample sample = breathing_fluid();
    sample.protocol.steps = 20;
    Reproducible runs(GetParam());
    runs.check_repeats(sample, sample.protocol);
    Sample mixture = bare_mixture({4, 4, 4});
    for (const Potential& potential : many_body_potentials()) {
        potential.add_to(mixture.system.force_field);
    }
    runs.check_repeats(mixture, {.steps = 10, .time_step = 0.001, .integrators = {{}}});
}

}  // namespace
}  // namespace brisk::test
