#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/lammps/job.h"
#include "frontend/lammps/script/script_file.h"

namespace brisk::lammps {

class Rehearsal;

/// Thrown by the quit command.
struct Quit {
    int status;
};

/// Where the script is: the files that include each other, and the next line of each.
class Script {
public:
    /// How deep include, if and run every may nest.
    static constexpr std::size_t deepest_nesting = 100;

    explicit Script(Rehearsal* rehearsal) : rehearsal_(rehearsal) {}

    bool is_rehearsed() const { return rehearsal_ != nullptr; }

    /// Forgets the place at which an error has left it.
    void start_afresh() { *this = Script(rehearsal_); }

    /// Runs a file to its end, and returns to where the script was.
    void run_file(Job& job, std::shared_ptr<ScriptFile> file);
    /// Runs a command that the present line holds in quotes.
    void run_nested(Job& job, std::string_view command);

    /// Goes on in another file, or in this one if `file` is SELF: at the label, or else at the start.
    void jump(const std::string& file, std::string_view label);
    /// A loop ends when its variable runs out, by passing over the jump that would repeat it.
    void skip_next_jump() { skips_next_jump_ = true; }

private:
    struct Cursor {
        std::shared_ptr<ScriptFile> file;
        std::size_t next_line = 0;
    };

    void execute(Job& job, const ScriptLine& line);
    void carry_out(Job& job, const ScriptLine& line);

    Rehearsal* rehearsal_;  ///< None in a real run.
    std::vector<Cursor> cursors_;
    std::vector<const ScriptLine*> running_;
    bool skips_next_jump_ = false;
};

/// Replaces $x, ${name} and $(formula) outside quotes. A command's line is echoed after each replacement.
std::string substitute(Job& job, std::string text, bool echo = false);

}  // namespace brisk::lammps
