#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/trajectory_frame.h"

namespace brisk {

/// Reads an .xtc file, or else a .trr file. Every failure throws Error with the file's name.
class TrajectoryReader {
public:
    explicit TrajectoryReader(std::string path);
    TrajectoryReader(const TrajectoryReader&) = delete;
    TrajectoryReader& operator=(const TrajectoryReader&) = delete;
    ~TrajectoryReader();

    /// Nothing at the end of the file.
    std::optional<TrajectoryFrame> next();

private:
    std::string path_;
    void* mapping_ = nullptr;
    std::size_t size_ = 0;
    XdrReader rest_{{}};
    std::int64_t frames_read_ = 0;
};

}  // namespace brisk
