#include "api/window.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace brisk::api {
namespace {

constexpr std::uint32_t lanes = ImageColumns::padding;
using Doubles = double __attribute__((vector_size(8 * lanes)));
using Longs = std::int64_t __attribute__((vector_size(8 * lanes)));
using Indices = std::uint32_t __attribute__((vector_size(4 * lanes)));

/// For each set of lanes, its members.
constexpr std::array<std::array<std::uint32_t, lanes>, 1 << lanes> members_of = [] {
    std::array<std::array<std::uint32_t, lanes>, 1 << lanes> table{};
    for (std::uint32_t set = 0; set < table.size(); ++set) {
        for (std::uint32_t rest = set, count = 0; rest != 0; rest &= rest - 1) {
            table[set][count++] = std::countr_zero(rest);
        }
    }
    return table;
}();

/// Whether a candidate is in range cannot be foreseen, so this does not branch on it.
#ifdef __x86_64__
__attribute__((target_clones("avx2", "default")))
#endif
std::uint32_t*
sift_stretches(const ImageColumns& columns, const std::array<std::uint32_t, 9>& low,
               const std::array<std::uint32_t, 9>& high, std::uint32_t own, double squared_cutoff,
               std::uint32_t* kept) {
    const double *x = columns.x.data(), *y = columns.y.data(), *z = columns.z.data();
    const Vec3d at = columns.images[own].position;
    for (std::size_t stretch = 0; stretch < low.size(); ++stretch) {
        for (std::uint32_t first = low[stretch], end = high[stretch]; first < end; first += lanes) {
            Doubles dx, dy, dz;
            std::memcpy(&dx, x + first, sizeof dx);
            std::memcpy(&dy, y + first, sizeof dy);
            std::memcpy(&dz, z + first, sizeof dz);
            dx -= at.x, dy -= at.y, dz -= at.z;
            const Longs hits = (dx * dx + dy * dy + dz * dz < squared_cutoff) & Longs{1, 2, 4, 8};
            const Longs pairs = hits | __builtin_shufflevector(hits, hits, 2, 3, 0, 1);
            const auto set = static_cast<std::uint32_t>(pairs[0] | pairs[1]) &
                             ((1U << std::min(end - first, lanes)) - 1) & ~(1U << std::min(own - first, lanes));
            Indices indices;
            std::memcpy(&indices, members_of[set].data(), sizeof indices);
            indices += first;
            std::memcpy(kept, &indices, sizeof indices);
            kept += std::popcount(set);
        }
    }
    return kept;
}

}  // namespace

Window::Window(const ImageColumns& columns, std::size_t column) : columns_(columns) {
    for (std::size_t k = 0; k < low_.size() && columns.starts[column] < columns.starts[column + 1]; ++k) {
        low_[k] = high_[k] = columns.starts[columns.neighbour(column, k)];
        end_[k] = columns.starts[columns.neighbour(column, k) + 1];
    }
}

void Window::slide_to(double first_x, double last_x, double cutoff) {
    const double* const x = columns_.x.data();
    most_written_ = lanes;
    for (std::size_t k = 0; k < low_.size(); ++k) {
        while (high_[k] < end_[k] && x[high_[k]] - last_x < cutoff) {
            ++high_[k];
        }
        while (low_[k] < high_[k] && first_x - x[low_[k]] >= cutoff) {
            ++low_[k];
        }
        most_written_ += high_[k] - low_[k];
    }
}

std::uint32_t* Window::sift(std::uint32_t own, double squared_cutoff, std::uint32_t* kept) const {
    return sift_stretches(columns_, low_, high_, own, squared_cutoff, kept);
}

}  // namespace brisk::api
