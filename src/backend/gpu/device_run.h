#pragma once

#include <map>

#include "backend/gpu/neighbour_list.h"
#include "backend/gpu/run.h"
#include "backend/gpu/run_kernels.h"
#include "plan/backend.h"

namespace brisk::gpu {

/// One system on a device.
///
/// The host queues rounds of "rebuild if due, then some steps if due" and the device skips what is not due, so a list
/// is rebuilt at exactly the right step without the host being asked. The host looks in only to queue more.
class DeviceRun final : public Run {
public:
    DeviceRun(Workspace& workspace, ProgramCache& programs, const System& system, const State& state,
              const StepPlan& plan, Precision precision);

    std::string method() const override;
    void evaluate(Fields wanted) override;
    void advance(std::int64_t steps, Fields wanted) override;
    Frame snapshot(Fields wanted) override;
    std::vector<ListedPair> listed_pairs() override;
    PairWork pair_work() override { return list_->work(); }
    BackendStatistics statistics() const override;

private:
    /// Makes cells, lists and kernels for the box of this state, and uploads its atoms.
    void lay_out(const State& state);
    Output output_for(Fields wanted) const;
    void begin_batch(unsigned ticks, bool is_step, Output output);
    void finish_batch(Output output);
    void queue_rounds(unsigned ticks);
    Recording& round(unsigned steps);
    Recording& ending(Output output);
    void handle_halt();

    Launch list_launch(const char* name, std::size_t threads, std::size_t group_size = sort_group) const;
    void upload_control();
    void forget_recordings();

    Workspace& workspace_;
    ProgramCache& programs_;
    const System& system_;
    StepPlan plan_;
    Precision precision_;
    Box box_;  ///< At the load.
    std::int64_t step_;
    std::optional<NeighbourList> list_;
    std::optional<RunKernels> kernels_;
    Control control_{};  ///< As last read or written.
    std::map<unsigned, std::unique_ptr<Recording>> rounds_;
    std::map<std::pair<Output, bool>, std::unique_ptr<Recording>> endings_;  ///< For a step, or for forces alone.
    std::unique_ptr<Recording> opening_;
    unsigned rounds_per_look_ = 8;
};

}  // namespace brisk::gpu
