#pragma once

// Finds what is wrong or unsupported in a script before it runs.

#include <algorithm>
#include <functional>
#include <map>

#include "frontend/lammps/job.h"
#include "frontend/lammps/script/problem_list.h"
#include "frontend/lammps/script/script_file.h"
#include "io/output_file.h"

namespace brisk::lammps {

/// Adds each command and style that Brisk lacks and that the file is sure to reach. It only reads.
void check_support(ScriptFile& file, ProblemList& problems);

/// Whether a message says that Brisk lacks something: it has the words "unsupported" or "not supported".
bool is_refusal(std::string_view message);

/// False if a run of the script is sure to meet any refusal before its first step.
bool needs_rehearsal(ScriptFile& file);

/// Carries out a script's commands without steps, files or the shell. Past the first thing that it leaves out, values
/// are not those of a real run, so it notes only errors that no value could cure.
class Rehearsal {
public:
    /// Thrown when nothing more can be learned.
    struct End {};

    /// Without `notes_early_mistakes`, a plain mistake before the first step is left for the real run to report.
    Rehearsal(ProblemList& problems, bool notes_early_mistakes)
        : problems_(problems), notes_early_mistakes_(notes_early_mistakes) {}

    void attempt(Job& job, const ScriptLine& line, const std::function<void()>& carry_out);
    bool leaves_out(std::string_view command);
    /// Whether to pass over this jump, since its loop has shown enough or may wait for values that never come.
    bool cuts_loop(const ScriptLine& line);

private:
    /// How far the rehearsal is known to be like a real run.
    enum class Likeness { none, same_commands, same_values };

    void lower(Likeness likeness) { likeness_ = std::min(likeness_, likeness); }
    void judge(std::string_view command, std::string_view message);

    ProblemList& problems_;
    bool notes_early_mistakes_;
    DiscardedOutput discarded_{DiscardedOutput::Reach::thread};
    bool has_discarded_ = false;
    Likeness likeness_ = Likeness::same_values;
    std::map<std::pair<std::string, std::int64_t>, int> jumps_;
};

}  // namespace brisk::lammps
