#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "base/words.h"
#include "frontend/gromacs/input/functions.h"

namespace brisk::gromacs {

/// A directive whose lines are atoms, a function number and parameters.
struct TermDirective {
    std::string_view name;
    std::size_t atom_count;       ///< As written.
    std::string_view type_table;  ///< The directive that gives parameters by bond type, if any.
};

/// Both take a plain_key, and return null for any other directive.
const TermDirective* find_term_directive(std::string_view name);
const TermDirective* find_type_table(std::string_view name);

/// What a function number means under a directive.
struct TermSyntax {
    std::string_view directive;
    int number;
    std::optional<Function> function;  ///< None if it is not supported.
    std::size_t value_count = 0;       ///< As written, for state A.
    bool has_state_b = false;
};

/// The last word taken from `line` is blamed for a number that does not exist.
const TermSyntax& find_syntax(const TermDirective& directive, std::int64_t number, const Words& line);

using TermValues = std::array<double, 6>;

/// Takes the values of state A, and passes over those of state B. The other words of the line may not start like a
/// number: they are taken for a comment that lacks its semicolon.
TermValues read_values(const TermSyntax& syntax, Words& line);

bool starts_like_number(std::string_view word);

}  // namespace brisk::gromacs
