#include "frontend/lammps/command.h"
#include "frontend/lammps/interpreter.h"
#include "frontend/lammps/script/condition.h"
#include "frontend/lammps/script/console.h"
#include "frontend/lammps/script/script.h"

namespace brisk::lammps {
namespace {

void clear(Session& session, Words& words) {
    words.finish();
    start_over(session);
}

void echo(Session& session, Words& words) {
    session.console.set_echo(words.choice("echo style", {"none", "screen", "log", "both"}));
}

void if_then_else(Session& session, Words& words) {
    bool holds = condition_holds(substitute(session, std::string(words.word("the condition"))));
    words.choice("keyword", {"then"});
    while (true) {
        const auto at_next_branch = [&] { return words.done() || words.peek() == "elif" || words.peek() == "else"; };
        if (at_next_branch()) {
            words.fail_at(words.position(), "a command is missing");
        }
        while (!at_next_branch()) {
            const std::string_view command = words.word("a command");
            if (holds) {
                session.script.run_nested(session, command);
            }
        }
        if (holds || words.done()) {
            return words.seek(words.size());
        }
        holds = words.choice("keyword", {"elif", "else"}) == "else" ||
                condition_holds(substitute(session, std::string(words.word("the condition"))));
    }
}

void include(Session& session, Words& words) {
    const std::string name = substitute(session, std::string(words.word("the file's name")));
    words.finish();
    const auto file = std::make_shared<ScriptFile>(LineReader(name));
    check_support(*file);
    session.script.run_file(session, file);
}

void jump(Session& session, Words& words) {
    const std::string file(words.word("the file's name, or SELF,"));
    session.script.jump(file, words.done() ? "" : words.word("the label"));
}

void label(Session& /*session*/, Words& words) { words.word("the label"); }

void log(Session& session, Words& words) {
    const std::string name(words.word("the file's name"));
    const bool appends = words.accept("append");
    words.finish();
    session.console.open_log(name, appends ? OutputFile::Mode::append : OutputFile::Mode::truncate);
}

void print(Session& session, Words& words) {
    const std::string text = substitute(session, std::string(words.word("the text"))) + '\n';
    std::string path;
    OutputFile::Mode mode = OutputFile::Mode::append;
    bool on_screen = true;
    while (!words.done()) {
        const std::string_view keyword = words.choice("keyword", {"file", "append", "screen", "universe"});
        if (keyword == "screen") {
            on_screen = words.yes_no(keyword);
        } else if (keyword == "universe") {
            words.yes_no(keyword);
        } else {
            path = words.word("the file's name");
            mode = keyword == "file" ? OutputFile::Mode::replace : OutputFile::Mode::append;
        }
    }
    if (on_screen) {
        session.console.write(text);
    }
    if (!path.empty()) {
        OutputFile file(path, mode);
        file.write(text);
        file.close();
    }
}

void quit(Session& /*session*/, Words& words) {
    throw Quit{words.done() ? 0 : static_cast<int>(words.integer("the exit status", 0, 255))};
}

}  // namespace

CommandTable control_commands() {
    return {{"clear", clear}, {"echo", echo}, {"if", if_then_else}, {"include", include}, {"jump", jump},
            {"label", label}, {"log", log},   {"print", print},     {"quit", quit}};
}

}  // namespace brisk::lammps
