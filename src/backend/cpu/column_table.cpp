#include "backend/cpu/column_table.h"

#include "plan/precision.h"

namespace brisk::cpu {

template <class Real>
std::size_t ColumnTable<Real>::add(std::span<const PairColumn> columns) {
    const std::size_t first = sources_.size();
    for (const PairColumn& column : columns) {
        if (column.is_uniform()) {
            sources_.push_back({true, constants_.size()});
            constants_.emplace_back(column[0]);
            continue;
        }
        const auto place = static_cast<int>(varying_count_ % cluster_size);
        if (place == 0) {
            tables_.emplace_back(column.values.size());
        }
        for (std::size_t row = 0; row < column.values.size(); ++row) {
            tables_.back()[row][place] = static_cast<Real>(column.values[row]);
        }
        sources_.push_back({false, varying_count_++});
    }
    return first;
}

template <class Real>
const Operand<Real>* ColumnTable<Real>::load(const StreamKernels<Real>& kernels, std::size_t count, const Real* rows,
                                             OperandRoom<Real>& room) const {
    const std::size_t stride = stream_stride(count);
    room.streams.reset(tables_.size() * cluster_size * stride);
    for (std::size_t table = 0; table < tables_.size(); ++table) {
        kernels.look_up(count, rows, tables_[table].data(), &room.streams[table * cluster_size * stride], stride);
    }
    room.operands.clear();
    for (const Source& source : sources_) {
        room.operands.push_back(source.is_uniform ? constants_[source.index].operand()
                                                  : stream_operand(&room.streams[source.index * stride]));
    }
    return room.operands.data();
}

template <class Real>
PairColumn squared_cutoffs(PairColumn cutoffs) {
    for (double& value : cutoffs.values) {
        value = squared_cutoff(value, std::is_same_v<Real, float> ? Precision::mixed : Precision::full);
    }
    return cutoffs;
}

template class ColumnTable<float>;
template class ColumnTable<double>;
template PairColumn squared_cutoffs<float>(PairColumn cutoffs);
template PairColumn squared_cutoffs<double>(PairColumn cutoffs);

}  // namespace brisk::cpu
