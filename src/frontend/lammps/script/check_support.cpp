#include <unistd.h>

#include <algorithm>
#include <set>

#include "frontend/lammps/command.h"
#include "frontend/lammps/script/script.h"

namespace brisk::lammps {
namespace {

/// A file with more is probably not a script at all.
constexpr std::size_t most_problems = 40;

bool has_variable(std::string_view word) { return word.find('$') != std::string_view::npos; }

/// Reads scripts without running them. A line that a jump or an if may pass over is left to be judged when it is
/// reached, since the script might be right without it.
class SupportCheck {
public:
    void check_file(ScriptFile& file) {
        if (!visited_.insert(file.name()).second) {
            return;
        }
        std::size_t index = 0;
        while (const std::optional<ScriptLine> line = file.line(index++)) {
            if (kinds_of_problem_.size() == most_problems) {
                return;
            }
            try {
                Words words = line->split(without_comment(line->text));
                if (words.done() || has_variable(words.peek())) {
                    continue;
                }
                check_command(words);
                if (words[0] == "quit") {
                    return;
                }
                const std::optional<std::size_t> resume = after_jumps(file, words, index);
                if (!resume) {
                    return;
                }
                index = *resume;
            } catch (const InputError& error) {
                note(error.what());
            }
        }
    }

    const std::vector<std::string>& problems() const { return problems_; }

private:
    /// Keeps the first place of each problem.
    void note(std::string_view message) {
        const std::string_view headline = message.substr(0, message.find('\n'));
        if (kinds_of_problem_.emplace(headline.substr(headline.find(": "))).second) {
            problems_.emplace_back(message);
        }
    }

    void check_command(Words& words) {
        const Command& command = words.entry("command", all_commands());
        words.set_subject(command.name);
        const StyleWord& style = command.style;
        if (style.names != nullptr && style.index < words.size()) {
            bool literal = true;
            for (std::size_t index = 1; index <= style.index; ++index) {
                literal = literal && !has_variable(words[index]);
            }
            if (literal) {
                words.seek(style.index);
                take_style(words, "style", style.names());
            }
        }
        if (command.check != nullptr && !has_variable(words.text())) {
            command.check(words);
        }
        if (command.name == "include" && access(std::string(words.peek()).c_str(), R_OK) == 0) {
            ScriptFile included{LineReader(std::string(words.peek()))};
            check_file(included);
        }
    }

    /// The first line from `next` on that no jump on this line passes over; empty if there is no telling.
    static std::optional<std::size_t> after_jumps(ScriptFile& file, const Words& words, std::size_t next) {
        if (words[0] == "jump") {
            if (words.size() < 2 || (words[1] != "SELF" && words[1] != file.name())) {
                return std::nullopt;
            }
            const std::optional<std::size_t> target = words.size() > 2 ? file.find_label(words[2]) : 0;
            return target ? std::optional(std::max(*target, next)) : std::nullopt;
        }
        std::optional<std::size_t> resume = next;
        for (std::size_t index = 1; words[0] == "if" && index < words.size() && resume; ++index) {
            if (words[index].starts_with("jump ")) {
                resume = after_jumps(file, ScriptLine{file.name(), words.line_number()}.split(words[index]), *resume);
            }
        }
        return resume;
    }

    std::set<std::string> visited_, kinds_of_problem_;
    std::vector<std::string> problems_;
};

}  // namespace

std::vector<std::string> check_support(ScriptFile& file) {
    SupportCheck check;
    check.check_file(file);
    return check.problems();
}

}  // namespace brisk::lammps
