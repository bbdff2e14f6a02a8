#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "backend/gpu/device.h"
#include "backend/gpu/kernels/layout.h"
#include "plan/precision.h"

namespace brisk::gpu {

#define BRISK_BUFFER_NAME(type, name) name,
enum class Buffer { BRISK_BUFFERS(BRISK_BUFFER_NAME) count };
#undef BRISK_BUFFER_NAME

/// Numbers as the kernels' type `real`.
std::vector<std::byte> as_reals(std::span<const double> values, Precision precision);

constexpr std::size_t real_size(Precision precision) {
    return precision == Precision::mixed ? sizeof(float) : sizeof(double);
}

/// A device with the buffers and arguments that every kernel takes.
class Workspace {
public:
    explicit Workspace(std::unique_ptr<Device> device) : device_(std::move(device)) {}

    Device& device() const { return *device_; }

    /// Makes sure of room. A buffer that has to grow loses its content, which makes recordings invalid, and true
    /// is returned. Throws Error if the device is full.
    bool reserve(Buffer buffer, std::size_t bytes);
    std::size_t reserved_bytes() const;

    template <class T>
    void write(Buffer buffer, std::span<const T> values, std::size_t byte_offset = 0) {
        if (!values.empty()) {
            device_->upload(*memory(buffer), byte_offset, std::as_bytes(values));
        }
    }

    template <class T>
    void assign(Buffer buffer, const std::vector<T>& values) {
        reserve(buffer, values.size() * sizeof(T));
        write(buffer, std::span{values});
    }

    template <class T>
    std::vector<T> read(Buffer buffer, std::size_t count, std::size_t byte_offset = 0) {
        std::vector<T> values(count);
        if (count > 0) {
            device_->download(*memory(buffer), byte_offset, std::as_writable_bytes(std::span{values}));
        }
        return values;
    }

    /// A launch of at least `threads` threads, with the present buffers and settings. `slot` is 0 or 1.
    Launch prepare(void* kernel, std::size_t threads, std::size_t group_size, unsigned slot = 0) const;

    Settings settings{};
    std::vector<std::byte> constants;  ///< constant_count reals.

private:
    static constexpr auto buffer_count = static_cast<std::size_t>(Buffer::count);

    std::unique_ptr<Memory>& memory(Buffer buffer) { return memories_[static_cast<std::size_t>(buffer)]; }

    std::unique_ptr<Device> device_;
    std::array<std::unique_ptr<Memory>, buffer_count> memories_;
    std::array<std::size_t, buffer_count> sizes_{};
    std::array<void*, buffer_count> handles_{};
};

}  // namespace brisk::gpu
