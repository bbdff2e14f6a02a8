#include "backend/gpu/workspace.h"

#include <array>

namespace brisk::gpu {

Workspace::Workspace(Device& device) : device_(device) {
    while (buffers_.size() < static_cast<std::size_t>(Buffer::count)) {
        buffers_.emplace_back(device);
    }
}

Launch Workspace::prepare(void* kernel, std::size_t threads, std::size_t group_size, unsigned slot) const {
    static constexpr std::array<unsigned, 2> slots{0, 1};
    Launch launch{kernel, groups_for(threads, group_size), group_size};
    launch.arguments.reserve(buffers_.size() + 3);
    for (const DeviceBuffer& buffer : buffers_) {
        launch.arguments.push_back(buffer.argument());
    }
    launch.arguments.insert(launch.arguments.end(), {bytes_of(settings), constants, bytes_of(slots.at(slot))});
    return launch;
}

}  // namespace brisk::gpu
