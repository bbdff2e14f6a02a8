#pragma once

#include <string>
#include <utility>
#include <vector>

#include "io/line_reader.h"

namespace brisk::report {

struct Column {
    std::string heading;
    std::vector<double> values;
};

/// One run or minimisation, as far as the log has got.
struct LoggedRun {
    std::vector<Column> columns;  ///< Of equal length.
    std::vector<std::pair<std::string, std::string>> settings;
    std::vector<std::pair<std::string, double>> stage_seconds;
    bool is_finished = false;

    /// Passes over a row whose headings differ from those of the first.
    void add_row(const std::vector<std::string>& headings, const std::vector<double>& values);
};

struct LogContents {
    static constexpr std::size_t most_warnings = 200;

    std::vector<LoggedRun> runs;
    std::vector<std::string> warnings;  ///< Errors too, each once.

    /// Keeps a line that is a warning or an error.
    bool take_warning(std::string_view line);
};

/// Reads the log of either front end. A last line that is still being written is left out.
LogContents read_log(const std::string& path);

void read_lammps_log(const std::vector<std::string>& lines, LogContents& contents);
void read_gromacs_log(const std::vector<std::string>& lines, LogContents& contents);

/// The words of a line, if all are numbers. One that is not finite is NaN.
std::vector<double> numbers_in(std::string_view line);
std::vector<std::string> words_in(std::string_view line);

}  // namespace brisk::report
