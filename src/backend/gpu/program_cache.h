#pragma once

#include <future>
#include <memory>
#include <string>
#include <unordered_map>

#include "backend/gpu/device.h"

namespace brisk::gpu {

/// Compiles each source once, in the background.
class ProgramCache {
public:
    using Entry = std::shared_future<std::unique_ptr<Program>>;

    explicit ProgramCache(Device& device) : device_(device) {}

    Entry request(const std::string& source) {
        Entry& entry = programs_[source];
        if (!entry.valid()) {
            entry = std::async(std::launch::async, [this, source] { return device_.compile(source); });
        }
        return entry;
    }

private:
    Device& device_;
    std::unordered_map<std::string, Entry> programs_;
};

}  // namespace brisk::gpu
