#include "frontend/lammps/script/script.h"

#include <fmt/core.h>

#include <utility>

#include "frontend/lammps/command.h"
#include "frontend/lammps/restart/restarts.h"
#include "frontend/lammps/run/runner.h"
#include "frontend/lammps/script/console.h"
#include "frontend/lammps/script/rehearsal.h"

namespace brisk::lammps {

void Script::run_file(Job& job, std::shared_ptr<ScriptFile> file) {
    cursors_.push_back({std::move(file)});
    while (const auto line = cursors_.back().file->line(cursors_.back().next_line++)) {
        job.console.echo(line->text);
        execute(job, *line);
    }
    cursors_.pop_back();
}

void Script::run_nested(Job& job, std::string_view command) {
    job.console.echo(command);
    execute(job, {running_.back()->file, running_.back()->number, std::string(command)});
}

void Script::execute(Job& job, const ScriptLine& line) {
    if (rehearsal_ == nullptr) {
        return carry_out(job, line);
    }
    const std::size_t depth = running_.size();
    rehearsal_->attempt(job, line, [&] { carry_out(job, line); });
    running_.resize(depth);
}

void Script::carry_out(Job& job, const ScriptLine& line) {
    if (running_.size() >= deepest_nesting) {
        throw Error(fmt::format("commands nest more than {} deep; does a file include itself?", deepest_nesting));
    }
    std::string text(without_comment(line.text));
    if (text.find('$') != std::string::npos) {
        Words unsplit(line.file, {.comment = 0});
        unsplit.assign(line.number, text);
        unsplit.set_subject(unsplit.peek());
        unsplit.blame([&] { text = substitute(job, text, true); });
    }
    Words words = line.split(text);
    if (words.done()) {
        return;
    }
    const Command& command = words.entry("command", all_commands());
    if (rehearsal_ != nullptr && rehearsal_->leaves_out(command.name)) {
        return;
    }
    words.set_subject(command.name);
    running_.push_back(&line);
    const auto note_change = [&] {
        if (command.may_change_system) {
            job.runner.forget_measurements();
        }
    };
    try {
        words.blame([&] { command.run(job, words); });
    } catch (...) {
        note_change();  // A program that embeds the script may go on.
        throw;
    }
    running_.pop_back();
    note_change();
    words.finish();
    if (rehearsal_ == nullptr) {
        quit_if_signalled(job);
    }
}

void Script::jump(const std::string& file, std::string_view label) {
    if (std::exchange(skips_next_jump_, false) || (rehearsal_ != nullptr && rehearsal_->cuts_loop(*running_.back()))) {
        return;
    }
    Cursor& cursor = cursors_.back();
    if (file != "SELF" && file != cursor.file->name()) {
        cursor.file = std::make_shared<ScriptFile>(LineReader(file));
    }
    const std::optional<std::size_t> target = label.empty() ? 0 : cursor.file->find_label(label);
    if (!target) {
        throw Error(fmt::format("\"{}\" has no label \"{}\"", cursor.file->name(), label));
    }
    cursor.next_line = *target;
}

}  // namespace brisk::lammps
