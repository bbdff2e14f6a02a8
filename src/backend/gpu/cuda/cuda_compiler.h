#pragma once

#include <string>

namespace brisk::gpu {

/// NVRTC's version, such as "13.0". Throws Error if NVRTC is not installed.
std::string cuda_compiler_version();

/// Machine code for compute capability `architecture` (90 for 9.0). Needs no GPU.
std::string compile_for_cuda(const std::string& source, int architecture);

}  // namespace brisk::gpu
