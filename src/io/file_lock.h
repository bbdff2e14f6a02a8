#pragma once

#include <string>

namespace brisk {

/// Keeps other runs from writing a file, for as long as it lives and the program does. Devices, and files on systems
/// that have no locks, stay open to all.
class FileLock {
public:
    /// Makes the file if there is none, and changes nothing in it. Throws Error if another run has it.
    explicit FileLock(const std::string& path);
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

private:
    int descriptor_ = -1;
};

}  // namespace brisk
