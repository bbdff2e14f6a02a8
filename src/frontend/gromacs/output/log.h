#pragma once

#include <cstdio>
#include <string>

#include "frontend/gromacs/output/backup.h"
#include "io/output_file.h"

namespace brisk::gromacs {

inline void show(const std::string& text) { std::fputs(text.c_str(), stderr); }

/// The .log file. One thread at a time may use it.
class Log {
public:
    explicit Log(const std::string& path) : file_(back_up(path), OutputFile::Mode::truncate) {}

    void write(std::string_view text) {
        file_.write(text);
        file_.flush();
    }
    /// Also on the screen.
    void announce(const std::string& text) {
        show(text);
        write(text);
    }
    void close() { file_.close(); }

private:
    OutputFile file_;
};

}  // namespace brisk::gromacs
