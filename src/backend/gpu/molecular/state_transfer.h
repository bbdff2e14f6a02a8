#pragma once

#include "backend/gpu/molecular/module.h"
#include "model/frame.h"
#include "model/step_program.h"
#include "plan/constraint_plan.h"

namespace brisk::gpu::molecular {

/// Takes a State to the device, and frames back.
class StateTransfer {
public:
    StateTransfer(Commons& commons, const System& system, const ConstraintPlan& constraints);

    /// Also starts the control block afresh. `variables` are those of the couplings, if there is no program.
    void upload(const State& state, const std::vector<double>& variables, const StepProgram* program);

    /// Sets the present state and forces aside, for what follows.
    void append_keeping(Launches& launches) const;
    /// Takes back the positions and velocities that were set aside.
    Launch restoring() const;
    /// Comes before forces that are to give per-atom values.
    Launch clearing_atom_values() const;
    Launch clock_stopping() const { return module_.launch("stop_clock", 1, 1); }

    static Box kept_box(const Control& control);
    /// Adds the wanted vectors to a frame that has its box.
    void download(Frame& frame, Fields wanted) const;

private:
    Commons& commons_;
    const System& system_;
    const ConstraintPlan& constraints_;
    Module module_;
    DeviceBuffer& positions_ = module_.own("double", "kept_positions");
    DeviceBuffer& velocities_ = module_.own("double", "kept_velocities");
    DeviceBuffer& forces_ = module_.own("double", "kept_forces");
    DeviceBuffer& columns_ = module_.own("double", "kept_columns");
    std::vector<Vec3i> images_;  ///< Those that go with the device's positions.
};

}  // namespace brisk::gpu::molecular
