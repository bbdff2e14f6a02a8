#pragma once

namespace brisk::gpu {

/// See kernels/list.cl.
struct ListFormat {
    static constexpr unsigned most_lanes = 8;

    unsigned lanes;        ///< Threads that share an atom, each with its own part of the list.
    unsigned bundle_size;  ///< Entries in 128 bits.
};

}  // namespace brisk::gpu
