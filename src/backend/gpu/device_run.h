#pragma once

#include <map>

#include "backend/gpu/neighbour_list.h"
#include "backend/gpu/run_kernels.h"
#include "plan/backend.h"

namespace brisk::gpu {

/// One system on a device.
///
/// The host queues rounds of "rebuild if due, then some steps if due" and the device skips what is not due, so a list
/// is rebuilt at exactly the right step without the host being asked. The host looks in only to queue more.
class DeviceRun {
public:
    DeviceRun(Workspace& workspace, ProgramCache& programs, const System& system, const State& state,
              const StepPlan& plan, Precision precision);

    void evaluate(Fields wanted);
    void advance(std::int64_t steps, Fields wanted);
    Frame snapshot(Fields wanted);
    std::vector<ListedPair> listed_pairs();
    BackendStatistics statistics() const;

    unsigned lanes() const { return list_.format().lanes; }

private:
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
    Box box_;
    std::int64_t step_;
    NeighbourList list_;
    RunKernels kernels_;

    Control control_{};  ///< As last read or written.
    std::map<unsigned, std::unique_ptr<Recording>> rounds_;
    std::map<Output, std::unique_ptr<Recording>> endings_;
    unsigned rounds_per_look_ = 8;
};

}  // namespace brisk::gpu
