#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/file_mark.h"
#include "io/output_file.h"

namespace brisk::gromacs {

struct Destination {
    std::string path;
    std::optional<FileMark> mark;  ///< Where to go on from. Without one, an old file is backed up.
};

/// A file that grows during a run, and that no other run can write meanwhile.
class RunFile {
public:
    explicit RunFile(const Destination& destination);

    void write(std::string_view bytes);
    /// Waits until the disk has all that the mark covers.
    FileMark mark();
    void close() { file_.close(); }

private:
    std::string path_;
    FileLock lock_;
    OutputFile file_;
};

}  // namespace brisk::gromacs
