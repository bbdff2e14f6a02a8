#pragma once

#include <array>

#include "base/tensor.h"

namespace brisk::lammps {

/// In the order in which computes number them.
inline constexpr std::array tensor_components{&Tensor::xx, &Tensor::yy, &Tensor::zz,
                                              &Tensor::xy, &Tensor::xz, &Tensor::yz};

}  // namespace brisk::lammps
