#include <gmock/gmock.h>

#include <cstdlib>
#include <map>

#include "backend/gpu/gpu_backend.h"
#include "engine/hardware.h"
#include "model/pair_layer_builder.h"
#include "plan/long_range/long_range.h"
#include "support/molecular_frames.h"
#include "support/molecules.h"
#include "support/potentials.h"

namespace brisk::test {

namespace {

using testing::HasSubstr;
using Kind = PairScheme::Kind;
using Lists = PairScheme::Lists;

struct SchemeCase {
    std::string name;
    EngineOptions options;

    friend std::ostream& operator<<(std::ostream& out, const SchemeCase& each) { return out << each.name; }
};

/// OpenCL on a processor takes seconds to compile each kernel, so it gets one case of each loop unless BRISK_THOROUGH
/// is set.
std::vector<SchemeCase> scheme_cases() {
    const std::vector<std::tuple<std::string, PairScheme, bool>> schemes{
        {"atom_half_4", {Kind::atom, Lists::half, 4}, true},
        {"atom_half_1", {Kind::atom, Lists::half, 1}, false},
        {"atom_full_32", {Kind::atom, Lists::full, 32}, false},
        {"atom_half_128", {Kind::atom, Lists::half, 128}, false},
        {"tile", {Kind::tile}, false},
        {"tile_full_96", {Kind::tile, Lists::full, 96}, false},
        {"cluster_half", {Kind::cluster, Lists::half, 32}, false},
        {"cluster_full", {Kind::cluster, Lists::full}, true},
        {"supercluster", {Kind::supercluster}, true},
        {"supercluster_full_96", {Kind::supercluster, Lists::full, 96}, false},
        {"cell", {Kind::cell}, true}};
    std::vector<SchemeCase> cases;
    for (const auto& [name, scheme, is_basic] : schemes) {
        const auto add = [&cases, its_scheme = scheme](const std::string& label, BackendKind kind,
                                                       Precision precision) {
            cases.push_back({label, {.backend = kind, .threads = 2, .precision = precision}});
            cases.back().options.scheme = its_scheme;
        };
        add("cuda_mixed_" + name, BackendKind::cuda, Precision::mixed);
        if (is_basic) {
            add("cuda_double_" + name, BackendKind::cuda, Precision::full);
        }
        if (is_basic || is_thorough()) {
            add("opencl_mixed_" + name, BackendKind::opencl, Precision::mixed);
        }
        if (is_basic && is_thorough()) {
            add("opencl_double_" + name, BackendKind::opencl, Precision::full);
        }
    }
    return cases;
}

class EveryScheme : public testing::TestWithParam<SchemeCase> {
protected:
    void SetUp() override {
        const Hardware hardware = find_hardware(GetParam().options.backend);
        if (hardware.devices.empty()) {
            GTEST_SKIP() << hardware.why_none;
        }
    }

    static bool spares_kernels() { return GetParam().options.backend == BackendKind::opencl && !is_thorough(); }
    static Precision precision() { return GetParam().options.precision.value(); }

    /// Never destroyed: a GPU driver may shut down before static objects do.
    static Simulation& simulation(bool audit) {
        static auto& simulations = *new std::map<std::pair<std::string, bool>, Simulation>;
        EngineOptions options = GetParam().options;
        options.audit_pairs = audit;
        return simulations.try_emplace({GetParam().name, audit}, options).first->second;
    }

    /// Audits the pairs at every step, and compares frames of each kind with the reference at their positions.
    static void check_run(Sample sample, const Protocol& protocol) {
        std::array recorders{Recorder(7, {.totals = true, .positions = true}),
                             Recorder(11, {.positions = true, .forces = true}), Recorder(13, every_field)};
        simulation(true).run(sample.system, sample.state, protocol,
                             std::array<Observer*, 3>{&recorders[0], &recorders[1], &recorders[2]});
        for (const Recorder& recorder : recorders) {
            ASSERT_FALSE(recorder.frames.empty());
            for (const Frame& frame : recorder.frames) {
                expect_matches_reference(sample.system, frame, recorder.fields(), precision());
            }
        }
    }

