#include "frontend/gromacs/input/preprocessor.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "frontend/gromacs/input/data_folders.h"

namespace brisk::gromacs {
namespace {

constexpr std::size_t deepest_nesting = 64;

std::string_view without_comment(std::string_view text) { return trimmed(text.substr(0, text.find(';'))); }

/// Removes from the front of `text` the characters that agree with its first one on `test`.
template <class Test>
std::string_view take_run(std::string_view& text, const Test& test) {
    const auto end = std::ranges::find(text, !test(text.front()), test);
    const std::string_view run(text.begin(), end);
    text.remove_prefix(run.size());
    return run;
}

}  // namespace

bool Preprocessor::File::is_active() const { return std::ranges::all_of(conditions, &Condition::holds); }

Preprocessor::Preprocessor(const std::string& path, const PreprocessorOptions& options, Problems& problems)
    : folders_(options.folders), problems_(problems) {
    for (const std::string& macro : options.macros) {
        const std::size_t equals = macro.find('=');
        define(macro.substr(0, equals), equals == std::string::npos ? "" : macro.substr(equals + 1));
    }
    open(path);
}

void Preprocessor::define(const std::string& macro, const std::string& value) {
    macros_[macro] = value;
    initials_.set(static_cast<unsigned char>(macro[0]));
}

void Preprocessor::open(const std::string& path) { files_.push_back({LineReader(path, {.comment = ';'})}); }

void Preprocessor::close() {
    const File& file = files_.back();
    for (const Condition& condition : file.conditions) {
        problems_.add(condition.holds ? Severity::note : Severity::warning,
                      fmt::format("{}:{}", file.lines.name(), condition.line),
                      "this condition has no #endif, so it reaches to the end of its file");
    }
    files_.pop_back();
}

Words* Preprocessor::next() {
    while (!files_.empty()) {
        LineReader& lines = files_.back().lines;
        if (!lines.next_line()) {
            close();
        } else if (std::string_view text = lines.line(); take_symbol(text, '#')) {
            obey(without_comment(text));
        } else if (files_.back().is_active()) {
            const std::int64_t number = lines.line_number();
            joined_ = text;
            join_continued_lines(joined_);
            expanded_.clear();
            expand(without_comment(joined_), expanded_);
            lines.words().assign(number, expanded_);
            if (lines.words().size() > 0) {
                return &lines.words();
            }
        }
    }
    return nullptr;
}

void Preprocessor::join_continued_lines(std::string& text) {
    LineReader& lines = files_.back().lines;
    bool is_in_comment = text.find(';') != std::string::npos;
    while (text.ends_with('\\')) {
        text.back() = ' ';
        if (!lines.next_line()) {
            return;
        }
        if (std::string_view next = lines.line(); take_symbol(next, '#')) {
            obey(without_comment(next));
            return;
        }
        if (is_in_comment && !without_comment(lines.line()).empty()) {
            problems_.add(Severity::note, fmt::format("{}:{}", lines.name(), lines.line_number()),
                          "this line is part of a comment, because the comment above it ends in a backslash");
        }
        is_in_comment |= lines.line().find(';') != std::string::npos;
        text += trimmed(lines.line());
    }
}

void Preprocessor::obey(std::string_view directive) {
    const std::string_view name = directive.empty() ? directive : take_run(directive, is_letter);
    File& file = files_.back();
    Words& line = file.lines.words();
    line.assign(file.lines.line_number(), fmt::format("#{} {}", name, trimmed(directive)));
    line.set_subject({});
    line.seek(1);
    if (obey_condition(name, line) || !file.is_active()) {
        return;
    }
    if (name == "include") {
        include(trimmed(directive), line);
    } else if (name == "define") {
        const std::string macro(line.word("the macro's name"));
        define(macro, line.rest());
    } else if (name == "undef") {
        macros_.erase(std::string(line.word("the macro's name")));
    } else if (name == "error") {
        line.fail_line(fmt::format("the topology stops with: {}", trimmed(directive)));
    } else {
        line.fail_at(0, "unknown preprocessor directive",
                     "there are #include, #define, #undef, #ifdef, #ifndef, #else, #endif and #error; a comment starts "
                     "with \";\"");
    }
}

bool Preprocessor::obey_condition(std::string_view name, Words& line) {
    std::vector<Condition>& conditions = files_.back().conditions;
    if (name == "ifdef" || name == "ifndef") {
        if (conditions.size() == deepest_nesting) {
            line.fail_line(fmt::format("conditions are nested more than {} deep", deepest_nesting));
        }
        conditions.push_back(
            {is_defined(line.word("the macro's name")) == (name == "ifdef"), false, line.line_number()});
    } else if (name == "else") {
        if (conditions.empty() || conditions.back().has_else) {
            line.fail_at(0, "this #else has no #ifdef or #ifndef");
        }
        conditions.back() = {!conditions.back().holds, true, conditions.back().line};
    } else if (name == "endif") {
        if (conditions.empty()) {
            line.fail_at(0, "this #endif has no #ifdef or #ifndef");
        }
        conditions.pop_back();
    } else if (name == "if" || name == "elif") {
        line.fail_at(0, "a topology has no conditions but #ifdef and #ifndef");
    } else {
        return false;
    }
    return true;
}

void Preprocessor::include(std::string_view argument, const Words& line) {
    const std::size_t end = argument.find(argument.starts_with('<') ? '>' : '"', 1);
    if ((!argument.starts_with('<') && !argument.starts_with('"')) || end == std::string_view::npos) {
        line.fail_at(1, "the name of an included file must stand in double quotes");
    }
    if (files_.size() == deepest_nesting) {
        line.fail_at(1, fmt::format("files are included more than {} deep", deepest_nesting),
                     "does one include itself?");
    }
    const std::string_view name = argument.substr(1, end - 1);
    const std::filesystem::path here = std::filesystem::path(files_.back().lines.name()).parent_path();
    std::vector<std::filesystem::path> folders{here};
    for (const std::string& folder : folders_) {
        folders.insert(folders.end(), {here / folder, folder});
    }
    auto path = find_file(name, folders);
    if (!path) {
        folders = data_folders();
        folders.insert(folders.end(), {std::filesystem::path(files_.front().lines.name()).parent_path(), ""});
        path = find_file(name, folders);
    }
    if (!path) {
        line.fail_at(1, fmt::format("cannot find \"{}\"", name),
                     name.find(".ff/") != std::string_view::npos
                         ? "copy the force field's folder here, name the folder above it in GMXLIB, or put gmx on PATH"
                         : "it is looked for beside this file, then through the include key, GMXLIB and GROMACS");
    }
    line.blame([&] { open(path->string()); });
}

void Preprocessor::expand(std::string_view text, std::string& result) {
    while (!text.empty()) {
        // A macro's name may hold any symbol, and a plain one may be part of a word, as in -FORCE.
        std::string_view word = take_run(text, is_blank);
        if (!expand_macro(word, result)) {
            while (!word.empty()) {
                const std::string_view part = take_run(word, is_name_character);
                if (!expand_macro(part, result)) {
                    result += part;
                }
            }
        }
    }
}

bool Preprocessor::expand_macro(std::string_view name, std::string& result) {
    const auto macro = initials_[static_cast<unsigned char>(name[0])] ? macros_.find(name) : macros_.end();
    if (macro == macros_.end() || macro->second.empty() || std::ranges::count(expanding_, name) > 0) {
        return false;
    }
    if (expanding_.size() == deepest_nesting || result.size() > LineReader::longest_line) {
        const LineReader& lines = files_.back().lines;
        throw InputError(
            fmt::format("{}:{}: the macro {} grows without bound", lines.name(), lines.line_number(), name));
    }
    expanding_.push_back(name);
    expand(macro->second, result);
    expanding_.pop_back();
    return true;
}

}  // namespace brisk::gromacs
