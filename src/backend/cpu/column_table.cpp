#include "backend/cpu/column_table.h"

namespace brisk::cpu {

template <class Real>
std::size_t ColumnTable<Real>::add(std::span<const PairColumn> columns) {
    const std::size_t first = sources_.size();
    for (const PairColumn& column : columns) {
        if (column.is_uniform()) {
            sources_.push_back({true, constants_.size()});
            constants_.emplace_back(column[0]);
        } else {
            add_varying(column.values);
            sources_.push_back({false, varying_count_++});
        }
    }
    return first;
}

template <class Real>
void ColumnTable<Real>::add_varying(const std::vector<double>& values) {
    if (values.size() <= kernels_->short_column) {
        short_columns_.emplace_back(values.begin(), values.end()).resize(kernels_->short_column);
        return;
    }
    const auto place = static_cast<int>(varying_count_ % cluster_size);
    if (place == 0) {
        tables_.emplace_back(values.size());
    }
    for (std::size_t row = 0; row < values.size(); ++row) {
        tables_.back()[row][place] = static_cast<Real>(values[row]);
    }
}

template <class Real>
const Operand<Real>* ColumnTable<Real>::load(std::size_t count, const Real* rows, OperandRoom<Real>& room) const {
    const std::size_t stride = stream_stride(count);
    room.streams.reset((short_columns_.size() + tables_.size() * cluster_size) * stride);
    for (std::size_t column = 0; column < short_columns_.size(); ++column) {
        kernels_->pick(count, rows, short_columns_[column].data(), &room.streams[column * stride]);
    }
    for (std::size_t table = 0; table < tables_.size(); ++table) {
        kernels_->look_up(count, rows, tables_[table].data(), &room.streams[table * cluster_size * stride], stride);
    }
    room.operands.clear();
    for (const Source& source : sources_) {
        room.operands.push_back(source.is_uniform ? constants_[source.index].operand()
                                                  : stream_operand(&room.streams[source.index * stride]));
    }
    return room.operands.data();
}

template class ColumnTable<float>;
template class ColumnTable<double>;

}  // namespace brisk::cpu
