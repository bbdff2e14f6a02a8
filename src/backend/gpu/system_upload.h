#pragma once

#include "backend/gpu/workspace.h"
#include "model/state.h"
#include "model/system.h"

namespace brisk::gpu {

/// Fills the buffers and settings that describe the atoms. Positions and velocities still need `import_atoms`.
void upload_system(Workspace& workspace, const System& system, const State& state, Precision precision);

/// Where a half of the positions or the velocities starts.
inline std::size_t half_offset(const Settings& settings, unsigned half) {
    return sizeof(Vec3d) * settings.stride * half;
}

}  // namespace brisk::gpu
