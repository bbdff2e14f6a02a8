#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <ostream>

#include "support/frames.h"

namespace brisk::test {

inline bool is_thorough() { return std::getenv("BRISK_THOROUGH") != nullptr; }

struct BackendCase {
    const char* name;
    BackendKind kind;
    Precision precision;

    friend std::ostream& operator<<(std::ostream& out, const BackendCase& backend) {
        return out << backend.name << (backend.precision == Precision::mixed ? "_mixed" : "_double");
    }
};

/// Runs a test on every back end, in each precision. A back end with no device is skipped, unless the environment
/// variable BRISK_REQUIRE_BACKENDS names it. OpenCL on a processor takes seconds to compile each kernel, so its
/// double precision is left to EveryPrecision unless BRISK_THOROUGH is set.
class EveryBackend : public testing::TestWithParam<BackendCase> {
protected:
    void SetUp() override;

    /// It audits its pairs at every step. Tests share it, and so its compiled kernels.
    static Simulation& audited();
    /// Takes many steps at a time, as a user's run does.
    static Simulation& unaudited();

    /// Whether to pass over a test that needs many kernels.
    static bool spares_kernels();

    static bool is_mixed() { return GetParam().precision == Precision::mixed; }

    /// Compares every field with the reference.
    static void check_start(const Sample& sample);

    /// Runs with the audit on, and compares the last frame with the reference.
    static RunReport check_run(Sample& sample, const Protocol& protocol);

    /// Compares the frames of a molecular run with the reference.
    static void check_molecular_run(const Sample& sample, const Protocol& protocol);

    /// The message of the Error that a run must end in.
    static std::string failure_of(Sample& sample, const Protocol& protocol);
};

/// The same, with no precision left out.
class EveryPrecision : public EveryBackend {};

}  // namespace brisk::test
