#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "backend/cpu/buffer.h"
#include "backend/cpu/kernels.h"
#include "model/pair_layer.h"
#include "plan/precision.h"

namespace brisk::cpu {

template <class Real>
Operand<Real> stream_operand(const Real* stream) {
    return {stream, ~std::size_t{0}};
}

/// An operand that is the same for all pairs.
template <class Real>
class Constant {
public:
    explicit Constant(double value) { std::fill_n(copies_, stream_padding, static_cast<Real>(value)); }

    Operand<Real> operand() const { return {copies_, 0}; }

private:
    alignas(cache_line) Real copies_[stream_padding];
};

/// One domain's room for the operands of a ColumnTable.
template <class Real>
struct OperandRoom {
    Buffer<Real> streams;
    std::vector<Operand<Real>> operands;
};

/// Columns of parameters as kernels want them. Those that are too long for registers lie side by side in rows of four,
/// so that one load fetches four of them.
template <class Real>
class ColumnTable {
public:
    explicit ColumnTable(const StreamKernels<Real>& kernels) : kernels_(&kernels) {}

    /// All columns that vary must be equally long. Returns the index of the first one's operand.
    std::size_t add(std::span<const PairColumn> columns);
    std::size_t add(const PairColumn& column) { return add({&column, 1}); }

    bool is_uniform() const { return varying_count_ == 0; }

    /// The operands of `count` pairs, given a stream of their row numbers. They last until the room is used again.
    const Operand<Real>* load(std::size_t count, const Real* rows, OperandRoom<Real>& room) const;

private:
    void add_varying(const std::vector<double>& values);

    struct Source {
        bool is_uniform;
        std::size_t index;  ///< Among the constants, or among the columns that vary.
    };

    const StreamKernels<Real>* kernels_;
    std::vector<Source> sources_;
    std::vector<Constant<Real>> constants_;
    std::vector<std::vector<Real>> short_columns_;
    std::vector<std::vector<Quad<Real>>> tables_;
    std::size_t varying_count_ = 0;
};

/// The distance between streams of `count` entries that share an array.
constexpr std::size_t stream_stride(std::size_t count) { return (count / stream_padding + 2) * stream_padding; }

template <class Real>
Real squared_cutoff_in(double cutoff) {
    return static_cast<Real>(squared_cutoff(cutoff, std::is_same_v<Real, float> ? Precision::mixed : Precision::full));
}

template <class Real>
PairColumn squared_cutoffs(PairColumn cutoffs) {
    std::ranges::transform(cutoffs.values, cutoffs.values.begin(), squared_cutoff_in<Real>);
    return cutoffs;
}

template <class Real>
Real longest_squared_cutoff(const PairColumn& cutoffs) {
    return squared_cutoff_in<Real>(std::ranges::max(cutoffs.values));
}

template <class Real>
std::vector<Quad<Real>> spline_rows(const std::vector<Cubic<double>>& pieces) {
    std::vector<Quad<Real>> rows(pieces.size());
    std::ranges::transform(pieces, rows.begin(), [](const Cubic<double>& c) {
        return Quad<Real>{{Real(c.c0), Real(c.c1), Real(c.c2), Real(c.c3)}};
    });
    return rows;
}

inline bool modifier_changes_force(const PairLayer& layer) {
    return layer.modifier &&
           std::visit([]<class Modifier>(const Modifier&) { return Modifier::changes_force; }, *layer.modifier);
}

}  // namespace brisk::cpu
