#pragma once

#include <optional>

#include "engine/backend_pool.h"
#include "model/constant_terms.h"

namespace brisk {

/// Computes energies and forces for one state of a system after another. It serves until its Simulation's next job.
/// It runs the `at_start` of the program, if it has one; otherwise the states must have no coupling variables.
class Evaluator {
public:
    Evaluator(BackendPool& backends, const System& system, const State& first, std::int64_t expected_count,
              std::shared_ptr<const StepProgram> program = nullptr);

    /// A line on back end and precision.
    const std::string& description() const { return choice_.description; }
    Precision precision() const { return choice_.precision; }
    int threads() const { return choice_.threads; }
    /// Only an evaluation that ended well leaves something to build on.
    bool is_sound() const { return is_sound_; }

    /// Virtual sites are placed anew. Throws Error, which names the atom, if a force is not finite.
    Frame evaluate(const State& state, Fields fields);

    /// The same, but gives nothing in that case.
    std::optional<Frame> try_evaluate(const State& state, Fields fields);

private:
    Frame compute(const State& state, Fields fields);

    const System& system_;
    BackendChoice choice_;
    ConstantTerms constant_terms_;
    std::optional<State> loaded_;  ///< Until the first evaluation.
    bool is_sound_ = false;
};

}  // namespace brisk
