#pragma once

#include <array>
#include <string>

#include "backend/gpu/list_format.h"
#include "backend/gpu/space.h"
#include "backend/gpu/traced/traced_physics.h"
#include "model/system.h"

namespace brisk::gpu {

/// What the step kernel computes besides forces.
enum class Output { forces, totals, atom_values };

/// The segment that the step kernel runs, or -1.
int fused_segment(const ProgramCode& code);

/// Puts the kernel files together for one run.
class KernelSource {
public:
    KernelSource() = default;
    KernelSource(const System& system, const StepPlan& plan, const Space& space, Precision precision, ListFormat format,
                 const TracedPhysics& physics);

    /// Sorting, search and transfer, which know no formula.
    std::string lists() const;
    /// `leg_room` is the most three-body neighbours that an atom may have.
    std::string step(Output output, unsigned leg_room) const;

private:
    std::string common_;
    std::string physics_;
    /// What follows the forces, for the kernel without output and for the others.
    std::array<std::string, 2> preambles_, updates_;
};

}  // namespace brisk::gpu
