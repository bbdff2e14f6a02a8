#pragma once

#include <string>

#include "backend/gpu/list_format.h"
#include "backend/gpu/space.h"
#include "model/system.h"

namespace brisk::gpu {

/// What the step kernel computes besides forces.
enum class Output { forces, totals, atom_values };

/// Puts the kernel files together for one run.
class KernelSource {
public:
    KernelSource() = default;
    /// `physics` is the text of TracedPhysics.
    KernelSource(const System& system, const Space& space, Precision precision, ListFormat format,
                 const std::string& physics);

    /// Sorting, search and transfer, which know no formula.
    std::string lists() const;
    /// `leg_room` is the most three-body neighbours that an atom may have.
    std::string step(Output output, unsigned leg_room) const;

private:
    std::string common_;
    std::string physics_;
};

}  // namespace brisk::gpu
