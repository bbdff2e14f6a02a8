#include "frontend/lammps/compute/table.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/lammps/formula/snapshot.h"

namespace brisk::lammps {

Series series_of(const Values& values) {
    Series series(values.size);
    for (std::size_t index = 0; index < series.size(); ++index) {
        series[index] = values[index];
    }
    return series;
}

Table Table::of_one_row(std::initializer_list<double> cells) {
    Table table(1, cells.size());
    table.set_row(0, cells);
    return table;
}

Table Table::of_columns(std::span<const Quantity> columns, const Snapshot& now) {
    Table table;
    for (std::size_t index = 0; index < columns.size(); ++index) {
        const Values values = columns[index].evaluate(now);
        const std::size_t rows = columns[index].shape == Shape::scalar ? 1 : values.size;
        if (index == 0) {
            table = Table(rows, columns.size());
        }
        table.require_rows(rows);
        for (std::size_t row = 0; row < rows; ++row) {
            table[row][index] = values[row];
        }
    }
    return table;
}

void Table::require_rows(std::size_t count) const {
    if (count != rows()) {
        throw Error(fmt::format("vectors of lengths {} and {} cannot be combined", rows(), count));
    }
}

void Table::set_row(std::size_t row, std::initializer_list<double> cells) {
    std::ranges::copy(cells, (*this)[row].begin());
}

void Table::add(const Table& other, double factor) {
    require_rows(other.rows());
    for (std::size_t index = 0; index < cells_.size(); ++index) {
        cells_[index] += factor * other.cells_[index];
    }
}

void Table::divide(double divisor) {
    for (double& cell : cells_) {
        cell /= divisor;
    }
}

Values Table::column(std::size_t index) const {
    return {.size = rows(), .element = [this, index](std::size_t row) { return cells_[row * width_ + index]; }};
}

Quantity Tabulation::cell(std::size_t index, bool is_extensive) const {
    Quantity quantity = scalar_quantity(needs, [key = &owner, make = make, index](const Snapshot& now) {
        return now.once(key, [&] { return make(now); })[0][index];
    });
    quantity.is_extensive = is_extensive;
    return quantity;
}

std::vector<Quantity> Tabulation::cells(std::size_t first, std::size_t count, bool is_extensive) const {
    std::vector<Quantity> all;
    all.reserve(count);
    for (std::size_t index = first; index < first + count; ++index) {
        all.push_back(cell(index, is_extensive));
    }
    return all;
}

std::vector<Quantity> Tabulation::columns(Shape shape, std::size_t width) const {
    const auto shared = std::make_shared<const Tabulation>(*this);
    std::vector<Quantity> all;
    all.reserve(width);
    for (std::size_t index = 0; index < width; ++index) {
        all.push_back({shape, needs, [shared, index](const Snapshot& now) {
                           const auto table = [&self = *shared, &now]() -> const Table& {
                               return now.once(&self.owner, [&] { return self.make(now); });
                           };
                           if (!shared->rows) {
                               return table().column(index);
                           }
                           return Values{.size = *shared->rows,
                                         .element = [table, index](std::size_t row) { return table()[row][index]; }};
                       }});
    }
    return all;
}

ComputeOutputs Tabulation::for_atoms(std::size_t width) const {
    return per_atom_outputs(columns(Shape::per_atom, width));
}

ComputeOutputs Tabulation::for_rows(std::size_t width) const { return global_outputs(columns(Shape::vector, width)); }

ComputeOutputs per_atom_outputs(std::vector<Quantity> columns) {
    return columns.size() == 1 ? ComputeOutputs{.per_atom = std::move(columns[0])}
                               : ComputeOutputs{.columns = std::move(columns)};
}

ComputeOutputs global_outputs(std::vector<Quantity> columns) {
    return columns.size() == 1 ? ComputeOutputs{.vector = std::move(columns[0])}
                               : ComputeOutputs{.array = std::move(columns)};
}

std::vector<Quantity> columns_of(const Table& table, std::size_t width) {
    std::vector<Quantity> all;
    all.reserve(width);
    for (std::size_t index = 0; index < width; ++index) {
        all.push_back({Shape::vector, need::nothing, [&table, index](const Snapshot&) { return table.column(index); }});
    }
    return all;
}

}  // namespace brisk::lammps
