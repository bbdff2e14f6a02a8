#pragma once

// For styles that work out all their numbers at once.

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <vector>

#include "base/tensor.h"
#include "frontend/lammps/compute/compute.h"

namespace brisk::lammps {

using Series = std::vector<double>;

Series series_of(const Values& values);

/// Numbers in rows, at first zero. A row belongs to an atom, a chunk or a bin.
class Table {
public:
    Table() = default;
    Table(std::size_t rows, std::size_t width) : width_(width), cells_(rows * width) {}
    static Table of_one_row(std::initializer_list<double> cells);
    /// Scalars give one row. Throws Error unless all have the same length.
    static Table of_columns(std::span<const Quantity> columns, const Snapshot& now);

    std::size_t width() const { return width_; }
    std::size_t rows() const { return cells_.size() / width_; }
    std::span<double> operator[](std::size_t row) { return {cells_.data() + row * width_, width_}; }
    std::span<const double> operator[](std::size_t row) const { return {cells_.data() + row * width_, width_}; }
    Series& cells() { return cells_; }
    const Series& cells() const { return cells_; }

    void set_row(std::size_t row, std::initializer_list<double> cells);
    void set_row(std::size_t row, const Vec3d& vector) { set_row(row, {vector.x, vector.y, vector.z}); }
    void set_row(std::size_t row, const Tensor& t) { set_row(row, {t.xx, t.yy, t.zz, t.xy, t.xz, t.yz}); }
    /// Throws Error unless it has as many rows.
    void add(const Table& other, double factor = 1);
    void divide(double divisor);

    /// Valid while the table lives.
    Values column(std::size_t index) const;

private:
    void require_rows(std::size_t count) const;

    std::size_t width_ = 1;
    Series cells_;
};

/// A compute's table, which is made once for all that read it at one step.
struct Tabulation {
    const Compute& owner;
    Needs needs;
    std::function<Table(const Snapshot&)> make;
    std::optional<std::size_t> rows;  ///< If it is known, asking for the length of a column costs nothing.

    /// Of the first row.
    Quantity cell(std::size_t index, bool is_extensive = false) const;
    std::vector<Quantity> cells(std::size_t first, std::size_t count, bool is_extensive = false) const;
    std::vector<Quantity> columns(Shape shape, std::size_t width) const;

    ComputeOutputs for_atoms(std::size_t width) const;
    ComputeOutputs for_rows(std::size_t width) const;
};

/// One column is a per-atom vector, and several are an array.
ComputeOutputs per_atom_outputs(std::vector<Quantity> columns);
/// One column is a global vector, and several are an array.
ComputeOutputs global_outputs(std::vector<Quantity> columns);
/// The columns of a table that outlives them.
std::vector<Quantity> columns_of(const Table& table, std::size_t width);

}  // namespace brisk::lammps
