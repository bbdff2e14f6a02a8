#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.h"

namespace brisk {

/// Packs fields of up to 32 bits, each with its highest bit first.
class BitWriter {
public:
    explicit BitWriter(std::size_t expected_bytes) { bytes_.reserve(expected_bytes); }

    /// `value` must fit in `width` bits.
    void put(std::uint32_t value, int width) {
        pending_ = pending_ << width | value;
        pending_bits_ += width;
        if (pending_bits_ >= 32) {
            pending_bits_ -= 32;
            const std::uint64_t word = pending_ >> pending_bits_;
            const char big_endian[] = {static_cast<char>(word >> 24), static_cast<char>(word >> 16),
                                       static_cast<char>(word >> 8), static_cast<char>(word)};
            bytes_.append(big_endian, sizeof big_endian);
        }
    }

    /// Fills the last byte with zeros.
    std::string finish() && {
        const std::size_t size = bytes_.size() + (pending_bits_ + 7) / 8;
        put(0, 32 - pending_bits_);
        bytes_.resize(size);
        return std::move(bytes_);
    }

private:
    std::string bytes_;
    std::uint64_t pending_ = 0;
    int pending_bits_ = 0;
};

class BitReader {
public:
    explicit BitReader(std::string_view bytes) : rest_(bytes) {}

    std::uint32_t take(int width) {
        for (; pending_bits_ < width; pending_bits_ += 8) {
            if (rest_.empty()) {
                throw Error("its packed data end too early");
            }
            pending_ = pending_ << 8 | static_cast<unsigned char>(rest_.front());
            rest_.remove_prefix(1);
        }
        pending_bits_ -= width;
        return static_cast<std::uint32_t>(pending_ >> pending_bits_ & ((std::uint64_t{1} << width) - 1));
    }

private:
    std::string_view rest_;
    std::uint64_t pending_ = 0;
    int pending_bits_ = 0;
};

}  // namespace brisk
