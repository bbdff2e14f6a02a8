// CUDA's compiler needs no GPU, so each branch of the kernel text can be compiled wherever it is installed.

#include <gtest/gtest.h>

#include "backend/gpu/cuda/cuda_compiler.h"
#include "backend/gpu/kernel_source.h"
#include "backend/gpu/traced/traced_physics.h"
#include "base/error.h"
#include "support/potentials.h"

namespace brisk::gpu {
namespace {

class CudaCompile : public testing::TestWithParam<Precision> {
protected:
    void SetUp() override {
        try {
            cuda_compiler_version();
        } catch (const Error& problem) {
            GTEST_SKIP() << problem.what();
        }
    }

    static void expect_machine_code(const test::Sample& sample, ListFormat format, int architecture) {
        const Space space(sample.state, 1.5 * sample.system.force_field.cutoff());
        const StepPlan plan = plan_step(sample.system, sample.state, test::constant_energy(1));
        const KernelSource source(sample.system, plan, space, GetParam(), format,
                                  trace_physics(sample.system, plan, GetParam(), {}));
        for (const std::string& text : {source.lists(), source.step(Output::forces, 16),
                                        source.step(Output::totals, 16), source.step(Output::atom_values, 16)}) {
            EXPECT_EQ(compile_for_cuda(text, architecture).substr(1, 3), "ELF");
        }
    }
};

TEST_P(CudaCompile, PlainFluid) { expect_machine_code(test::warm_fluid({6, 6, 6}), {1, 6}, 90); }

TEST_P(CudaCompile, EveryPairPotentialInASmallTiltedBox) {
    test::Sample sample = test::bare_mixture({2, 2, 2});
    for (const test::Potential& potential : test::pair_potentials()) {
        potential.add_to(sample.system.force_field);
    }
    expect_machine_code(sample, {8, 4}, 75);
}

TEST_P(CudaCompile, EveryManyBodyPotential) {
    test::Sample sample = test::bare_mixture({4, 4, 4});
    for (const test::Potential& potential : test::many_body_potentials()) {
        potential.add_to(sample.system.force_field);
    }
    expect_machine_code(sample, {2, 4}, 80);
}

INSTANTIATE_TEST_SUITE_P(BothPrecisions, CudaCompile, testing::Values(Precision::mixed, Precision::full));

}  // namespace
}  // namespace brisk::gpu
