#include "io/file_lock.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.h"

namespace brisk {

FileLock::FileLock(const std::string& path) {
    struct stat named {};
    if (path.starts_with("/dev/std") || (stat(path.c_str(), &named) == 0 && !S_ISREG(named.st_mode))) {
        return;
    }
    // Whoever writes the file will report why it cannot be opened.
    descriptor_ = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor_ < 0) {
        return;
    }
    const bool is_taken = flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    // Another run may have moved the file aside in the meantime, to make its own.
    struct stat held {};
    if (is_taken || fstat(descriptor_, &held) != 0 || stat(path.c_str(), &named) != 0 || held.st_ino != named.st_ino) {
        close(descriptor_);
        throw Error(fmt::format("\"{}\" is being written already; stop that run, or choose another name", path));
    }
}

FileLock::~FileLock() {
    if (descriptor_ >= 0) {
        close(descriptor_);
    }
}

}  // namespace brisk
