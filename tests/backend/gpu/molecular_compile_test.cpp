// The kernels of molecular runs, through CUDA's compiler, which needs no GPU.

#include <gtest/gtest.h>

#include "backend/gpu/cuda/cuda_compiler.h"
#include "backend/gpu/molecular/pipeline.h"
#include "base/error.h"
#include "plan/long_range/long_range.h"
#include "support/molecules.h"

namespace brisk::gpu::molecular {
namespace {

class NoMemory final : public Memory {
public:
    void* handle() const override { return nullptr; }
};

class MachineCode final : public Program {
public:
    explicit MachineCode(std::string binary) : binary_(std::move(binary)) {}

    void* kernel(const std::string& name) override {
        EXPECT_NE(binary_.find(".text." + name + '\0'), std::string::npos) << name;
        return nullptr;
    }

private:
    std::string binary_;
};

/// Compiles, and does nothing else.
class CompilingDevice final : public Device {
public:
    explicit CompilingDevice(int architecture) : architecture_(architecture) {}

    std::string name() const override { return "compiler"; }
    std::size_t resident_threads() const override { return 1 << 18; }
    std::unique_ptr<Memory> allocate(std::size_t /*bytes*/) override { return std::make_unique<NoMemory>(); }
    void upload(Memory& /*to*/, std::size_t /*offset*/, std::span<const std::byte> /*from*/) override {}
    void clear(Memory& /*memory*/, std::size_t /*bytes*/) override {}
    void download(const Memory& /*from*/, std::size_t /*offset*/, std::span<std::byte> /*to*/) override {}
    std::unique_ptr<Program> compile(const std::string& source) override {
        return std::make_unique<MachineCode>(compile_for_cuda(source, architecture_));
    }
    void launch(const Launch& /*launch*/) override {}
    std::unique_ptr<Recording> record(std::span<const Launch> /*launches*/) override { return nullptr; }

private:
    int architecture_;
};

void expect_every_kernel(const test::Sample& sample, const Protocol& protocol, Precision precision, int architecture,
                         PairScheme scheme = {}) {
    try {
        cuda_compiler_version();
    } catch (const Error& problem) {
        GTEST_SKIP() << problem.what();
    }
    CompilingDevice device(architecture);
    ProgramCache programs(device);
    StepPlan plan = plan_step(sample.system, sample.state, protocol);
    plan.scheme = scheme;
    const Pipeline pipeline(device, programs, sample.system, sample.state, plan, precision);
    Launches launches;
    pipeline.append_step(launches, {});
    pipeline.append_step(launches, {.searches = true,
                                    .prunes = true,
                                    .keeps_state = true,
                                    .has_totals = true,
                                    .has_atom_values = true,
                                    .due = due_thermostat | due_barostat});
    EXPECT_GT(launches.size(), 15U);
}

test::Sample charged_menagerie(const test::Lattice& lattice, const Vec3i& mesh_size) {
    test::Sample sample = test::menagerie(lattice);
    add_coulomb_sum(sample.system, sample.state,
                    {.stated = {lattice.cutoff, 1e-5, mesh_size}, .wish = SplittingWish::gaussian});
    sample.system.meshes.front().slab_gap = 0.5;
    return sample;
}

TEST(MolecularCompile, MixedPrecisionWithFrictionInATiltedBox) {
    const test::Sample sample = charged_menagerie({.cells = {5, 5, 5}, .tilt = {1, 0, -1}}, {16, 18, 20});
    Protocol protocol = test::leapfrog(1);
    test::add_thermostat(protocol, sample.system, Thermostat::Kind::langevin, 1, 1);
    protocol.barostat = test::make_barostat(Barostat::Kind::stochastic_rescaling, Barostat::Shape::isotropic, 1, 1);
    expect_every_kernel(sample, protocol, Precision::mixed, 90);
}

TEST(MolecularCompile, DoublePrecisionWithVelocityVerlet) {
    const test::Sample sample = charged_menagerie({.cells = {5, 5, 5}}, {14, 60, 63});
    Protocol protocol = test::leapfrog(1);
    protocol.leapfrog = false;
    test::add_thermostat(protocol, sample.system, Thermostat::Kind::nose_hoover, 1, 1, 2);
    protocol.barostat = test::make_barostat(Barostat::Kind::parrinello_rahman, Barostat::Shape::anisotropic, 1, 1);
    expect_every_kernel(sample, protocol, Precision::full, 75);
}

TEST(MolecularCompile, EverySchemeInAnOpenBoxWithSpecialPairs) {
    test::Sample sample = test::warm_fluid({3, 3, 3});
    test::link_chains(sample, 4);
    sample.system.force_field.pair_layers[0].special_scale = {0, 0, 0.5};
    sample.state.box.periodic[1] = false;
    using Kind = PairScheme::Kind;
    for (const Kind kind : {Kind::atom, Kind::cluster, Kind::supercluster, Kind::cell}) {
        expect_every_kernel(sample, test::constant_energy(1), Precision::mixed, 90, {kind});
    }
}

}  // namespace
}  // namespace brisk::gpu::molecular
