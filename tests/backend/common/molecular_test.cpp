#include <gmock/gmock.h>

#include <set>

#include "backend/common/every_backend.h"
#include "physics/bonded/registry.h"
#include "plan/long_range/long_range.h"
#include "plan/site_placement.h"
#include "plan/start_up.h"
#include "support/listed_examples.h"
#include "support/molecular_frames.h"
#include "support/molecules.h"

namespace brisk::test {

namespace {

using testing::AllOf;
using testing::HasSubstr;
using Heat = Thermostat::Kind;
using Press = Barostat::Kind;
using Shape = Barostat::Shape;

constexpr std::int64_t molecular_steps = 26;

StatedEwald stated_ewald(const Sample& sample, double tolerance) {
    const Vec3i size = vec3_cast<int>(9.0 * sample.state.box.lengths);
    return {
        .cutoff = sample.system.force_field.cutoff(), .tolerance = tolerance, .size = size, .shifts_potential = true};
}

Sample with_mesh(Sample sample, SplittingWish wish, bool is_slab = false) {
    add_coulomb_sum(sample.system, sample.state,
                    {.stated = stated_ewald(sample, 1e-5), .is_slab = is_slab, .wish = wish});
    return sample;
}

Sample with_dispersion_mesh(Sample sample) {
    add_dispersion_sum(sample.system, sample.state, {stated_ewald(sample, 1e-3), {2.6e-3, 0, 7.5e-5, 4e-7}});
    return sample;
}

Sample with_energy_groups(Sample sample) {
    sample.system.energy_group_count = 3;
    for (std::size_t atom = 0; atom < sample.system.atom_count(); ++atom) {
        sample.system.energy_groups.push_back(atom / 20 % 3);
    }
    return sample;
}

/// Freezes a block, which cuts through molecules, and holds some other atoms at their height. All are well inside the
/// box, where a barostat does not make them wrap.
void freeze_some(Sample& sample, Protocol& protocol) {
    constexpr GroupMask block = 2;
    constexpr GroupMask level = 4;
    protocol.frozen = {block, block, block | level};
    for (std::size_t atom = 0; atom < sample.system.atom_count(); ++atom) {
        const Vec3d s = sample.state.box.to_fractional(sample.state.positions[atom]);
        if (sample.system.masses[atom] > 0 && std::min({s.x, s.y, s.z}) > 0.15 && std::max({s.x, s.y, s.z}) < 0.85) {
            sample.system.groups[atom] |= s.z < 0.4 ? block : sample.system.masses[atom] > 15 ? level : 0;
        }
    }
    constrain_start(sample.system, protocol, sample.state);
    place_sites(sample.system.virtual_sites, sample.state.box, sample.state.positions, sample.state.images);
}

Protocol velocity_verlet() {
    Protocol protocol = leapfrog(molecular_steps);
    protocol.leapfrog = false;
    return protocol;
}

/// What most users run.
Protocol production(const Sample& sample) {
    Protocol protocol = leapfrog(molecular_steps);
    protocol.momentum_removal = {.interval = 10, .group_count = 1};
    add_thermostat(protocol, sample.system, Heat::stochastic_rescaling, 0.05, 5);
    protocol.barostat = make_barostat(Press::stochastic_rescaling, Shape::isotropic, 2, 5);
    return protocol;
}

Simulation& reference() {
    static Simulation simulation({.backend = BackendKind::reference});
    return simulation;
}

/// Each test's own kernels take OpenCL on a processor long to compile.
#define SKIP_IF_KERNELS_ARE_SPARED() \
    if (spares_kernels()) {          \
        GTEST_SKIP();                \
    }

}  // namespace

/// A frame must follow from its own state to rounding error, and the trajectory must stay near the reference's.
void EveryBackend::check_molecular_run(const Sample& sample, const Protocol& protocol) {
    std::array recorders{Recorder(7, {.totals = true, .positions = true, .velocities = true}),
                         Recorder(11, {.positions = true, .forces = true}), Recorder(13, {.totals = true})};
    State state = sample.state;
    Frame last =
        unaudited()
            .run(sample.system, state, protocol, std::array<Observer*, 3>{&recorders[0], &recorders[1], &recorders[2]})
            .last_frame;
    last.state = state;

    Protocol standstill = protocol;
    standstill.steps = 0;
    for (const Recorder& recorder : std::span(recorders).first(2)) {
        SCOPED_TRACE("from the frame's own state");
        for (const Frame& frame : recorder.frames) {
            Sample own{sample.system, frame.state};
            own.state.velocities.resize(sample.system.atom_count());
            expect_same_frame(sample.system, frame, record(reference(), own, standstill, 1, whole_state).at(0),
                              recorder.fields(), is_mixed() ? 1e-4 : 1e-8);
            ASSERT_FALSE(HasFailure());
        }
    }

    SCOPED_TRACE("along the trajectory");
    const std::vector<Frame> expected = record(reference(), sample, protocol, 1, whole_state);
    const double tolerance = is_mixed() ? 3e-3 : 1e-7;
    for (const Recorder& recorder : recorders) {
        ASSERT_GE(recorder.frames.size(), 2);
        for (const Frame& frame : recorder.frames) {
            expect_same_frame(sample.system, frame, expected.at(frame.state.step - sample.state.step),
                              recorder.fields(), tolerance);
            ASSERT_FALSE(HasFailure());
        }
    }
    expect_same_frame(sample.system, last, expected.back(), whole_state, tolerance);
}

namespace {

TEST(MolecularSamples, UseEveryListedForm) {
    const Sample sample = menagerie({{5, 5, 5}});
    std::set<std::size_t> forms;
    for (const Sample& charged :
         {with_reaction_field(sample), with_dispersion_mesh(with_mesh(sample, SplittingWish::gaussian)),
          chains_with_every_form(1)}) {
        for (const ListedTerms& terms : charged.system.listed_terms) {
            forms.insert(terms.form);
        }
    }
    EXPECT_EQ(forms.size(), std::variant_size_v<ListedForm>);
}

TEST_P(EveryBackend, MolecularFlexible) {
    SKIP_IF_KERNELS_ARE_SPARED();
    check_molecular_run(flexible_molecules({{5, 5, 5}}), velocity_verlet());
}

TEST_P(EveryBackend, MolecularWater) {
    check_molecular_run(with_reaction_field(water({{6, 5, 7}})), leapfrog(molecular_steps));
}

TEST_P(EveryBackend, MolecularProductionRunPastStepTwoToTheThirtyTwo) {
    Sample sample = with_mesh(water({{6, 5, 5}}), SplittingWish::prolate);
    sample.state.step = (std::int64_t{1} << 32) - 9;
    sample.system.force_field.uniform_tail = {-400, -800};
    check_molecular_run(sample, production(sample));
}

TEST_P(EveryBackend, MolecularMenagerie) {
    SKIP_IF_KERNELS_ARE_SPARED();
    check_molecular_run(with_reaction_field(menagerie({{5, 5, 5}})), leapfrog(molecular_steps));
}

TEST_P(EveryBackend, MolecularTiltedBoxWithEnergyGroupsAndPiston) {
    const Sample sample =
        with_mesh(with_energy_groups(menagerie({.cells = {6, 5, 5}, .tilt = {2, -3, 2}})), SplittingWish::gaussian);
    Protocol protocol = leapfrog(molecular_steps);
    protocol.momentum_removal = {.interval = 4, .group_count = 2, .axes = {true, true, false}};
    for (std::size_t atom = 0; atom < sample.system.atom_count(); ++atom) {
        protocol.momentum_removal.group_of_atom.push_back(atom * 3 / sample.system.atom_count());
    }
    add_thermostat(protocol, sample.system, Heat::nose_hoover, 0.3, 2, 2);
    protocol.barostat = make_barostat(Press::parrinello_rahman, Shape::anisotropic, 1, 3);
    protocol.barostat.compressibility.xy = protocol.barostat.compressibility.xz = water_compressibility;
    protocol.barostat.compressibility.yz = water_compressibility / 2;
    check_molecular_run(sample, protocol);
}

TEST_P(EveryBackend, MolecularVelocityVerletWithFrozenAtoms) {
    Sample sample = with_reaction_field(menagerie({{5, 5, 6}}));
    Protocol protocol = velocity_verlet();
    freeze_some(sample, protocol);
    protocol.momentum_removal = {.interval = 7, .group_count = 1};
    add_thermostat(protocol, sample.system, Heat::nose_hoover, 0.3, 1, 3);
    protocol.thermostat.chain_length = 4;
    protocol.thermostat.baths[1].time_constant = -1;
    protocol.barostat = make_barostat(Press::stochastic_rescaling, Shape::semi_isotropic, 4, 4);
    check_molecular_run(sample, protocol);
}

TEST_P(EveryBackend, MolecularLangevinWithAnnealing) {
    Sample sample = with_reaction_field(menagerie({{5, 5, 5}}));
    sample.state.step = (std::int64_t{1} << 31) - 5;
    Protocol protocol = leapfrog(molecular_steps);
    protocol.time_at_step_zero = 1e-4 - protocol.time_step * static_cast<double>(sample.state.step);
    freeze_some(sample, protocol);
    add_thermostat(protocol, sample.system, Heat::langevin, 0.1, 1, 2);
    protocol.thermostat.baths[0].targets = {{0, 1}, {0.011, 4}, {0.031, 2}};
    protocol.thermostat.baths[0].repeats = true;
    protocol.thermostat.baths[1].time_constant = 1;
    protocol.barostat = make_barostat(Press::berendsen, Shape::surface_tension, 4, 1);
    protocol.barostat.pressure.xx = protocol.barostat.pressure.yy = 100;
    check_molecular_run(sample, protocol);
}

TEST_P(EveryBackend, MolecularSlabWithDispersionMesh) {
    Sample sample = water({{5, 5, 3}});
    for (std::size_t atom = 0; atom < sample.system.atom_count(); ++atom) {
        sample.state.positions[atom].z += sample.state.box.lengths.z * std::exchange(sample.state.images[atom].z, 0);
    }
    sample.state.box.lengths.z = 4;
    sample = with_dispersion_mesh(with_mesh(sample, SplittingWish::gaussian, true));
    Protocol protocol = leapfrog(molecular_steps);
    add_thermostat(protocol, sample.system, Heat::berendsen, 0.05, 3);
    check_molecular_run(sample, protocol);
}

TEST_P(EveryBackend, MolecularBoxJustOverTwiceTheCutoff) {
    check_molecular_run(with_reaction_field(water({.cells = {4, 4, 5}, .cutoff = 0.622})), leapfrog(molecular_steps));
}

TEST_P(EveryBackend, MolecularBarostatShrinksTheBoxBelowTwiceTheCutoff) {
    SKIP_IF_KERNELS_ARE_SPARED();
    const Sample sample = with_reaction_field(water({.cells = {4, 4, 4}, .cutoff = 0.66, .spacing = 0.335}));
    Protocol protocol = production(sample);
    protocol.barostat.pressure = 1e5 * protocol.barostat.pressure;
    ASSERT_LT(record(reference(), sample, protocol, molecular_steps).back().state.box.lengths.x, 2 * 0.65);
    check_molecular_run(sample, protocol);
}

TEST_P(EveryBackend, MolecularMeshKeepsItsAccuracyAsTheBoxGrows) {
    SKIP_IF_KERNELS_ARE_SPARED();
    const Sample start = water({{5, 5, 5}});
    Sample sample = with_mesh(start, SplittingWish::prolate);
    Protocol protocol = production(sample);
    protocol.barostat.pressure = -1e6 * protocol.barostat.pressure;
    protocol.steps = 60;
    const Frame last = record(unaudited(), sample, protocol, 5, whole_state).back();
    ASSERT_GT(last.state.box.lengths.x, 1.5 * start.state.box.lengths.x);

    Sample exact{start.system, last.state};
    StatedEwald converged = stated_ewald(exact, 1e-7);
    converged.size = 2 * converged.size;
    converged.order = 8;
    add_coulomb_sum(exact.system, exact.state, {.stated = converged, .wish = SplittingWish::gaussian});
    const Frame expected = record(reference(), exact, leapfrog(0), 1, whole_state).back();
    double squared_error = 0;
    for (std::size_t atom = 0; atom < last.forces.size(); ++atom) {
        squared_error += squared_length(last.forces[atom] - expected.forces[atom]);
    }
    EXPECT_LT(std::sqrt(squared_error / static_cast<double>(last.forces.size())), 0.6);
}

TEST_P(EveryBackend, MolecularDiluteGas) {
    check_molecular_run(with_reaction_field(water({.cells = {5, 4, 3}, .spacing = 4})), leapfrog(molecular_steps));
}

TEST_P(EveryBackend, MolecularElevenMolecules) {
    Sample sample = water({{11, 1, 1}});
    sample.state.box.lengths.y = sample.state.box.lengths.z = 2;
    for (std::size_t atom = 0; atom < sample.system.atom_count(); ++atom) {
        const Vec3i image = std::exchange(sample.state.images[atom], {});
        sample.state.positions[atom] += Lattice{}.spacing * Vec3d{0, 1.0 * image.y, 1.0 * image.z};
    }
    check_molecular_run(with_reaction_field(sample), leapfrog(molecular_steps));
}

TEST_P(EveryBackend, MolecularOneAtomOrNone) {
    SKIP_IF_KERNELS_ARE_SPARED();
    for (const std::size_t count : {0, 1}) {
        const Sample sample = make_sample(cubic_box(9), std::vector<Vec3d>(count, {1, 2, 3}));
        Protocol protocol = leapfrog(molecular_steps);
        add_thermostat(protocol, sample.system, Heat::langevin, 0.1, 1);
        check_molecular_run(sample, protocol);
    }
}

TEST_P(EveryBackend, MolecularLongNetworkOfConstraints) {
    SKIP_IF_KERNELS_ARE_SPARED();
    check_molecular_run(constrained_coil(1100), leapfrog(molecular_steps));
}

TEST_P(EveryBackend, MolecularEmptyProtocolOnlyComputesForces) {
    SKIP_IF_KERNELS_ARE_SPARED();
    const Sample sample = with_mesh(menagerie({{5, 5, 5}}), SplittingWish::prolate);
    expect_same_frame(sample.system, record(unaudited(), sample, {}, 1, whole_state).at(0),
                      record(reference(), sample, {}, 1, whole_state).at(0), whole_state, is_mixed() ? 1e-4 : 1e-9);
}

TEST_P(EveryBackend, MolecularRunKeepsItsPairsAndConstraints) {
    Sample sample = with_reaction_field(water({{6, 5, 7}}));
    EXPECT_GT(audited().run(sample.system, sample.state, leapfrog(40)).audited_pairs, 0);
    EXPECT_LT(constraint_error(sample.system, sample.state), is_mixed() ? 1e-5 : 1e-11);
}

TEST_P(EveryBackend, MolecularTrajectoryDependsOnNeitherOutputNorRestarts) {
    Sample sample = with_mesh(water({{6, 5, 5}}), SplittingWish::prolate);
    Protocol protocol = production(sample);
    const Frame whole = record(unaudited(), sample, protocol, molecular_steps, whole_state).back();
    // Lists that are built at other steps add the forces in another order.
    const double tolerance = GetParam().kind == BackendKind::reference ? 0 : is_mixed() ? 1e-3 : 1e-9;
    expect_same_frame(sample.system, record(unaudited(), sample, protocol, 1, whole_state).back(), whole, whole_state,
                      tolerance);
    for (const std::int64_t part : {10, 1, 2}) {
        protocol.steps = part;
        unaudited().run(sample.system, sample.state, protocol);
    }
    protocol.steps = molecular_steps - sample.state.step;
    expect_same_frame(sample.system, record(unaudited(), sample, protocol, molecular_steps, whole_state).back(), whole,
                      whole_state, tolerance);
}

TEST_P(EveryBackend, MolecularConstraintThatCannotBeMetIsNamed) {
    Sample sample = with_reaction_field(water({{6, 5, 7}}));
    sample.state.step = 100;
    const std::vector<Vec3d>& positions = sample.state.positions;
    const Vec3d normal = cross(positions[130] - positions[129], positions[131] - positions[129]);
    sample.state.velocities[130] = 200 * rsqrt(squared_length(normal)) * normal;
    EXPECT_THAT(failure_of(sample, leapfrog(molecular_steps)),
                AllOf(HasSubstr("step 101:"), HasSubstr("constraints"), HasSubstr("atom 130 ")));
}

}  // namespace

}  // namespace brisk::test
