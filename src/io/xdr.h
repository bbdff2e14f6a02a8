#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace brisk {

/// Takes big-endian values from bytes that outlive it. Reading past their end throws Error.
class XdrReader {
public:
    explicit XdrReader(std::string_view bytes) : rest_(bytes) {}

    std::size_t remaining() const { return rest_.size(); }

    /// Exactly `count` bytes, with no padding.
    std::string_view bytes(std::size_t count) {
        if (count > rest_.size()) {
            fail_short();
        }
        const std::string_view taken(rest_.data(), count);
        rest_.remove_prefix(count);
        return taken;
    }

    /// An unsigned number of 1 to 8 bytes.
    std::uint64_t unsigned_of(std::size_t size) {
        std::uint64_t value = 0;
        for (const unsigned char byte : bytes(size)) {
            value = value << 8 | byte;
        }
        return value;
    }

    std::int32_t int32() { return static_cast<std::int32_t>(unsigned_of(4)); }
    std::int64_t int64() { return static_cast<std::int64_t>(unsigned_of(8)); }
    float float32() { return std::bit_cast<float>(int32()); }
    double float64() { return std::bit_cast<double>(int64()); }
    /// A number of 4 or 8 bytes.
    double real(std::size_t size) { return size == 8 ? float64() : float32(); }

    /// `count` bytes, padded to a multiple of four.
    std::string_view opaque(std::size_t count);
    /// A length, then that many opaque bytes.
    std::string_view string() { return opaque(count(1)); }

    /// Takes a 32-bit count of items, each at least `item_size` bytes long, and refuses one that cannot fit in the
    /// bytes that are left. So it is safe to allocate for.
    std::size_t count(std::size_t item_size) { return fitting(int32(), item_size); }
    /// The same check for a count that was found elsewhere.
    std::size_t fitting(std::int64_t count, std::size_t item_size) const;

private:
    [[noreturn]] static void fail_short();

    std::string_view rest_;
};

/// Appends big-endian values to a buffer.
class XdrWriter {
public:
    const std::string& bytes() const { return bytes_; }
    void clear() { bytes_.clear(); }

    void int32(std::int32_t value) {
        const char big_endian[] = {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
                                   static_cast<char>(value >> 8), static_cast<char>(value)};
        bytes_.append(big_endian, sizeof big_endian);
    }
    void int64(std::int64_t value) {
        int32(static_cast<std::int32_t>(value >> 32));
        int32(static_cast<std::int32_t>(value));
    }
    void float32(float value) { int32(std::bit_cast<std::int32_t>(value)); }
    void float64(double value) { int64(std::bit_cast<std::int64_t>(value)); }
    /// A number of 4 or 8 bytes.
    void real(double value, std::size_t size) { size == 8 ? float64(value) : float32(static_cast<float>(value)); }

    /// Pads to a multiple of four bytes.
    void opaque(std::string_view data);
    void string(std::string_view text);

private:
    std::string bytes_;
};

}  // namespace brisk
