#include "frontend/lammps/script/rehearsal.h"

#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "frontend/lammps/run/runner.h"

namespace brisk::lammps {
namespace {

using NameList = std::initializer_list<std::string_view>;

constexpr int most_rehearsed_turns = 3;

bool is_one_of(std::string_view name, NameList names) { return std::ranges::count(names, name) > 0; }

bool mentions(std::string_view text, NameList phrases) {
    return std::ranges::any_of(phrases,
                               [&](std::string_view phrase) { return text.find(phrase) != std::string_view::npos; });
}

/// Without regard to quotes, which cannot fail.
Words plain_words(const ScriptLine& line) {
    Words words;
    words.assign(line.number, line.text);
    return words;
}

std::string_view headline_of(std::string_view message) { return message.substr(0, message.find('\n')); }

bool is_slip_of_the_pen(std::string_view message) {
    return mentions(headline_of(message), {": there is no ", " is missing", " is one word too many",
                                           " must be a number", " is in use already"});
}

/// A pipe can be read only once.
bool names_pipe(const Words& words) {
    std::error_code ignored;
    return words.size() > 1 && std::filesystem::is_other(words[1], ignored);
}

}  // namespace

bool is_refusal(std::string_view message) { return mentions(headline_of(message), {"unsupported", "not supported"}); }

bool needs_rehearsal(ScriptFile& file) {
    bool has_run = false;
    for (std::size_t index = 0; const std::optional<ScriptLine> line = file.line(index); ++index) {
        const Words words = plain_words(*line);
        const std::string_view name = words.peek();
        const bool hides_commands = is_one_of(name, {"include", "jump", "partition"}) || name.starts_with('$') ||
                                    (name == "if" && mentions(line->text, {"run", "minimize", "include", "jump"})) ||
                                    (name == "run" && mentions(line->text, {"every"}));
        if (hides_commands || (has_run && !is_one_of(name, {"", "run", "reset_timestep", "thermo", "timestep", "log",
                                                            "write_restart"}))) {
            return true;
        }
        has_run = has_run || is_one_of(name, {"run", "minimize", "rerun"});
    }
    return false;
}

void Rehearsal::attempt(Job& job, const ScriptLine& line, const std::function<void()>& carry_out) {
    const Words words = plain_words(line);
    const std::string_view name = words.peek();
    const bool reads_file = name.starts_with("read_") || is_one_of(name, {"include", "jump", "molecule", "rerun"}) ||
                            (name == "variable" && mentions(line.text, {"file"}));
    // The system may come from a file that the script would have written by now.
    const bool may_be_stale = has_discarded_ && (name.starts_with("read_") || name == "rerun");
    if (problems_.is_full() || may_be_stale || (reads_file && names_pipe(words))) {
        throw End{};
    }
    if ((reads_file && has_discarded_) || (name == "if" && likeness_ != Likeness::same_values) ||
        (name == "run" && mentions(line.text, {"every"}))) {
        lower(Likeness::none);
    }
    has_discarded_ |=
        name.starts_with("write_") || name == "dump" || mentions(line.text, {" file ", " append ", " write "});
    try {
        carry_out();
    } catch (const Runner::StepsSkipped&) {
        RunWindow& window = job.runner.window;
        job.world.clock.step = name == "run" ? window.last_step : job.world.clock.step;
        window.is_running = false;
        lower(Likeness::same_commands);
    } catch (const Error& error) {
        judge(name, error.what());
    }
}

void Rehearsal::judge(std::string_view command, std::string_view message) {
    const bool counts = likeness_ == Likeness::same_values
                            ? notes_early_mistakes_
                            : likeness_ == Likeness::same_commands && is_slip_of_the_pen(message);
    if (counts || is_refusal(message)) {
        problems_.add(message);
    }
    // These may have left the atoms half made.
    if (command.starts_with("read_") || is_one_of(command, {"create_atoms", "replicate", "rerun"})) {
        throw End{};
    }
    // Going on without a command that builds the system could make right lines look unsupported.
    if (problems_.messages().empty() &&
        (likeness_ == Likeness::same_values || !is_one_of(command, {"print", "variable", "velocity"}))) {
        throw End{};
    }
    lower(Likeness::none);
}

bool Rehearsal::cuts_loop(const ScriptLine& line) {
    if (likeness_ == Likeness::same_values || ++jumps_[{line.file, line.number}] <= most_rehearsed_turns) {
        return false;
    }
    lower(Likeness::none);
    return true;
}

bool Rehearsal::leaves_out(std::string_view command) {
    const bool acts_outside = is_one_of(command, {"shell", "write_restart"});
    lower(acts_outside ? Likeness::none : likeness_);
    return acts_outside;
}

}  // namespace brisk::lammps
