#pragma once

#include <string>
#include <string_view>

struct gzFile_s;

namespace brisk {

/// A buffered file on which every failure throws Error. A name that ends in .gz is compressed.
class OutputFile {
public:
    enum class Mode {
        truncate,
        append,
        replace,  ///< The old file stays untouched until `close` has succeeded.
    };

    OutputFile(std::string path, Mode mode);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    /// Keeps what it can and reports nothing, so only a failed job should leave closing to it.
    ~OutputFile();

    void write(std::string_view text);
    void flush();
    void close();

private:
    [[noreturn]] void fail() const;

    std::string path_;
    std::string target_, temporary_;  ///< Empty unless a file is being replaced.
    int descriptor_ = -1;
    gzFile_s* file_ = nullptr;
};

/// While one lives, each OutputFile that is opened drops what it is given and touches no file.
class DiscardedOutput {
public:
    DiscardedOutput();
    DiscardedOutput(const DiscardedOutput&) = delete;
    DiscardedOutput& operator=(const DiscardedOutput&) = delete;
    ~DiscardedOutput();
};

}  // namespace brisk
