#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/line_reader.h"

namespace brisk::lammps {

/// One command's text, with its continuation lines joined.
struct ScriptLine {
    std::string file;
    std::int64_t number = 0;
    std::string text;

    /// Splits `command`, which is this line without its comment and perhaps with variables replaced.
    Words split(std::string_view command) const;
};

/// The lines of one script. They are read as they are asked for, so that a script can be typed in, and are kept, so
/// that a jump can go back.
class ScriptFile {
public:
    explicit ScriptFile(LineReader reader) : name_(reader.name()), reader_(std::move(reader)) {}

    const std::string& name() const { return name_; }
    /// Empty past the end.
    std::optional<ScriptLine> line(std::size_t index);
    /// The index of the first line that sets this label.
    std::optional<std::size_t> find_label(std::string_view label);

private:
    bool read_line();

    std::string name_;
    std::optional<LineReader> reader_;
    std::vector<ScriptLine> lines_;
};

/// The position after the quoted text that starts at `at`, or after the character there if it is no quote.
std::size_t skip_quoted(std::string_view text, std::size_t at);
std::string_view without_comment(std::string_view text);

}  // namespace brisk::lammps
