#include "io/trajectory_reader.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "io/trr.h"
#include "io/xtc.h"

namespace brisk {

TrajectoryReader::TrajectoryReader(std::string path) : path_(std::move(path)) {
    const int descriptor = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
    struct stat status {};
    const bool is_open = descriptor >= 0 && fstat(descriptor, &status) == 0;
    size_ = status.st_size;
    mapping_ = !is_open    ? MAP_FAILED
               : size_ > 0 ? mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0)
                           : nullptr;
    const int reason = errno;
    if (descriptor >= 0) {
        close(descriptor);
    }
    if (mapping_ == MAP_FAILED) {
        throw Error(fmt::format("cannot read \"{}\": {}", path_, std::strerror(reason)));
    }
    rest_ = XdrReader({static_cast<const char*>(mapping_), size_});
}

TrajectoryReader::~TrajectoryReader() {
    if (size_ > 0) {
        munmap(mapping_, size_);
    }
}

std::optional<TrajectoryFrame> TrajectoryReader::next() {
    if (rest_.remaining() == 0) {
        return std::nullopt;
    }
    ++frames_read_;
    try {
        return path_.ends_with(".xtc") ? read_xtc_frame(rest_) : read_trr_frame(rest_);
    } catch (const Error& error) {
        throw Error(fmt::format("{}: frame {}: {}", path_, frames_read_, error.what()));
    }
}

}  // namespace brisk
