#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "backend/cpu/buffer.h"
#include "backend/cpu/kernels.h"
#include "model/pair_layer.h"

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

/// Columns of parameters as kernels want them. Those that depend on the types lie side by side in rows of four, so
/// that one load fetches four of them.
template <class Real>
class ColumnTable {
public:
    /// Returns the index of the first one's operand.
    std::size_t add(std::span<const PairColumn> columns);
    std::size_t add(const PairColumn& column) { return add({&column, 1}); }

    bool is_uniform() const { return varying_count_ == 0; }

    /// The operands of `count` pairs, given a stream of their row numbers. They last until the room is used again.
    const Operand<Real>* load(const StreamKernels<Real>& kernels, std::size_t count, const Real* rows,
                              OperandRoom<Real>& room) const;

private:
    struct Source {
        bool is_uniform;
        std::size_t index;  ///< Among the constants, or among the columns that vary.
    };

    std::vector<Source> sources_;
    std::vector<Constant<Real>> constants_;
    std::vector<std::vector<Quad<Real>>> tables_;
    std::size_t varying_count_ = 0;
};

/// The distance between streams of `count` entries that share an array.
constexpr std::size_t stream_stride(std::size_t count) { return (count / stream_padding + 2) * stream_padding; }

/// The bound on r^2 for each cut-off.
template <class Real>
PairColumn squared_cutoffs(PairColumn cutoffs);

template <class Real>
Real longest_squared_cutoff(const PairColumn& cutoffs) {
    return static_cast<Real>(squared_cutoffs<Real>({{std::ranges::max(cutoffs.values)}})[0]);
}

}  // namespace brisk::cpu
