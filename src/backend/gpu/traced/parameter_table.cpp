#include "backend/gpu/traced/parameter_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "plan/precision.h"

namespace brisk::gpu {

Traced ParameterTable::load(const PairColumn& column) const {
    if (column.is_uniform()) {
        return Traced::uniform(column[0]);
    }
    const auto index = std::ranges::find(columns_, column.values) - columns_.begin();
    if (index == std::ssize(columns_)) {
        columns_.push_back(column.values);
    }
    return Traced::input(fmt::format("row_value({0}, {0}_width, row, {1})", buffer_, index));
}

Traced::Condition ParameterTable::reaches(const PairColumn& cutoff) const {
    PairColumn bound = cutoff;
    for (double& value : bound.values) {
        value = squared_cutoff(value, Traced::is_single() ? Precision::mixed : Precision::full);
    }
    return {fmt::format("(listed & (r2 < {}))", load(bound).text())};
}

std::vector<double> coefficients_of(std::span<const Cubic<double>> pieces) {
    std::vector<double> coefficients;
    coefficients.reserve(4 * pieces.size());
    for (const Cubic<double>& piece : pieces) {
        coefficients.insert(coefficients.end(), {piece.c0, piece.c1, piece.c2, piece.c3});
    }
    return coefficients;
}

Cubic<Traced> traced_piece(std::string_view type, std::string_view array, const Traced& index) {
    const std::string name = Traced::define(type, fmt::format("{}[(uint){}]", array, index.text())).text();
    return {Traced::input(name + ".x"), Traced::input(name + ".y"), Traced::input(name + ".z"),
            Traced::input(name + ".w")};
}

std::string ParameterTable::definitions() const { return fmt::format("#define {}_width {}\n", buffer_, row_length()); }

/// Rows are padded so that they load as whole vectors.
std::size_t ParameterTable::row_length() const { return columns_.size() <= 2 ? 2 : (columns_.size() + 3) / 4 * 4; }

std::vector<double> ParameterTable::rows() const {
    const std::size_t width = row_length();
    std::vector<double> table;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        const std::vector<double>& values = columns_[column];
        table.resize(std::max(table.size(), values.size() * width));
        for (std::size_t row = 0; row < values.size(); ++row) {
            table[row * width + column] = values[row];
        }
    }
    return table;
}

}  // namespace brisk::gpu
