#include <cstdio>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/interpreter.h"
#include "frontend/lammps/script/condition.h"
#include "frontend/lammps/script/console.h"
#include "frontend/lammps/script/script.h"

namespace brisk::lammps {
namespace {

void clear(Job& job, Words& words) {
    words.finish();
    start_over(job);
}

void echo(Job& job, Words& words) {
    job.console.set_echo(words.choice("echo style", {"none", "screen", "log", "both"}));
}

void if_then_else(Job& job, Words& words) {
    bool holds = condition_holds(substitute(job, std::string(words.word("the condition"))));
    words.choice("keyword", {"then"});
    while (true) {
        const auto at_next_branch = [&] { return words.done() || words.peek() == "elif" || words.peek() == "else"; };
        if (at_next_branch()) {
            words.fail_at(words.position(), "a command is missing");
        }
        while (!at_next_branch()) {
            const std::string_view command = words.word("a command");
            if (holds) {
                job.script.run_nested(job, command);
            }
        }
        if (holds || words.done()) {
            return words.seek(words.size());
        }
        holds = words.choice("keyword", {"elif", "else"}) == "else" ||
                condition_holds(substitute(job, std::string(words.word("the condition"))));
    }
}

void include(Job& job, Words& words) {
    const std::string name = substitute(job, std::string(words.word("the file's name")));
    words.finish();
    job.script.run_file(job, std::make_shared<ScriptFile>(LineReader(name)));
}

void jump(Job& job, Words& words) {
    const std::string file(words.word("the file's name, or SELF,"));
    job.script.jump(file, words.done() ? "" : words.word("the label"));
}

void label(Job& /*job*/, Words& words) { words.word("the label"); }

void log(Job& job, Words& words) {
    const std::string name(words.word("the file's name"));
    const bool appends = words.accept("append");
    words.finish();
    job.console.open_log(name, appends ? OutputFile::Mode::append : OutputFile::Mode::truncate);
}

void partition(Job& job, Words& words) {
    const bool is_for_those = words.yes_no("the choice");
    const auto [first, last] = take_range(words, "the partitions", 1, static_cast<std::int64_t>(job.partition.count));
    const std::size_t start = words.word("the command").data() - words.text().data();
    if (const auto index = static_cast<std::int64_t>(job.partition.index) + 1;
        is_for_those == (index >= first && index <= last)) {
        job.script.run_nested(job, words.text().substr(start));
    }
    words.seek(words.size());
}

void print(Job& job, Words& words) {
    const std::string text = substitute(job, std::string(words.word("the text"))) + '\n';
    std::string path;
    OutputFile::Mode mode = OutputFile::Mode::append;
    bool on_screen = true, is_for_all = false;
    while (!words.done()) {
        const std::string_view keyword = words.choice("keyword", {"file", "append", "screen", "universe"});
        if (keyword == "screen") {
            on_screen = words.yes_no(keyword);
        } else if (keyword == "universe") {
            is_for_all = words.yes_no(keyword);
        } else {
            path = words.word("the file's name");
            mode = keyword == "file" ? OutputFile::Mode::replace : OutputFile::Mode::append;
        }
    }
    if (on_screen) {
        job.console.write(text);
    }
    if (is_for_all && job.partition.count > 1 && !job.script.is_rehearsed()) {
        std::fputs(text.c_str(), stdout);
    }
    if (!path.empty()) {
        OutputFile file(path, mode);
        file.write(text);
        file.close();
    }
}

void quit(Job& /*job*/, Words& words) {
    throw Quit{words.done() ? 0 : static_cast<int>(words.integer("the exit status", 0, 255))};
}

}  // namespace

CommandTable control_commands() {
    return {{"clear", clear}, {"echo", echo}, {"if", if_then_else},     {"include", include}, {"jump", jump},
            {"label", label}, {"log", log},   {"partition", partition}, {"print", print},     {"quit", quit}};
}

}  // namespace brisk::lammps
