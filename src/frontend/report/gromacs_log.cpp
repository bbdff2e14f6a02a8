#include <algorithm>
#include <span>

#include "base/text.h"
#include "frontend/report/log_contents.h"

namespace brisk::report {
namespace {

using Lines = std::span<const std::string>;

constexpr std::size_t energy_column_width = 15;

/// `lines` start with the values of step and time.
void take_energies(Lines lines, LoggedRun& run) {
    std::vector<std::string> headings{"Step", "Time"};
    std::vector<double> values = numbers_in(lines[0]);
    constexpr std::size_t furthest_table = 8;
    const Lines near = lines.first(std::min(lines.size(), furthest_table));
    const auto table = std::ranges::find(near, "   Energies (kJ/mol)");
    if (values.size() != 2 || table == near.end()) {
        return;
    }
    for (lines = lines.subspan(table - near.begin() + 1); lines.size() >= 2 && !lines[0].empty();
         lines = lines.subspan(2)) {
        for (std::size_t at = 0; at < lines[0].size(); at += energy_column_width) {
            headings.emplace_back(trimmed(std::string_view(lines[0]).substr(at, energy_column_width)));
        }
        std::ranges::copy(numbers_in(lines[1]), std::back_inserter(values));
    }
    if (!lines.empty() && lines[0].empty()) {
        run.add_row(headings, values);
    }
}

/// `lines` start with the table's title.
void take_times(Lines lines, LoggedRun& run) {
    run.stage_seconds.clear();
    for (std::size_t index = 4; index < lines.size() && lines[index].starts_with(' '); ++index) {
        const std::size_t end = std::min(lines[index].find("  "), lines[index].size());
        if (const std::vector<double> numbers = numbers_in(std::string_view(lines[index]).substr(end));
            !numbers.empty()) {
            run.stage_seconds.emplace_back(lines[index].substr(1, end - 1), numbers[0]);
        }
    }
}

/// A run that was resumed states its settings again.
void set(LoggedRun& run, std::string_view name, std::string_view value) {
    std::erase_if(run.settings, [&](const auto& setting) { return setting.first == trimmed(name); });
    run.settings.emplace_back(trimmed(name), trimmed(value));
}

}  // namespace

void read_gromacs_log(const std::vector<std::string>& lines, LogContents& contents) {
    LoggedRun& run = contents.runs.emplace_back();
    LoggedRun input;
    bool is_in_parameters = false;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const std::string_view line = lines[index];
        const auto is_any = [&](std::initializer_list<std::string_view> starts) {
            return std::ranges::any_of(starts, [&](std::string_view start) { return line.starts_with(start); });
        };
        is_in_parameters = line == "Input Parameters:" || (is_in_parameters && !line.empty());
        run.is_finished = line.starts_with("Finished mdrun") || (run.is_finished && !is_in_parameters);
        if (contents.take_warning(line)) {
            continue;
        }
        if (const std::size_t equals = line.find(" = "); is_in_parameters && equals != std::string_view::npos) {
            set(input, line.substr(0, equals), line.substr(equals + 3));
        } else if (words_in(line) == std::vector<std::string>{"Step", "Time"} && index + 1 < lines.size()) {
            take_energies(Lines(lines).subspan(index + 1), run);
        } else if (trimmed(line).starts_with("T I M E   A C C")) {
            take_times(Lines(lines).subspan(index), run);
        } else if (constexpr std::string_view running = "Running on "; line.starts_with(running)) {
            set(run, "Back end", line.substr(running.size()));
        } else if (is_any({"Performance: "}) && words_in(line).size() > 1) {
            set(run, "Performance", words_in(line)[1] + " ns/day");
        } else if (is_any({"There are:", "Electrostatics:", "Dispersion:", "Pair lists:", "Device memory:",
                           "  Conserved energy drift:"})) {
            set(run, line.substr(0, line.find(':')), line.substr(line.find(':') + 1));
        }
    }
    std::ranges::copy(input.settings, std::back_inserter(run.settings));
}

}  // namespace brisk::report
