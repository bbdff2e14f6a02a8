#include "frontend/lammps/output/column_style.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "frontend/lammps/arguments.h"

namespace brisk::lammps {
namespace {

/// Negative numbers count from the last column.
std::size_t take_column(Words& words, std::size_t column_count) {
    const auto count = static_cast<std::int64_t>(column_count);
    const std::int64_t number = words.integer("the column", -count, count);
    if (number == 0) {
        words.fail("columns are numbered from 1");
    }
    return number > 0 ? number - 1 : count + number;
}

}  // namespace

void ColumnStyle::take_format(Words& words, std::size_t column_count) {
    if (words.accept("none")) {
        line_.clear();
        integer_ = real_ = std::nullopt;
        single_.clear();
    } else if (words.accept("line")) {
        Words formats({}, {.comment = 0});
        formats.assign(0, words.word("the format"));
        line_.clear();
        while (!formats.done()) {
            line_.emplace_back(formats.word("a format"));
        }
        if (line_.size() < column_count) {
            words.fail(fmt::format("there are {} columns, but only {} formats", column_count, line_.size()));
        }
    } else if (words.accept("int")) {
        integer_.emplace(words.word("the format"));
    } else if (words.accept("float")) {
        real_.emplace(words.word("the format"));
    } else {
        IntegerRange range;
        if (words.peek().starts_with('-')) {
            range.first = range.second = static_cast<std::int64_t>(take_column(words, column_count)) + 1;
        } else {
            range =
                take_range(words, "the column (or line, int, float, none)", 1, static_cast<std::int64_t>(column_count));
        }
        const NumberFormat format(words.word("the format"));
        for (std::int64_t column = range.first; column <= range.second; ++column) {
            single_.insert_or_assign(column - 1, format);
        }
    }
}

void ColumnStyle::take_heading(Words& words, std::span<const std::string> columns) {
    if (words.accept("default")) {
        return headings_.clear();
    }
    std::size_t column = 0;
    if (parse_integer(words.peek())) {
        column = take_column(words, columns.size());
    } else {
        column = std::ranges::find(columns, words.word("the column")) - columns.begin();
        if (column == columns.size()) {
            words.fail("there is no such column");
        }
    }
    headings_[column] = words.word("the heading");
}

std::optional<NumberFormat> ColumnStyle::own_format_of(std::size_t column) const {
    if (const auto single = single_.find(column); single != single_.end()) {
        return single->second;
    }
    return column < line_.size() ? std::optional(line_[column]) : std::nullopt;
}

std::optional<NumberFormat> ColumnStyle::format_of(std::size_t column, bool is_integer) const {
    const std::optional<NumberFormat>& for_kind = is_integer ? integer_ : real_;
    return for_kind && !single_.contains(column) ? for_kind : own_format_of(column);
}

std::string ColumnStyle::heading_of(std::size_t column, std::string_view usual) const {
    const auto own = headings_.find(column);
    return own == headings_.end() || own->second == "default" ? std::string(usual) : own->second;
}

}  // namespace brisk::lammps
