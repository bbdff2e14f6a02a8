#pragma once

#include <cstddef>

#include "physics/lavamd.h"

namespace brisk::cpu {

/// Finds the results of the box at `own`, given the first particle of each box that acts on it.
using LavaKernel = void(const lavamd::Particle<double>* own, const lavamd::Particle<double>* const* near,
                        std::size_t near_count, lavamd::Result<double>* results);

}  // namespace brisk::cpu
