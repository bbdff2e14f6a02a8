#include "brisk/neighbours.h"

#include <omp.h>
#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <numeric>
#include <utility>

#include "api/arguments.h"
#include "api/image_columns.h"
#include "api/window.h"
#include "base/error.h"
#include "base/memory.h"

namespace brisk {
namespace {

using api::ImageColumns;
using api::Window;

constexpr std::uint32_t atoms_per_window = 4;
/// Fewer do not repay the start of a thread.
constexpr std::size_t least_images_per_thread = 1500;

/// Memory that is not cleared, and comes in large pages if there is much: first touches would cost more than the
/// search.
std::shared_ptr<void> uncleared_memory(std::size_t bytes) {
    constexpr std::size_t large_page = std::size_t{2} << 20;
    const bool is_large = bytes > large_page;
    if (is_large) {
        require_memory(bytes);
    }
    const auto alignment = std::align_val_t{is_large ? large_page : alignof(std::max_align_t)};
    std::shared_ptr<void> memory(::operator new(bytes, alignment),
                                 [alignment](void* block) { ::operator delete(block, alignment); });
    if (is_large) {
        madvise(memory.get(), bytes, MADV_HUGEPAGE);
    }
    return memory;
}

/// One thread's run of columns. It first finds its pairs, and writes them out once all are counted.
class Sweep {
public:
    Sweep(const ImageColumns& columns, std::size_t first, std::size_t end)
        : columns_(columns), first_(first), end_(end) {}

    void find(double cutoff, bool is_half, std::span<std::size_t> counts) {
        for (std::size_t column = first_; column < end_; ++column) {
            const std::uint32_t begin = columns_.starts[column], end = columns_.starts[column + 1];
            Window window(columns_, column);
            for (std::uint32_t own = begin, window_end = begin; own < end; ++own) {
                if (!columns_.images[own].is_home) {
                    continue;
                }
                if (own >= window_end) {
                    window_end = std::min(own + atoms_per_window, end);
                    window.slide_to(columns_.x[own], columns_.x[window_end - 1], cutoff);
                }
                std::uint32_t* const first = room_for(window.most_written());
                std::uint32_t* last = window.sift(own, square(cutoff), first);
                last = is_half ? keep_upper_half(own, first, last) : last;
                counts[columns_.images[own].atom] = last - first;
                found_.push_back({own, {first, last}});
                free_ = free_.subspan(last - first);
            }
        }
    }

    void write(std::span<const std::size_t> starts, const Neighbours& pairs) const {
        const ImageColumns::Image* const images = columns_.images.data();
        for (const auto& [index, others] : found_) {
            const ImageColumns::Image own = images[index];
            const std::size_t start = starts[own.atom];
            std::fill_n(pairs.first.data() + start, others.size(), own.atom);
            for (std::size_t k = 0; k < others.size(); ++k) {
                const ImageColumns::Image& other = images[others[k]];
                const Vec3d vector = other.position - own.position;
                const Vec3i shift = other.shift - own.shift;
                pairs.second[start + k] = other.atom;
                if (!pairs.shifts.empty()) {
                    pairs.shifts[start + k] = {shift.x, shift.y, shift.z};
                }
                if (!pairs.distances.empty()) {
                    pairs.distances[start + k] = std::sqrt(squared_length(vector));
                }
                if (!pairs.vectors.empty()) {
                    pairs.vectors[start + k] = api::as_vector(vector);
                }
            }
        }
    }

private:
    std::uint32_t* room_for(std::size_t count) {
        if (free_.size() < count) {
            const std::size_t size = std::max<std::size_t>(2 * count, 1 << 14);
            free_ = {blocks_.emplace_back(new std::uint32_t[size]).get(), size};
        }
        return free_.data();
    }

    std::uint32_t* keep_upper_half(std::uint32_t own, std::uint32_t* first, const std::uint32_t* last) const {
        const auto rank = [&](std::uint32_t index) {
            const Vec3i& shift = columns_.images[index].shift;
            return std::array{shift.x, shift.y, shift.z};
        };
        const std::int32_t atom = columns_.images[own].atom;
        std::uint32_t* kept = first;
        for (; first < last; ++first) {
            const std::int32_t other = columns_.images[*kept = *first].atom;
            kept += other != atom ? other > atom : rank(*first) > rank(own);
        }
        return kept;
    }

    const ImageColumns& columns_;
    std::size_t first_, end_;
    std::vector<std::unique_ptr<std::uint32_t[]>> blocks_;
    std::span<std::uint32_t> free_;
    std::vector<std::pair<std::uint32_t, std::span<const std::uint32_t>>> found_;
};

std::vector<Sweep> share_out(const ImageColumns& columns, int threads) {
    const std::size_t images = columns.images.size();
    const std::size_t count =
        std::clamp<std::size_t>(images / least_images_per_thread, 1, threads > 0 ? threads : omp_get_max_threads());
    std::vector<Sweep> sweeps;
    for (std::size_t first = 0; sweeps.size() < count;) {
        const std::size_t end =
            std::ranges::lower_bound(columns.starts, images * (sweeps.size() + 1) / count) - columns.starts.begin();
        sweeps.emplace_back(columns, std::exchange(first, end), end);
    }
    return sweeps;
}

template <class Work>
void side_by_side(std::vector<Sweep>& sweeps, const Work& work) {
    std::vector<std::exception_ptr> failures(sweeps.size());
#pragma omp parallel for num_threads(sweeps.size())
    for (std::size_t index = 0; index < sweeps.size(); ++index) {
        try {
            work(sweeps[index]);
        } catch (...) {
            failures[index] = std::current_exception();
        }
    }
    for (const std::exception_ptr& failure : failures) {
        if (failure) {
            std::rethrow_exception(failure);
        }
    }
}

Neighbours room_for_pairs(std::size_t count, const NeighbourOptions& options) {
    Neighbours pairs;
    const auto for_each_column = [&](const auto& visit) {
        visit(pairs.vectors, options.wants_vectors ? count : 0);
        visit(pairs.distances, options.wants_distances ? count : 0);
        visit(pairs.shifts, options.wants_shifts ? count : 0);
        visit(pairs.first, count);
        visit(pairs.second, count);
    };
    std::size_t bytes = 0;
    for_each_column([&]<class T>(std::span<T>& /*column*/, std::size_t size) { bytes += size * sizeof(T); });
    pairs.storage = uncleared_memory(bytes);
    void* next = pairs.storage.get();
    for_each_column([&]<class T>(std::span<T>& column, std::size_t size) {
        column = {static_cast<T*>(next), size};
        next = column.data() + size;
    });
    return pairs;
}

}  // namespace

Neighbours find_neighbours(Vectors positions, const Cell& cell, double cutoff, const NeighbourOptions& options) {
    if (!(cutoff > 0 && std::isfinite(square(cutoff)))) {
        throw Error("the cut-off must be positive and finite");
    }
    api::require_finite(positions, "positions");
    const ImageColumns columns(positions, cell, cutoff);
    std::vector<Sweep> sweeps = share_out(columns, options.threads);
    std::vector<std::size_t> starts(positions.size() + 1);
    side_by_side(sweeps, [&](Sweep& sweep) { sweep.find(cutoff, options.is_half, starts); });
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::size_t{0});
    Neighbours pairs = room_for_pairs(starts.back(), options);
    side_by_side(sweeps, [&](const Sweep& sweep) { sweep.write(starts, pairs); });
    return pairs;
}

}  // namespace brisk
