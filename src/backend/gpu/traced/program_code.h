#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "backend/gpu/kernels/program_layout.h"
#include "plan/program/program_plan.h"
#include "trace/traced.h"

namespace brisk::gpu {

/// What runs from one force computation to the next, or to and from a frame.
enum class Sequence {
    start,    ///< From the first forces to a frame.
    closing,  ///< From later forces to a frame.
    opening,  ///< From a frame to the next forces.
    between,  ///< Closing and opening in one, without reports and without the rare passes.
};

/// Consecutive work of one scope, which is one kernel.
struct Segment {
    Pass::Scope scope = Pass::Scope::atoms;
    /// MOVE(pass), and over atoms also HOLD_BY_FORCES(velocity time, squared time) and HOLD_VELOCITIES.
    std::string work;
    std::string flushes;  ///< FLUSH(global) for each that it sums.
    std::string closes;   ///< A condition on `index` and `step`: the sums of its scope that are complete.
    unsigned stores = 0;  ///< A sum of Stores.
    bool writes_box = false;
    bool has_holds = false;
    /// Whether it first takes in what the force kernels and constraints have added to virial and energy.
    enum Fold { no_fold, first_fold, later_fold } fold = no_fold;
};

/// A StepProgram as kernel text. A sequence that leads to forces ends with a segment
/// over atoms.
class ProgramCode {
public:
    /// Gives the statements that a body traces in double precision.
    using Tracer = std::function<std::string(const std::function<void(Trace&)>&)>;

    /// A pass with at least this interval costs nothing at other steps.
    static constexpr std::int64_t rare_interval = 16;

    ProgramCode(const StepProgram& program, const ProgramPlan& plan, const Tracer& tracer);

    /// Whether `between` can follow the forces of this step.
    bool is_plain(std::int64_t step) const { return next_rare(step) != step; }
    /// The first step from this one on that is not plain.
    std::int64_t next_rare(std::int64_t step) const;

    const std::vector<int>& segments_of(Sequence sequence) const { return sequences_[static_cast<int>(sequence)]; }

    /// The kernels `run_segment_N` for those segments of some sequences that are not over atoms.
    std::string wide_kernels(std::initializer_list<Sequence> sequences) const;

    std::vector<Segment> segments;
    bool reads_totals = false;
    bool reads_totals_between = false;
    /// The passes, as the functions of kernels/passes.cl.
    std::string text;

private:
    class Writer;

    std::array<std::vector<int>, 4> sequences_;
    std::vector<std::pair<std::int64_t, int>> rare_passes_;  ///< Interval, and how far their step is ahead.
};

}  // namespace brisk::gpu
