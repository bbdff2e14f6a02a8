#include "io/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <utility>

#include "base/error.h"

namespace brisk {
namespace {

constexpr int write_flags = O_WRONLY | O_CREAT | O_CLOEXEC;
constexpr mode_t default_permissions = 0666;

std::atomic<int> discarders_of_process = 0;
thread_local std::atomic<int> discarders_of_thread = 0;

}  // namespace

DiscardedOutput::DiscardedOutput(Reach reach)
    : count_(reach == Reach::thread ? discarders_of_thread : discarders_of_process) {
    ++count_;
}

DiscardedOutput::~DiscardedOutput() { --count_; }

OutputFile::OutputFile(std::string path, Mode mode, Compression compression)
    : path_(discarders_of_process + discarders_of_thread > 0 ? "/dev/null" : std::move(path)) {
    if (mode == Mode::exclusive) {
        lock_.emplace(path_);
    }
    struct stat old {};
    const bool exists = stat(path_.c_str(), &old) == 0;
    // A device or pipe cannot be renamed over, and /dev/stdout may lead to a file that is being written.
    if (mode == Mode::replace && (!exists || S_ISREG(old.st_mode)) && !path_.starts_with("/dev/std")) {
        if (exists && access(path_.c_str(), W_OK) != 0) {
            fail();
        }
        target_ = exists ? std::filesystem::canonical(path_).string() : path_;
        temporary_ = fmt::format("{}.{}.partial", target_, getpid());
        descriptor_ = open(temporary_.c_str(), write_flags | O_TRUNC, default_permissions);
        if (exists) {
            fchmod(descriptor_, old.st_mode);
        }
    } else {
        descriptor_ =
            open(path_.c_str(), write_flags | (mode == Mode::append ? O_APPEND : O_TRUNC), default_permissions);
    }
    if (descriptor_ < 0) {
        fail();
    }
    // "T" writes without compression; level 1 keeps up with a running simulation.
    file_ = gzdopen(descriptor_, compression == Compression::by_name && path_.ends_with(".gz") ? "wb1" : "wbT");
    if (file_ == nullptr) {
        fail();
    }
}

OutputFile::~OutputFile() {
    if (file_ != nullptr) {
        gzclose(file_);
    }
    if (!temporary_.empty()) {
        unlink(temporary_.c_str());
    }
}

void OutputFile::write(std::string_view text) {
    if (gzfwrite(text.data(), 1, text.size(), file_) != text.size()) {
        fail();
    }
}

void OutputFile::flush() {
    if (gzflush(file_, Z_SYNC_FLUSH) != Z_OK) {
        fail();
    }
}

void OutputFile::sync() {
    flush();
    if (fsync(descriptor_) != 0 && errno != EINVAL) {  // Devices and pipes have no disk.
        fail();
    }
}

void OutputFile::close() {
    // The new contents must be on the disk before the old ones go.
    if (!temporary_.empty() && access(target_.c_str(), F_OK) == 0 &&
        (gzflush(file_, Z_FINISH) != Z_OK || fsync(descriptor_) != 0)) {
        fail();
    }
    if (gzclose(std::exchange(file_, nullptr)) != Z_OK) {
        fail();
    }
    if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) {
        fail();
    }
    temporary_.clear();
    lock_.reset();
}

void OutputFile::fail() const { throw Error(fmt::format("cannot write \"{}\": {}", path_, std::strerror(errno))); }

void sync_folder_of(const std::string& path) {
    const std::filesystem::path folder = std::filesystem::path(path).parent_path() / ".";
    if (const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC); descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}

}  // namespace brisk
