#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/pair_layer.h"
#include "trace/traced.h"

namespace brisk::gpu {

/// A cubic from a kernel's array of four-vectors of the C type `type`.
Cubic<Traced> traced_piece(std::string_view type, std::string_view array, const Traced& index);

/// What such an array holds.
std::vector<double> coefficients_of(std::span<const Cubic<double>> pieces);

/// The `source` of traced formulas. A column that is the same everywhere becomes a constant; the others make up the
/// rows of a table, which the traced function indexes with its argument `row`.
class ParameterTable {
public:
    /// `buffer` is the table's name in the kernels.
    explicit ParameterTable(std::string buffer) : buffer_(std::move(buffer)) {}

    Traced load(const PairColumn& column) const;
    /// Whether a pair that is `listed`, at squared distance `r2`, is inside the cut-off.
    Traced::Condition reaches(const PairColumn& cutoff) const;
    static Cubic<Traced> piece(const Traced& index) { return traced_piece("real4", "spline_pieces", index); }

    /// What the traced text needs before it, once all columns are known.
    std::string definitions() const;
    std::vector<double> rows() const;

private:
    std::size_t row_length() const;

    std::string buffer_;
    mutable std::vector<std::vector<double>> columns_;
};

}  // namespace brisk::gpu