    /// Follows the reference's trajectory, many steps at a time.
    static void check_molecules(const Sample& sample, const Protocol& protocol, bool audit = false) {
        static Simulation reference({.backend = BackendKind::reference});
        const std::vector<Frame> expected = record(reference, sample, protocol, 13, every_field);
        const std::vector<Frame> frames = record(simulation(audit), sample, protocol, 13, every_field);
        ASSERT_EQ(frames.size(), expected.size());
        const double tolerance = precision() == Precision::mixed ? 3e-3 : 1e-7;
        for (std::size_t k = 0; k < frames.size(); ++k) {
            expect_same_frame(sample.system, frames[k], expected[k], whole_state, tolerance);
            for (std::size_t atom = 0; atom < sample.system.atom_count(); ++atom) {
                ASSERT_NEAR(frames[k].atom_energies[atom], expected[k].atom_energies[atom], 100 * tolerance) << atom;
                const Tensor error = frames[k].atom_virials[atom] + -1.0 * expected[k].atom_virials[atom];
                ASSERT_LT(std::abs(error.trace()) + std::abs(error.xy), 1000 * tolerance) << atom;
            }
        }
    }
};

Sample chains(const Vec3i& cells) {
    Sample sample = warm_fluid(cells);
    link_chains(sample, 8);
    sample.system.force_field.pair_layers[0].special_scale = {0, 0.25, 1};
    return sample;
}

/// Makes molecules whole, and takes some edges of the box away.
Sample opened(Sample sample, std::array<bool, 3> periodic) {
    State& state = sample.state;
    state.box.periodic = periodic;
    for (std::size_t atom = 0; atom < state.positions.size(); ++atom) {
        state.positions[atom] = state.box.unwrapped(state.positions[atom], std::exchange(state.images[atom], {}));
    }
    return sample;
}

#define SKIP_IF_KERNELS_ARE_SPARED() \
    if (spares_kernels()) {          \
        GTEST_SKIP();                \
    }

/// One system with most of what a loop can get wrong: images, tilt, weighted special pairs, and far atoms that fold
/// back onto the others.
TEST_P(EveryScheme, ChainsInATiltedSlabWithStragglers) {
    Sample sample = chains({6, 2, 6});
    tilt(sample, 1.1, -2, 0.7);
    sample.state.box.periodic = {false, true, true};
    for (std::size_t atom = 0; atom < 4; ++atom) {
        sample.state.positions[8 * atom].x += atom < 2 ? 1e4 : 1.3e4;
    }
    check_run(sample, constant_energy(26));
}

TEST_P(EveryScheme, AllPairPotentialsAsLayers) {
    SKIP_IF_KERNELS_ARE_SPARED();
    Sample sample = bare_mixture({5, 5, 5});
    for (const Potential& potential : pair_potentials()) {
        potential.add_to(sample.system.force_field);
    }
    expect_matches_reference(sample.system, evaluate(simulation(true), sample), every_field, precision());
}

TEST_P(EveryScheme, BoxesOfEverySize) {
    SKIP_IF_KERNELS_ARE_SPARED();
    for (const Vec3i& cells : {Vec3i{1, 1, 1}, {2, 2, 2}, {13, 12, 14}}) {
        SCOPED_TRACE(cells.x);
        check_run(chains(cells), constant_energy(13));
    }
}

/// A row of droplets is longer than the period that it is given, so they overlap in the device's coordinates.
TEST_P(EveryScheme, DropletsInVacuum) {
    SKIP_IF_KERNELS_ARE_SPARED();
    std::vector<Vec3d> positions;
    for (int power = 0; power < 6; ++power) {
        const std::vector<Vec3d> more = droplet(Vec3d{0.1, 0.2, 0.3} + 512.0 * power * Vec3d{1, 2, -1}, 2.5);
        positions.insert(positions.end(), more.begin(), more.end());
    }
    for (const bool periodic : {true, false}) {
        Sample sample = make_sample(cubic_box(periodic ? 16384 : 1), positions);
        sample.state.box.periodic = {periodic, periodic, periodic};
        jiggle(sample, 0.1, 1);
        heat(sample, 2, 2);
        check_run(sample, constant_energy(26));
    }
}

TEST_P(EveryScheme, FlatSystem) {
    SKIP_IF_KERNELS_ARE_SPARED();
    std::vector<Vec3d> sites(1600);
    for (int site = 0; site < 1600; ++site) {
        sites[site] = 1.15 * vec3_cast<double>(Vec3i{site % 40, site / 40, 0});
    }
    Sample sample =
        make_sample({.origin = {0, 0, -0.1}, .lengths = {46, 46, 0.2}, .periodic = {true, true, false}}, sites);
    heat(sample, 1, 6);
    for (Vec3d& velocity : sample.state.velocities) {
        velocity.z = 0;
    }
    check_run(sample, constant_energy(40));
}

TEST_P(EveryScheme, ListsGrowInAnImplosion) {
    SKIP_IF_KERNELS_ARE_SPARED();
    Sample sample = warm_fluid({6, 6, 6}, 1, 0.25);
    sample.system.force_field.pair_layers = {
        uniform_layer(LennardJones{}, flatten(LennardJones::prepare(1e-3, 0.3)), {fluid_cutoff}, ShiftedForce{})};
    for (std::size_t atom = 0; atom < sample.system.atom_count(); ++atom) {
        sample.state.velocities[atom] = 0.5 * sample.state.box.lengths - sample.state.positions[atom];
    }
    check_run(sample, constant_energy(34, 0.02));
}

TEST_P(EveryScheme, FewAtoms) {
    SKIP_IF_KERNELS_ARE_SPARED();
    for (const std::size_t count : {0, 1, 33, 65}) {
        SCOPED_TRACE(count);
        Sample sample = make_sample(cubic_box(9), scatter(cubic_box(9), count, 1, count));
        heat(sample, 2, 1);
        check_run(sample, constant_energy(13));
    }
}

TEST_P(EveryScheme, WaterWithAMeshAndABarostat) {
    SKIP_IF_KERNELS_ARE_SPARED();
    Sample sample = water({{7, 6, 6}});
    add_coulomb_sum(sample.system, sample.state,
                    {.stated = {.cutoff = 0.7, .tolerance = 1e-5, .size = {20, 18, 18}, .shifts_potential = true},
                     .wish = SplittingWish::prolate});
    Protocol protocol = leapfrog(26);
    add_thermostat(protocol, sample.system, Thermostat::Kind::berendsen, 0.05, 5);
    protocol.barostat = make_barostat(Barostat::Kind::berendsen, Barostat::Shape::isotropic, 2, 5);
    check_molecules(sample, protocol, true);
    protocol.list_tolerance = {.energy_drift = 1e-6, .pressure = 1e-3 * one_bar, .thermal_energy = room_temperature};
    if (precision() == Precision::mixed) {  // Its tolerance hides the few pairs that may be missed.
        check_molecules(sample, protocol);
    }
}

TEST_P(EveryScheme, MenagerieWithEnergyGroupsInAnOpenBox) {
    SKIP_IF_KERNELS_ARE_SPARED();
    Sample sample = with_reaction_field(opened(menagerie({{5, 5, 5}}), {false, true, false}));
    sample.system.energy_group_count = 3;
    for (std::size_t atom = 0; atom < sample.system.atom_count(); ++atom) {
        sample.system.energy_groups.push_back(atom / 20 % 3);
    }
    check_molecules(sample, leapfrog(26));
}

TEST_P(EveryScheme, ReportsItsWork) {
    SKIP_IF_KERNELS_ARE_SPARED();
    const Sample sample = warm_fluid({6, 6, 6});
    StepPlan plan = plan_step(sample.system, sample.state, constant_energy(1));
    plan.scheme = GetParam().options.scheme;
    const auto backend =
        make_gpu_backend(GetParam().options.backend == BackendKind::cuda ? GpuApi::cuda : GpuApi::opencl, 0);
    backend->load(sample.system, sample.state, plan, precision());
    backend->evaluate({});
    const double pairs = static_cast<double>(backend->listed_pairs().size()) / 2;
    const PairWork work = backend->pair_work();
    EXPECT_NEAR(pairs / static_cast<double>(sample.system.atom_count()), 27, 1.5);
    EXPECT_GE(work.pairs_computed, (plan.scheme.lists == Lists::full ? 2 : 1) * pairs);
    EXPECT_LT(work.pairs_computed, 40 * pairs);
    EXPECT_EQ(work.list_bytes == 0, plan.scheme.kind == Kind::cell);
}

INSTANTIATE_TEST_SUITE_P(, EveryScheme, testing::ValuesIn(scheme_cases()), testing::PrintToStringParamName());

TEST(SchemeChoice, OnlyALongRunHasATrial) {
    if (find_hardware(BackendKind::cuda).devices.empty()) {
        GTEST_SKIP() << "a trial takes OpenCL on a processor too long";
    }
    const auto backend = make_gpu_backend(GpuApi::cuda, 0);
    for (const std::int64_t steps : {1'000, 1'000'000'000}) {
        for (const auto& [sample, protocol] : {std::pair{with_reaction_field(water({{6, 5, 7}})), leapfrog(steps)},
                                               {warm_fluid({6, 6, 6}), constant_energy(steps)}}) {
            backend->load(sample.system, sample.state, plan_step(sample.system, sample.state, protocol),
                          Precision::mixed);
            EXPECT_EQ(backend->description().find("trial") != std::string::npos, steps > 1000)
                << backend->description();
            backend->evaluate({.forces = true});
            expect_matches_reference(sample.system, backend->snapshot({.positions = true, .forces = true}),
                                     {.forces = true}, Precision::mixed);
        }
    }
}

TEST(SchemeChoice, ImpossibleShapesAreRefused) {
    if (find_hardware(BackendKind::opencl).devices.empty()) {
        GTEST_SKIP();
    }
    const Sample sample = warm_fluid({3, 3, 3});
    StepPlan plan = plan_step(sample.system, sample.state, constant_energy(1));
    const auto backend = make_gpu_backend(GpuApi::opencl, 0);
    for (const PairScheme& scheme :
         {PairScheme{Kind::atom, Lists::full, 3}, {Kind::tile, Lists::half, 8}, {Kind::cell, Lists::full, 64}}) {
        plan.scheme = scheme;
        EXPECT_THAT([&] { backend->load(sample.system, sample.state, plan, Precision::mixed); },
                    testing::ThrowsMessage<BackendLimit>(HasSubstr("threads")));
    }
}

}  // namespace

}  // namespace brisk::test
