#include "backend/common/every_backend.h"

#include <cstdlib>
#include <map>

#include "engine/hardware.h"
#include "engine/ranks.h"
#include "mpi/launch.h"

namespace brisk::test {

namespace {

Communicator* launched_ranks = nullptr;

Simulation& shared_simulation(const BackendCase& backend, bool audit) {
    // Never destroyed: a GPU driver may shut down before static objects do.
    static auto& simulations = *new std::map<std::tuple<BackendKind, Precision, bool>, Simulation>;
    const EngineOptions options{.backend = backend.kind,
                                .threads = launched_ranks != nullptr ? 1 : 2,
                                .precision = backend.precision,
                                .ranks = launched_ranks,
                                .audit_pairs = audit};
    return simulations.try_emplace({backend.kind, backend.precision, audit}, options).first->second;
}

std::vector<BackendCase> backend_cases(bool with_opencl_double) {
    std::vector<BackendCase> cases{{"reference", BackendKind::reference, Precision::full},
                                   {"cpu", BackendKind::cpu, Precision::mixed},
                                   {"cpu", BackendKind::cpu, Precision::full},
                                   {"cuda", BackendKind::cuda, Precision::mixed},
                                   {"cuda", BackendKind::cuda, Precision::full},
                                   {"opencl", BackendKind::opencl, Precision::mixed}};
    if (with_opencl_double) {
        cases.push_back({"opencl", BackendKind::opencl, Precision::full});
    }
    return cases;
}

}  // namespace

void EveryBackend::SetUp() {
    const Hardware hardware = find_hardware(GetParam().kind);
    if (hardware.devices.empty()) {
        const char* required = std::getenv("BRISK_REQUIRE_BACKENDS");
        ASSERT_FALSE(required && std::string_view(required).find(GetParam().name) != std::string_view::npos)
            << hardware.why_none;
        GTEST_SKIP() << hardware.why_none;
    }
}

bool EveryBackend::spares_kernels() { return GetParam().kind == BackendKind::opencl && !is_thorough(); }

Simulation& EveryBackend::audited() { return shared_simulation(GetParam(), true); }

Simulation& EveryBackend::unaudited() { return shared_simulation(GetParam(), false); }

void EveryBackend::check_start(const Sample& sample) {
    expect_matches_reference(sample.system, evaluate(audited(), sample), every_field, GetParam().precision);
}

RunReport EveryBackend::check_run(Sample& sample, const Protocol& protocol) {
    RunReport report = audited().run(sample.system, sample.state, protocol);
    report.last_frame.state = sample.state;
    expect_matches_reference(sample.system, report.last_frame, {.totals = true, .velocities = true, .forces = true},
                             GetParam().precision);
    return report;
}

std::string EveryBackend::failure_of(Sample& sample, const Protocol& protocol) {
    try {
        unaudited().run(sample.system, sample.state, protocol);
    } catch (const Error& error) {
        return error.what();
    }
    return "the run did not fail";
}

INSTANTIATE_TEST_SUITE_P(, EveryBackend, testing::ValuesIn(backend_cases(is_thorough())),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, EveryPrecision, testing::ValuesIn(backend_cases(true)), testing::PrintToStringParamName());

}  // namespace brisk::test

/// Under mpirun, the shared simulations spread their work on the CPU over the ranks.
int main(int argc, char** argv) {
    const std::unique_ptr<brisk::Communicator> ranks = brisk::join_launched_ranks();
    brisk::test::launched_ranks = ranks.get();
    const auto run_tests = [&] {
        testing::InitGoogleTest(&argc, argv);
        return RUN_ALL_TESTS();
    };
    return ranks ? brisk::run_on_first_rank(*ranks, run_tests) : run_tests();
}
