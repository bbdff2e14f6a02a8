#include "engine/evaluator.h"

#include <utility>

#include "engine/complete_frame.h"
#include "engine/fault_message.h"

namespace brisk {

Evaluator::Evaluator(BackendPool& backends, const System& system, const State& first, std::int64_t expected_count,
                     std::shared_ptr<const StepProgram> program)
    : system_(system),
      choice_(backends.load_for_evaluations(system, first, expected_count, std::move(program))),
      constant_terms_(system),
      loaded_(first) {}

Frame Evaluator::evaluate(const State& state, Fields fields) {
    try {
        Frame frame = compute(state, fields);
        require_finite_totals(frame);
        return frame;
    } catch (const AtomFault& fault) {
        throw Error(fault_message(fault, system_, state));
    }
}

std::optional<Frame> Evaluator::try_evaluate(const State& state, Fields fields) {
    try {
        Frame frame = compute(state, fields);
        return has_finite_totals(frame) ? std::optional(std::move(frame)) : std::nullopt;
    } catch (const AtomFault&) {
        return std::nullopt;
    }
}

Frame Evaluator::compute(const State& state, Fields fields) {
    Backend& backend = choice_.backend;
    const bool is_loaded = std::exchange(loaded_, std::nullopt) == state;
    if (!is_loaded && (!std::exchange(is_sound_, false) || !backend.try_reload(state))) {
        StepPlan plan = plan_step(system_, state, choice_.plan.protocol);
        plan.scheme = choice_.plan.scheme;
        backend.load(system_, state, plan, choice_.precision);
    }
    backend.evaluate(fields);
    Frame frame = backend.snapshot(with_prerequisites(fields, system_));
    is_sound_ = true;
    complete_frame(frame, fields, system_, constant_terms_, choice_.plan.protocol.program.get());
    return frame;
}

}  // namespace brisk
