#pragma once

#include <array>
#include <vector>

#include "backend/gpu/kernel_source.h"
#include "backend/gpu/neighbour_list.h"
#include "backend/gpu/program_cache.h"

namespace brisk::gpu {

/// The programs made for one system's formulas, with the tables that they read.
class RunKernels {
public:
    /// Starts the compilers, which work in the background until a program is needed.
    RunKernels(Workspace& workspace, ProgramCache& programs, const System& system, const StepPlan& plan,
               const NeighbourList& list, Precision precision);

    Program& list_program() const { return *list_program_.get(); }
    Program& step_program(Output output);

    /// The kernels of one tick.
    void append_tick(std::vector<Launch>& launches, Output output, unsigned slot, bool is_step = true);
    /// Those that lead from a frame to the next tick.
    std::vector<Launch> opening();
    const std::optional<ProgramCode>& program() const { return program_; }

    /// Compiles anew for atoms with this many three-body neighbours, and forgets the tick that found them.
    void make_room_for_legs(unsigned legs);

private:
    void append_sequence(std::vector<Launch>& launches, Sequence sequence, Output output, unsigned slot);
    void request_step_programs();
    void clear_deposits();

    Workspace& workspace_;
    ProgramCache& programs_;
    unsigned lanes_;
    bool has_embedding_;
    bool has_three_body_;
    unsigned leg_room_ = 16;
    std::optional<ProgramCode> program_;
    KernelSource source_;
    ProgramCache::Entry list_program_;
    std::array<ProgramCache::Entry, 3> step_programs_;  ///< By Output.
};

}  // namespace brisk::gpu
