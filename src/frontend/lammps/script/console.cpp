#include "frontend/lammps/script/console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "base/error.h"

namespace brisk::lammps {
namespace {

constexpr const char* erase_line = "\r\033[K";

void check_standard_output(bool succeeded) {
    if (!succeeded) {
        throw Error(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
    }
}

void close_if_open(std::unique_ptr<OutputFile>& slot) {
    if (const std::unique_ptr<OutputFile> file = std::move(slot)) {
        file->close();
    }
}

}  // namespace

void Console::open_screen(const std::string& name) {
    on_standard_output_ = name.empty();
    if (!name.empty() && name != "none") {
        screen_ = std::make_unique<OutputFile>(name, OutputFile::Mode::truncate);
    }
}

void Console::open_log(const std::string& name, OutputFile::Mode mode) {
    close_if_open(log_);
    if (name != "none") {
        log_ = std::make_unique<OutputFile>(name, mode);
    }
}

void Console::set_echo(std::string_view where) {
    echo_to_screen_ = where == "screen" || where == "both";
    echo_to_log_ = where == "log" || where == "both";
}

void Console::write_to_screen(std::string_view text) {
    clear_status();
    if (on_standard_output_) {
        check_standard_output(std::fwrite(text.data(), 1, text.size(), stdout) == text.size());
    } else if (screen_) {
        screen_->write(text);
    }
}

void Console::write(std::string_view text) {
    const std::scoped_lock lock(mutex_);
    write_to_screen(text);
    if (log_) {
        log_->write(text);
    }
}

void Console::warn(std::string_view text) { write(fmt::format("WARNING: {}\n", text)); }

void Console::echo(std::string_view line) {
    const std::scoped_lock lock(mutex_);
    const std::string text = std::string(line) + '\n';
    if (echo_to_screen_) {
        write_to_screen(text);
    }
    if (echo_to_log_ && log_) {
        log_->write(text);
    }
}

void Console::record_error(std::string_view message) {
    clear_status();
    std::fflush(stdout);
    for (const auto* file : {&log_, &screen_}) {
        try {
            if (*file) {
                (*file)->write(fmt::format("ERROR: {}\n", message));
            }
        } catch (const Error&) {
            // The error at hand may well be that this file cannot be written, and it matters more.
        }
    }
}

void Console::show_status(std::string_view line) {
    const std::scoped_lock lock(mutex_);
    if (on_standard_output_ && isatty(STDOUT_FILENO) != 0 && isatty(STDERR_FILENO) != 0) {
        fmt::print(stderr, "{}{}", erase_line, line);
        status_shown_ = true;
    }
}

void Console::clear_status() {
    if (status_shown_) {
        std::fputs(erase_line, stderr);
        status_shown_ = false;
    }
}

void Console::flush() {
    const std::scoped_lock lock(mutex_);
    check_standard_output(std::fflush(stdout) == 0);
    for (const auto* file : {&log_, &screen_}) {
        if (*file) {
            (*file)->flush();
        }
    }
}

void Console::close() {
    flush();
    close_if_open(log_);
    close_if_open(screen_);
}

}  // namespace brisk::lammps
