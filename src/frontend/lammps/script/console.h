#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "io/output_file.h"

namespace brisk::lammps {

/// The screen and the log file. Both threads of a run may use it.
class Console {
public:
    /// A file's name, "none", or nothing for standard output.
    void open_screen(const std::string& name);
    /// A file's name or "none".
    void open_log(const std::string& name, OutputFile::Mode mode);
    /// One of none, screen, log and both.
    void set_echo(std::string_view where);

    void write(std::string_view text);
    void warn(std::string_view text);
    /// Repeats a line of the script where the echo command wants it.
    void echo(std::string_view line);
    /// Puts an error into the files; the program shows it on standard error.
    void record_error(std::string_view message);

    /// Shows a line on the terminal, if there is one, until the next output.
    void show_status(std::string_view line);
    void flush();
    void close();

private:
    void write_to_screen(std::string_view text);
    void clear_status();

    std::mutex mutex_;
    bool on_standard_output_ = true;
    std::unique_ptr<OutputFile> screen_, log_;
    bool echo_to_screen_ = false, echo_to_log_ = true;
    bool status_shown_ = false;
};

}  // namespace brisk::lammps
