#pragma once

#include <cstdio>
#include <string>

#include "frontend/gromacs/output/run_file.h"

namespace brisk::gromacs {

inline void show(const std::string& text) { std::fputs(text.c_str(), stderr); }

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
