#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <span>
#include <vector>

#include "model/pair_layer.h"

namespace brisk {

/// The numbers of a Parameters<double>, in order of declaration.
template <class Parameters>
auto flatten(const Parameters& parameters) {
    return std::bit_cast<std::array<double, sizeof(Parameters) / sizeof(double)>>(parameters);
}

/// Fills columns row by row. A column stays one number until a row differs, and rows that are never set repeat the
/// first one that was, so they are harmless to compute with.
class ColumnBuilder {
public:
    explicit ColumnBuilder(std::size_t row_count) : row_count_(row_count) {}

    void set(std::size_t row, std::span<const double> values);

    /// Columns of zeros if no row was set.
    std::vector<PairColumn> finish(std::size_t column_count) &&;

private:
    std::size_t row_count_;
    std::vector<PairColumn> columns_;
};

/// One number if all `values` are the same.
PairColumn collapse(std::vector<double> values);

}  // namespace brisk
