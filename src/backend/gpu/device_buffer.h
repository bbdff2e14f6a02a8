#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "backend/gpu/device.h"
#include "plan/precision.h"

namespace brisk::gpu {

constexpr std::size_t real_size(Precision precision) {
    return precision == Precision::mixed ? sizeof(float) : sizeof(double);
}

/// Numbers as the kernels' type `real`.
std::vector<std::byte> as_reals(std::span<const double> values, Precision precision);

template <class T>
Argument bytes_of(const T& value) {
    return std::as_bytes(std::span{&value, 1});
}

/// Device memory that can grow.
class DeviceBuffer {
public:
    explicit DeviceBuffer(Device& device) : device_(device) {}
    DeviceBuffer(const DeviceBuffer&) = delete;
    DeviceBuffer& operator=(const DeviceBuffer&) = delete;
    ~DeviceBuffer() { device_.bytes_in_use -= size_; }

    /// Makes sure of room. A buffer that has to grow loses its content, which makes recordings invalid, and true is
    /// returned. Throws Error if the device is full.
    bool reserve(std::size_t bytes);
    void clear();
    void reserve_zeros(std::size_t bytes) {
        reserve(bytes);
        clear();
    }

    template <class T>
    void write(std::span<const T> values, std::size_t byte_offset = 0) {
        if (!values.empty()) {
            device_.upload(*memory_, byte_offset, std::as_bytes(values));
        }
    }

    template <class T>
    void assign(const std::vector<T>& values) {
        reserve(values.size() * sizeof(T));
        write(std::span{values});
    }

    template <class T>
    std::vector<T> read(std::size_t count, std::size_t byte_offset = 0) const {
        std::vector<T> values(count);
        if (count > 0) {
            device_.download(*memory_, byte_offset, std::as_writable_bytes(std::span{values}));
        }
        return values;
    }

    /// A null pointer while there is no memory.
    Argument argument() const { return bytes_of(handle_); }

private:
    Device& device_;
    std::unique_ptr<Memory> memory_;
    std::size_t size_ = 0;
    void* handle_ = nullptr;
};

}  // namespace brisk::gpu
