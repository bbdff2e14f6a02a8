#include "model/column_builder.h"

#include <algorithm>
#include <functional>

namespace brisk {

void ColumnBuilder::set(std::size_t row, std::span<const double> values) {
    for (std::size_t index = 0; index < values.size(); ++index) {
        if (index == columns_.size()) {
            columns_.push_back({{values[index]}});
        }
        PairColumn& column = columns_[index];
        if (const double old = column[row]; old != values[index]) {
            column.values.resize(row_count_, old);
            column.values[row] = values[index];
        }
    }
}

std::vector<PairColumn> ColumnBuilder::finish(std::size_t column_count) && {
    columns_.resize(column_count, PairColumn{{0.0}});
    return std::move(columns_);
}

PairColumn collapse(std::vector<double> values) {
    if (std::ranges::adjacent_find(values, std::not_equal_to{}) == values.end()) {
        return {{values.front()}};
    }
    return {std::move(values)};
}

}  // namespace brisk
