#pragma once

#include <optional>

#include "backend/gpu/molecular/module.h"
#include "backend/gpu/traced/program_code.h"
#include "plan/constraint_plan.h"
#include "plan/step_plan.h"

namespace brisk::gpu::molecular {

/// The stages of a step or else its program, constraints included.
class Updater {
public:
    /// The kernels for a plan's stages. A trial of `before` gives the virial, and may spoil the state.
    enum Part { after_and_before, after, before, trial };

    Updater(Commons& commons, const StepPlan& plan, const ConstraintPlan& constraints);

    void append(Launches& launches, Part part, bool with_virial) const { append_atoms(launches, part, with_virial); }
    void append(Launches& launches, Sequence sequence, bool with_virial) const;

    const std::optional<ProgramCode>& program() const { return program_; }

private:
    void add_stages(const StepPlan& plan, bool has_constraints);
    void add_program(const StepPlan& plan);
    void add_segment(std::size_t number, unsigned stores, bool has_virial, std::string_view work,
                     std::string_view flushes = "");
    void add_units(const ConstraintPlan& constraints);
    void add_networks(const ConstraintNetworks& networks, double time_step);
    void append_atoms(Launches& launches, int segment, bool with_virial) const;

    const Commons& commons_;
    Module module_;
    std::optional<ProgramCode> program_;
    std::string segments_;
    std::size_t unit_threads_ = 0;
    std::size_t bundle_count_ = 0;
};

}  // namespace brisk::gpu::molecular
