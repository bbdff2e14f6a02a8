#pragma once

#include <cstddef>
#include <deque>
#include <span>
#include <vector>

#include "backend/gpu/device_buffer.h"
#include "backend/gpu/kernels/layout.h"
#include "backend/gpu/program_memory.h"
#include "plan/precision.h"

namespace brisk::gpu {

#define BRISK_BUFFER_NAME(type, name) name,
enum class Buffer { BRISK_BUFFERS(BRISK_BUFFER_NAME) count };
#undef BRISK_BUFFER_NAME

/// A device with the buffers and arguments that every kernel takes.
class Workspace {
public:
    explicit Workspace(Device& device);

    Device& device() const { return device_; }

    /// See DeviceBuffer for these.
    bool reserve(Buffer buffer, std::size_t bytes) { return at(buffer).reserve(bytes); }

    template <class T>
    void write(Buffer buffer, std::span<const T> values, std::size_t byte_offset = 0) {
        at(buffer).write(values, byte_offset);
    }

    template <class T>
    void assign(Buffer buffer, const std::vector<T>& values) {
        at(buffer).assign(values);
    }

    template <class T>
    std::vector<T> read(Buffer buffer, std::size_t count, std::size_t byte_offset = 0) {
        return at(buffer).read<T>(count, byte_offset);
    }

    ProgramMemory program_memory() {
        return {at(Buffer::program_values), at(Buffer::program_sums), at(Buffer::atom_columns),
                at(Buffer::body_columns)};
    }

    /// A launch of at least `threads` threads, with the present buffers and settings. `slot` is 0 or 1.
    Launch prepare(void* kernel, std::size_t threads, std::size_t group_size, unsigned slot = 0) const;

    Settings settings{};
    std::vector<std::byte> constants;  ///< constant_count reals.

private:
    DeviceBuffer& at(Buffer buffer) { return buffers_[static_cast<std::size_t>(buffer)]; }

    Device& device_;
    std::deque<DeviceBuffer> buffers_;
};

}  // namespace brisk::gpu
