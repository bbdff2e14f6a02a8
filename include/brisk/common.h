#pragma once

// What all parts of the library share. Each failure throws a std::runtime_error whose message is for the user.

#include <array>
#include <span>
#include <string>

#define BRISK_API __attribute__((visibility("default")))

namespace brisk {

using Vector = std::array<double, 3>;
using Vectors = std::span<const Vector>;

/// The space that atoms are in. They need not be inside it. The default is open space.
struct Cell {
    std::array<Vector, 3> vectors{};  ///< The edges, in any orientation. One that is not periodic may be zero.
    std::array<bool, 3> periodic{};
};

/// Where and how to compute, in the words of the command line.
struct Options {
    std::string backend = "auto";    ///< Or cuda, opencl, cpu, reference.
    std::string precision = "auto";  ///< Or mixed, double. By default dynamics is mixed and all else double.
    int device = 0;
    int threads = 0;  ///< Zero for OMP_NUM_THREADS, or all cores.
    bool reproducible = false;
};

BRISK_API const char* version();

}  // namespace brisk
