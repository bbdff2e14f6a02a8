#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/words.h"
#include "frontend/lammps/job.h"

namespace brisk::lammps {

/// Which word of a command names a style, so that one that Brisk lacks is refused before the script starts.
struct StyleWord {
    std::size_t index = 0;
    std::vector<std::string_view> (*names)() = nullptr;
};

struct Command {
    std::string_view name;
    /// Gets the words after the name. One that it leaves over is an error.
    void (*run)(Job& job, Words& words);
    StyleWord style;
    /// Refuses unsupported words that are not a style, also before the script starts.
    void (*check)(Words& words) = nullptr;
    /// False for the commands of the language itself, such as print and variable.
    bool may_change_system = true;
};

/// Each file of commands ends in such a table; registry.cpp lists the tables.
using CommandTable = std::vector<Command>;

const CommandTable& all_commands();

/// The `name` of each row of a table.
template <const auto& Table>
std::vector<std::string_view> names_in() {
    std::vector<std::string_view> names;
    for (const auto& row : Table) {
        names.push_back(row.name);
    }
    return names;
}

/// A style's name without /gpu, /kk, /omp and the like.
std::string_view without_accelerator(std::string_view style);

/// Takes one of `names`, with or without an accelerator suffix, and returns its index.
std::size_t take_style(Words& words, std::string_view kind, std::span<const std::string_view> names);

template <const auto& Table>
const auto& take_style(Words& words, std::string_view kind) {
    return std::data(Table)[take_style(words, kind, names_in<Table>())];
}

}  // namespace brisk::lammps
