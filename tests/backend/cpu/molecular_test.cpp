#include <gmock/gmock.h>
#include <omp.h>

#include "backend/cpu/cpu_backend.h"
#include "backend/cpu/molecular/pair_parts.h"
#include "backend/reference/reference_backend.h"
#include "engine/pair_audit.h"
#include "plan/long_range/long_range.h"
#include "support/molecular_frames.h"
#include "support/molecules.h"
#include "support/potentials.h"

namespace brisk::test {
namespace {

constexpr Fields forces_only{.positions = true, .forces = true};

/// Enough atoms for three threads, with every kind of term, site and constraint, a mesh and energy groups.
const Sample& large_menagerie() {
    static const Sample sample = [] {
        Sample made = menagerie({.cells = {7, 6, 7}, .tilt = {1, -1, 1}});
        made.system.energy_group_count = 2;
        for (std::size_t atom = 0; atom < made.system.atom_count(); ++atom) {
            made.system.energy_groups.push_back(atom / 20 % 2);
        }
        const StatedEwald stated{.cutoff = 0.7, .tolerance = 1e-5, .size = {20, 18, 20}, .shifts_potential = true};
        add_coulomb_sum(made.system, made.state, {.stated = stated, .wish = SplittingWish::prolate});
        return made;
    }();
    return sample;
}

Protocol coupled(const Sample& sample, bool is_leapfrog = true) {
    Protocol protocol = leapfrog(0);
    protocol.leapfrog = is_leapfrog;
    protocol.momentum_removal = {.interval = 4, .group_count = 1};
    add_thermostat(protocol, sample.system, Thermostat::Kind::stochastic_rescaling, 0.05, 2, 2);
    protocol.barostat = make_barostat(Barostat::Kind::stochastic_rescaling, Barostat::Shape::isotropic, 2, 3);
    return protocol;
}

/// Takes a good two percent off the volume at each step.
Protocol squeezing() {
    Protocol protocol = leapfrog(0, 0.001);
    protocol.barostat = make_barostat(Barostat::Kind::berendsen, Barostat::Shape::isotropic, 0.1, 1);
    protocol.barostat.pressure = 5e4 * protocol.barostat.pressure;
    return protocol;
}

void start(Backend& backend, const Sample& sample, const Protocol& protocol, Precision precision,
           const PairScheme& scheme = {}) {
    StepPlan plan = plan_step(sample.system, sample.state, protocol);
    plan.scheme = scheme;
    backend.load(sample.system, sample.state, plan, precision);
    backend.evaluate({});
}

Frame advance(Backend& backend, std::int64_t steps, Fields fields = whole_state) {
    backend.advance(steps, fields);
    return backend.snapshot(fields);
}

Frame run(const std::unique_ptr<Backend>& backend, const Sample& sample, const Protocol& protocol, Precision precision,
          std::int64_t steps, const PairScheme& scheme = {}) {
    start(*backend, sample, protocol, precision, scheme);
    return advance(*backend, steps);
}

Frame reference_at(const System& system, State state, Fields fields) {
    state.velocities.resize(system.atom_count());
    const std::unique_ptr<Backend> reference = make_reference_backend();
    reference->load(system, state, plan_step(system, state, {}), Precision::full);
    reference->evaluate(fields);
    return reference->snapshot(fields);
}

TEST(MolecularSteps, AnyThreadsInstructionSetAndSchemeFollowTheReference) {
    constexpr std::int64_t steps = 7;
    const Sample& sample = large_menagerie();
    for (const bool is_leapfrog : {true, false}) {
        const Protocol protocol = coupled(sample, is_leapfrog);
        const Frame expected = run(make_reference_backend(), sample, protocol, Precision::full, steps);
        const auto check = [&](int threads, int set, const PairScheme& scheme) {
            for (const Precision precision : {Precision::mixed, Precision::full}) {
                const std::unique_ptr<Backend> backend = make_cpu_backend(threads, set);
                const Frame frame = run(backend, sample, protocol, precision, steps, scheme);
                SCOPED_TRACE(backend->description());
                expect_same_frame(sample.system, frame, expected, whole_state,
                                  precision == Precision::mixed ? 1e-3 : 1e-7);
            }
        };
        for (int set = 0; set < std::ssize(cpu_instruction_sets()); ++set) {
            check(3, set, {});
        }
        check(2, 0, {PairScheme::Kind::atom, PairScheme::Lists::half});
        check(1, 0, {PairScheme::Kind::atom, PairScheme::Lists::full});
        check(2, 0, {PairScheme::Kind::cluster, PairScheme::Lists::full});
    }
}

TEST(MolecularSteps, RepeatBitForBit) {
    const Sample& sample = large_menagerie();
    const Frame first = run(make_cpu_backend(3), sample, coupled(sample), Precision::mixed, 30);

    // With no parallel regions allowed, one thread does the work of all domains.
    const int levels = omp_get_max_active_levels();
    omp_set_max_active_levels(0);
    const Frame second = run(make_cpu_backend(3), sample, coupled(sample), Precision::mixed, 30);
    omp_set_max_active_levels(levels);

    EXPECT_TRUE(first.state.positions == second.state.positions);
    EXPECT_TRUE(first.state.velocities == second.state.velocities);
    EXPECT_EQ(first.totals.potential_energy(), second.totals.potential_energy());
}

TEST(MolecularSteps, ManyBodyLayersOpenFacesAndSharesOfAtoms) {
    Sample sample = bare_mixture({6, 6, 5});
    for (const Potential& potential : many_body_potentials()) {
        potential.add_to(sample.system.force_field);
    }
    pair_potentials().back().add_to(sample.system.force_field);
    sample.state.box.periodic[1] = false;
    Protocol protocol = constant_energy(0, 0.001);
    protocol.momentum_removal = {.group_count = 1};
    const std::unique_ptr<Backend> backend = make_cpu_backend(2);
    start(*backend, sample, protocol, Precision::full);
    expect_matches_reference(sample.system, advance(*backend, 5, every_field), every_field, Precision::full);
}

TEST(MolecularSteps, AtomsShareTheEnergiesAndVirialsOfListedTerms) {
    const Sample sample = with_reaction_field(menagerie({{6, 5, 6}}));
    const std::unique_ptr<Backend> backend = make_cpu_backend(2);
    start(*backend, sample, leapfrog(0), Precision::full);
    const Frame frame = advance(*backend, 1, every_field);
    const Frame expected = reference_at(sample.system, frame.state, every_field);
    for (std::size_t atom = 0; atom < sample.system.atom_count(); ++atom) {
        ASSERT_NEAR(frame.atom_energies[atom], expected.atom_energies[atom], 1e-8) << atom;
        ASSERT_NEAR(frame.atom_virials[atom].xx, expected.atom_virials[atom].xx, 1e-7) << atom;
        ASSERT_NEAR(frame.atom_virials[atom].yz, expected.atom_virials[atom].yz, 1e-7) << atom;
    }
}

TEST(MolecularLists, MissNoPairWhileTheBoxShrinksFast) {
    const Sample sample = with_reaction_field(water({.cells = {6, 6, 6}, .spacing = 0.4, .tilt = {2, 0, -1}}));
    const std::unique_ptr<Backend> backend = make_cpu_backend(2);
    start(*backend, sample, squeezing(), Precision::mixed);
    Frame frame;
    for (int step = 0; step < 20; ++step) {
        frame = advance(*backend, 1, forces_only);
        ASSERT_GT(audit_pairs(sample.system, frame.state, backend->listed_pairs()), 0);
    }
    EXPECT_LT(frame.state.box.volume(), 0.75 * sample.state.box.volume());
}

TEST(MolecularLists, WithAToleranceLiveLongerAndMissLittle) {
    const Sample sample = with_reaction_field(water({{7, 7, 7}}));
    const auto count_searches = [&](Protocol protocol, bool is_tolerant, int steps) {
        if (is_tolerant) {
            protocol.list_tolerance = {.energy_drift = 0.005, .thermal_energy = room_temperature};
        }
        const std::unique_ptr<Backend> backend = make_cpu_backend(2);
        start(*backend, sample, protocol, Precision::mixed);
        const Frame frame = advance(*backend, steps, forces_only);
        EXPECT_LT(relative_error(frame.forces, reference_at(sample.system, frame.state, forces_only).forces), 1e-3);
        return backend->statistics().list_builds;
    };
    EXPECT_LT(count_searches(leapfrog(0), true, 199), count_searches(leapfrog(0), false, 199));
    EXPECT_GT(count_searches(squeezing(), true, 7), 0);
}

TEST(MolecularLists, OutliveAReloadThatMovesLittle) {
    const Sample sample = with_reaction_field(menagerie({{6, 5, 6}}));
    const std::unique_ptr<Backend> backend = make_cpu_backend(2);
    backend->load(sample.system, sample.state, plan_step(sample.system, sample.state, {}), Precision::full);
    State state = sample.state;
    const auto count_searches = [&](const Vec3d& shift, double stretch) {
        for (std::size_t atom = 0; atom < state.positions.size(); ++atom) {
            state.positions[atom] = stretch * state.positions[atom] + shift;
            state.box.wrap(state.positions[atom], state.images[atom]);
        }
        state.box.lengths = stretch * state.box.lengths;
        EXPECT_TRUE(backend->try_reload(state));
        backend->evaluate(whole_state);
        expect_same_frame(sample.system, backend->snapshot(whole_state),
                          reference_at(sample.system, state, whole_state), whole_state, 1e-8);
        return backend->statistics().list_builds;
    };
    EXPECT_EQ(count_searches({}, 1), 0);
    EXPECT_EQ(count_searches({0.01, -0.02, 0.01}, 1), 0);
    EXPECT_EQ(count_searches({1024, 0, 0}, 1), 1);
    state.images.assign(state.images.size(), {});
    EXPECT_EQ(count_searches({}, 1), 1);
}

TEST(PairParts, WaterHasOneForChargesAndOneForOxygens) {
    const Sample sample = with_reaction_field(water({{3, 3, 3}}));
    const std::vector<cpu::PairPart> parts = cpu::split_pair_work(sample.system, cpu::Team(1));
    ASSERT_EQ(parts.size(), 2);
    EXPECT_EQ(parts[0].atoms.size(), 81);
    EXPECT_EQ(parts[1].atoms.size(), 27);
    EXPECT_EQ(parts[1].system.force_field.type_count, 1);
    EXPECT_TRUE(parts[1].system.special_pairs.empty());
}

}  // namespace
}  // namespace brisk::test
