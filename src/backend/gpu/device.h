#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace brisk::gpu {

/// A block of device memory.
class Memory {
public:
    virtual ~Memory() = default;
    /// What a kernel takes for it: a device address or an OpenCL object.
    virtual void* handle() const = 0;
};

/// A compiled source text.
class Program {
public:
    virtual ~Program() = default;
    /// Valid while the program lives.
    virtual void* kernel(const std::string& name) = 0;
};

/// The bytes of one kernel argument.
using Argument = std::span<const std::byte>;

constexpr std::size_t groups_for(std::size_t threads, std::size_t group_size) {
    return threads == 0 ? 1 : (threads + group_size - 1) / group_size;
}

constexpr int branch_count = 4;

struct Launch {
    void* kernel;
    std::size_t groups;
    std::size_t group_size;
    std::vector<Argument> arguments;  ///< Copied by Device::launch and Device::record.
    /// In a recording, launches with different branches may overlap. Branch 0 overlaps with nothing, and branch 1 is
    /// served first.
    int branch = 0;
    bool joins = false;  ///< Waits for all branches even if it is on one.
};

/// Launches that can be queued again at little cost.
class Recording {
public:
    virtual ~Recording() = default;
    virtual void replay() = 0;
};

/// Hides CUDA from OpenCL. All work goes through one queue, in order.
class Device {
public:
    virtual ~Device() = default;

    virtual std::string name() const = 0;
    /// How many threads the device holds at once.
    virtual std::size_t resident_threads() const = 0;

    /// Returns nothing if the device has no room.
    virtual std::unique_ptr<Memory> allocate(std::size_t bytes) = 0;
    /// `from` may be reused on return.
    virtual void upload(Memory& to, std::size_t offset, std::span<const std::byte> from) = 0;
    virtual void clear(Memory& memory, std::size_t bytes) = 0;
    /// Waits for the queue.
    virtual void download(const Memory& from, std::size_t offset, std::span<std::byte> to) = 0;

    /// `source` is in the dialect that kernels/prelude_*.cl define. Several threads may compile at once.
    virtual std::unique_ptr<Program> compile(const std::string& source) = 0;
    virtual void launch(const Launch& launch) = 0;
    virtual std::unique_ptr<Recording> record(std::span<const Launch> launches) = 0;

    std::size_t bytes_in_use = 0;  ///< Kept by DeviceBuffer.
};

}  // namespace brisk::gpu
