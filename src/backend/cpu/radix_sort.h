#pragma once

#include <cstdint>
#include <vector>

#include "backend/cpu/buffer.h"
#include "backend/cpu/team.h"

namespace brisk::cpu {

/// Sorts on all threads, in linear time. Records with equal keys keep their order.
class RadixSort {
public:
    /// A key above `payload_bits` bits of payload.
    using Record = __uint128_t;
    static constexpr int payload_bits = 32;

    void operator()(Team& team, Buffer<Record>& records, int key_bits);

private:
    void sort_by_digit(Team& team, Buffer<Record>& records, int shift, int digit_bits);

    Buffer<Record> spare_;
    std::vector<Buffer<std::uint32_t>> counts_;  ///< For each domain, how often it has each digit.
};

}  // namespace brisk::cpu
