#include <unistd.h>

#include <algorithm>
#include <set>

#include "frontend/lammps/command.h"
#include "frontend/lammps/script/rehearsal.h"

namespace brisk::lammps {
namespace {

bool has_variable(std::string_view word) { return word.find('$') != std::string_view::npos; }

/// A line that a jump or an if may pass over is left to the rehearsal, since the script might be right without it.
class SupportCheck {
public:
    explicit SupportCheck(ProblemList& problems) : problems_(problems) {}

    void check_file(ScriptFile& file) {
        if (!visited_.insert(file.name()).second) {
            return;
        }
        std::size_t index = 0;
        while (const std::optional<ScriptLine> line = file.line(index++)) {
            if (problems_.is_full()) {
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
                problems_.add(error.what());
            }
        }
    }

private:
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

    ProblemList& problems_;
    std::set<std::string> visited_;
};

}  // namespace

void check_support(ScriptFile& file, ProblemList& problems) { SupportCheck(problems).check_file(file); }

}  // namespace brisk::lammps
