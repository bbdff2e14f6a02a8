#pragma once

#include <cstdint>
#include <string>

namespace brisk {

/// How far a file had been written, with enough of a checksum to know the file again.
struct FileMark {
    std::int64_t size = 0;
    std::int64_t checksum = 0;  ///< Of the last 65,536 bytes before `size`.

    /// A device or pipe counts as empty.
    static FileMark at_end_of(const std::string& path);
    bool fits(const std::string& path) const;
};

}  // namespace brisk
