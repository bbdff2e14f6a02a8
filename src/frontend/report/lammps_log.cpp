#include <algorithm>

#include "base/text.h"
#include "frontend/report/log_contents.h"

namespace brisk::report {
namespace {

/// Follows a log through the lines before a thermo table, the table in any of its layouts, and the summary.
class LammpsLog {
public:
    explicit LammpsLog(LogContents& contents) : contents_(contents) {}

    void take(const std::string& line) {
        if (contents_.take_warning(line)) {
            return;
        }
        if (line.starts_with("Per MPI rank memory")) {
            contents_.runs.push_back({.settings = std::exchange(coming_settings_, {})});
            headings_.clear();
            values_.clear();
            is_in_table_ = true;
        } else if (line.starts_with("Loop time of") && is_in_table_) {
            end_block();
            is_in_table_ = false;
            run().is_finished = true;
            run().settings.emplace_back("Loop time", line.substr(std::string_view("Loop time of").size()));
        } else if (is_in_table_) {
            take_table_line(line);
        } else {
            take_other_line(line);
        }
    }

    /// The layout `multi` gives a row over several lines.
    void end_block() {
        if (!values_.empty()) {
            run().add_row(headings_, std::exchange(values_, {}));
        }
    }

private:
    LoggedRun& run() { return contents_.runs.back(); }

    void take_table_line(std::string line) {
        if (line.starts_with("keywords: [") || line.starts_with("  - [")) {
            line.erase(0, line.find('[') + 1);
            line.erase(std::min(line.rfind(']'), line.size()));
            std::ranges::replace_if(
                line, [](char letter) { return letter == ',' || letter == '\''; }, ' ');
        }
        const std::vector<std::string> words = words_in(line);
        if (line.starts_with("------------ Step") && words.size() > 2) {
            end_block();
            headings_ = {"Step"};
            values_ = {parse_real(words[2]).value_or(0)};
        } else if (!values_.empty()) {
            for (std::size_t at = 0;
                 at + 2 < words.size() && words[at + 1] == "=" && !numbers_in(words[at + 2]).empty(); at += 3) {
                headings_.push_back(words[at]);
                values_.push_back(numbers_in(words[at + 2])[0]);
            }
        } else if (const std::vector<double> numbers = numbers_in(line); !numbers.empty()) {
            run().add_row(headings_, numbers);
        } else if (headings_.empty() && line != "---") {
            headings_ = words;
        }
    }

    void take_other_line(std::string_view line) {
        const auto split_at = [&](std::string_view mark) {
            const std::size_t at = line.find(mark);
            return std::pair<std::string, std::string>(trimmed(line.substr(0, at)),
                                                       trimmed(line.substr(at + mark.size())));
        };
        const auto has = [&](std::string_view text) { return line.find(text) != std::string_view::npos; };
        if ((line.starts_with("  ") && has(" : ")) || line.starts_with("Electrostatics:")) {
            coming_settings_.push_back(split_at(":"));
        } else if (contents_.runs.empty()) {
            return;
        } else if (line.starts_with("Performance:")) {
            run().settings.push_back(split_at(":"));
        } else if (has(" = ") &&
                   (line.starts_with("Neighbor ") || line.starts_with("Device memory") || line.starts_with("Set-up"))) {
            run().settings.push_back(split_at(" = "));
        } else if (has(" | ")) {
            const auto [stage, rest] = split_at(" | ");
            if (const std::optional<double> seconds =
                    parse_real(trimmed(std::string_view(rest).substr(0, rest.find('|'))))) {
                run().stage_seconds.emplace_back(stage, *seconds);
            }
        }
    }

    LogContents& contents_;
    std::vector<std::pair<std::string, std::string>> coming_settings_;
    std::vector<std::string> headings_;
    std::vector<double> values_;
    bool is_in_table_ = false;
};

}  // namespace

void read_lammps_log(const std::vector<std::string>& lines, LogContents& contents) {
    LammpsLog log(contents);
    for (const std::string& line : lines) {
        log.take(line);
    }
    log.end_block();
}

}  // namespace brisk::report
