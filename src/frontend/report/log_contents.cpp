#include "frontend/report/log_contents.h"

#include <algorithm>
#include <fstream>
#include <limits>

#include "base/text.h"

namespace brisk::report {
namespace {

bool ends_in_mid_line(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    return !path.ends_with(".gz") && file.seekg(-1, std::ios::end) && file.get() != '\n';
}

}  // namespace

void LoggedRun::add_row(const std::vector<std::string>& headings, const std::vector<double>& values) {
    for (std::size_t index = columns.empty() ? 0 : headings.size(); index < headings.size(); ++index) {
        columns.push_back({headings[index]});
    }
    if (values.size() == columns.size() && std::ranges::equal(columns, headings, {}, &Column::heading)) {
        for (std::size_t index = 0; index < values.size(); ++index) {
            columns[index].values.push_back(values[index]);
        }
    }
}

bool LogContents::take_warning(std::string_view line) {
    const bool is_error = line.starts_with("ERROR");
    if (!is_error && !line.starts_with("WARNING") && !line.starts_with("NOTE")) {
        return false;
    }
    if ((is_error || warnings.size() < most_warnings) && std::ranges::find(warnings, line) == warnings.end()) {
        warnings.emplace_back(line);
    }
    return true;
}

std::vector<std::string> words_in(std::string_view line) {
    Words words({}, {.comment = 0});
    words.assign(0, line);
    std::vector<std::string> all;
    while (!words.done()) {
        all.emplace_back(words.word(""));
    }
    return all;
}

std::vector<double> numbers_in(std::string_view line) {
    std::vector<double> numbers;
    for (const std::string& word : words_in(line)) {
        const std::optional<double> number = parse_real(word);
        if (!number && !word.ends_with("nan") && !word.ends_with("inf")) {
            return {};
        }
        numbers.push_back(number.value_or(std::numeric_limits<double>::quiet_NaN()));
    }
    return numbers;
}

LogContents read_log(const std::string& path) {
    // Asked first, since a running job may finish the line at any time.
    const bool is_cut = ends_in_mid_line(path);
    std::vector<std::string> lines;
    for (LineReader reader(path); reader.next_line();) {
        lines.push_back(reader.line());
    }
    if (!lines.empty() && (is_cut || ends_in_mid_line(path))) {
        lines.pop_back();
    }
    LogContents contents;
    const bool is_of_mdrun = std::ranges::find(lines, "Input Parameters:") != lines.end();
    (is_of_mdrun ? read_gromacs_log : read_lammps_log)(lines, contents);
    if (contents.runs.empty() && contents.warnings.empty()) {
        throw Error('"' + path + "\" has no run yet, or is not a log of brisk lmp or brisk mdrun");
    }
    return contents;
}

}  // namespace brisk::report
