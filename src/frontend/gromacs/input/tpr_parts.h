#pragma once

#include <optional>
#include <vector>

#include "frontend/gromacs/input/run_input.h"
#include "frontend/gromacs/input/tpr_stream.h"

namespace brisk::gromacs {

/// The anchors' offsets hold the stored reference positions, whose meaning a later part of the file gives.
void read_tpr_topology(TprStream& stream, Topology& topology, Groups& groups);

struct TprSettings {
    Parameters parameters;
    ReferenceScaling refcoord_scaling = ReferenceScaling::no;
    std::vector<Vec3d> restraint_centres;  ///< Scaled by the box: one for all atoms, or one for each of comm-grps.
};

/// Nothing if an unsupported feature stands in the way of the rest.
std::optional<TprSettings> read_tpr_settings(TprStream& stream);

}  // namespace brisk::gromacs
