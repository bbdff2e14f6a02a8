#include "backend/gpu/workspace.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/error.h"

namespace brisk::gpu {
namespace {

template <class T>
Argument bytes_of(const T& value) {
    return std::as_bytes(std::span{&value, 1});
}

}  // namespace

std::vector<std::byte> as_reals(std::span<const double> values, Precision precision) {
    const auto copy = [](Argument bytes) { return std::vector<std::byte>(bytes.begin(), bytes.end()); };
    if (precision == Precision::full) {
        return copy(std::as_bytes(values));
    }
    const std::vector<float> rounded(values.begin(), values.end());
    return copy(std::as_bytes(std::span{rounded}));
}

bool Workspace::reserve(Buffer buffer, std::size_t bytes) {
    const auto index = static_cast<std::size_t>(buffer);
    if (bytes <= sizes_[index]) {
        return false;
    }
    memories_[index].reset();
    sizes_[index] = 0;
    handles_[index] = nullptr;
    memories_[index] = device_->allocate(bytes);
    if (!memories_[index]) {
        throw Error(fmt::format("the GPU is out of memory: this run needs at least {:.2f} GB",
                                static_cast<double>(reserved_bytes() + bytes) / 1e9));
    }
    sizes_[index] = bytes;
    handles_[index] = memories_[index]->handle();
    return true;
}

std::size_t Workspace::reserved_bytes() const { return std::reduce(sizes_.begin(), sizes_.end()); }

Launch Workspace::prepare(void* kernel, std::size_t threads, std::size_t group_size, unsigned slot) const {
    static constexpr std::array<unsigned, 2> slots{0, 1};
    Launch launch{kernel, std::max<std::size_t>((threads + group_size - 1) / group_size, 1), group_size};
    launch.arguments.reserve(buffer_count + 3);
    for (void* const& handle : handles_) {
        launch.arguments.push_back(bytes_of(handle));
    }
    launch.arguments.insert(launch.arguments.end(), {bytes_of(settings), constants, bytes_of(slots.at(slot))});
    return launch;
}

}  // namespace brisk::gpu
