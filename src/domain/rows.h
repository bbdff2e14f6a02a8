#pragma once

#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

namespace brisk::domain {

/// Rows of any lengths, one after the other.
template <class T>
struct Rows {
    std::vector<std::size_t> starts{0};
    std::vector<T> values;

    std::span<const T> operator[](std::size_t row) const {
        return std::span{values}.subspan(starts[row], starts[row + 1] - starts[row]);
    }

    void append(std::span<const T> row) {
        values.insert(values.end(), row.begin(), row.end());
        starts.push_back(values.size());
    }

    /// `for_each_run(add)` calls `add(row, span)` in any order of rows, and alike each time.
    template <class ForEachRun>
    static Rows gather(std::size_t row_count, const ForEachRun& for_each_run) {
        Rows rows{std::vector<std::size_t>(row_count + 1)};
        for_each_run([&](std::size_t row, std::span<const T> run) { rows.starts[row + 1] += run.size(); });
        rows.values.resize(std::reduce(rows.starts.begin(), rows.starts.end()));
        std::exclusive_scan(rows.starts.begin(), rows.starts.end(), rows.starts.begin(), std::size_t{0});
        for_each_run([&](std::size_t row, std::span<const T> run) {
            for (const T& value : run) {
                rows.values[rows.starts[row + 1]++] = value;
            }
        });
        return rows;
    }
};

}  // namespace brisk::domain
