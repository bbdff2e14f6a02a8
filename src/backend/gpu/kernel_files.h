#pragma once

#include <string>

namespace brisk::gpu {

/// The text of a file in kernels/, which the build puts into the binary.
std::string kernel_file(const std::string& name);

}  // namespace brisk::gpu
