#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/words.h"
#include "io/number_format.h"

namespace brisk::lammps {

/// The formats and headings that thermo_modify and dump_modify give to columns.
class ColumnStyle {
public:
    /// Takes the words after "format".
    void take_format(Words& words, std::size_t column_count);
    /// Takes the words after "colname".
    void take_heading(Words& words, std::span<const std::string> columns);

    /// Empty where the default holds.
    std::optional<NumberFormat> format_of(std::size_t column, bool is_integer) const;
    /// For a column of text, which the formats for numbers leave alone.
    std::optional<NumberFormat> own_format_of(std::size_t column) const;
    std::string heading_of(std::size_t column, std::string_view usual) const;

private:
    std::vector<NumberFormat> line_;
    std::optional<NumberFormat> integer_, real_;
    std::map<std::size_t, NumberFormat> single_;
    std::map<std::size_t, std::string> headings_;
};

}  // namespace brisk::lammps
