#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <string_view>

#include "io/file_lock.h"

struct gzFile_s;

namespace brisk {

/// A buffered file on which every failure throws Error. A name that ends in .gz is compressed.
class OutputFile {
public:
    enum class Mode {
        truncate,
        exclusive,  ///< As `truncate`, with a FileLock.
        append,
        replace,  ///< The old file stays untouched until `close` has succeeded.
    };
    enum class Compression { by_name, never };

    OutputFile(std::string path, Mode mode, Compression compression = Compression::by_name);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    /// Keeps what it can and reports nothing, so only a failed job should leave closing to it.
    ~OutputFile();

    void write(std::string_view text);
    void flush();
    /// Also waits until the disk has it all.
    void sync();
    void close();

private:
    [[noreturn]] void fail() const;

    std::string path_;
    std::string target_, temporary_;  ///< Empty unless a file is being replaced.
    std::optional<FileLock> lock_;
    int descriptor_ = -1;
    gzFile_s* file_ = nullptr;
};

/// While one lives, each OutputFile that is opened within its reach drops what it is given and touches no file.
class DiscardedOutput {
public:
    /// A run that takes steps writes on a thread of its own, while another thread may have a real run.
    enum class Reach { thread, process };

    explicit DiscardedOutput(Reach reach);
    DiscardedOutput(const DiscardedOutput&) = delete;
    DiscardedOutput& operator=(const DiscardedOutput&) = delete;
    ~DiscardedOutput();

private:
    std::atomic<int>& count_;
};

/// Waits until the disk has the file's name, where the file system can tell.
void sync_folder_of(const std::string& path);

}  // namespace brisk
