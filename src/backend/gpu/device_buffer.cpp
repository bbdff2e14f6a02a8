#include "backend/gpu/device_buffer.h"

#include <fmt/core.h>

#include <utility>

#include "base/error.h"

namespace brisk::gpu {

std::vector<std::byte> as_reals(std::span<const double> values, Precision precision) {
    const auto copy = [](Argument bytes) { return std::vector<std::byte>(bytes.begin(), bytes.end()); };
    if (precision == Precision::full) {
        return copy(std::as_bytes(values));
    }
    const std::vector<float> rounded(values.begin(), values.end());
    return copy(std::as_bytes(std::span{rounded}));
}

bool DeviceBuffer::reserve(std::size_t bytes) {
    if (bytes <= size_) {
        return false;
    }
    memory_.reset();
    handle_ = nullptr;
    device_.bytes_in_use -= std::exchange(size_, 0);
    memory_ = device_.allocate(bytes);
    if (!memory_) {
        throw Error(fmt::format("the GPU is out of memory: this run needs at least {:.2f} GB",
                                static_cast<double>(device_.bytes_in_use + bytes) / 1e9));
    }
    size_ = bytes;
    device_.bytes_in_use += bytes;
    handle_ = memory_->handle();
    return true;
}

void DeviceBuffer::clear() {
    if (memory_) {
        device_.clear(*memory_, size_);
    }
}

}  // namespace brisk::gpu
