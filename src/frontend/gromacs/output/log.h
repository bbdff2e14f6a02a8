#pragma once

#include <cstdio>
#include <string>

#include "frontend/gromacs/output/run_file.h"

namespace brisk::gromacs {

/// What starts each line that this thread shows, if other runs share the screen.
inline thread_local std::string screen_label;

inline void show(const std::string& text) {
    std::string labelled;
    for (const char letter : text) {
        labelled += (labelled.empty() || labelled.back() == '\n' ? screen_label : "") + letter;
    }
    std::fputs(labelled.c_str(), stderr);
}

/// The .log file. One thread at a time may use it.
class Log : public RunFile {
public:
    using RunFile::RunFile;

    /// Also on the screen.
    void announce(const std::string& text) {
        show(text);
        write(text);
    }
};

}  // namespace brisk::gromacs
