#include "backend/cpu/atom_lists.h"

#include <algorithm>
#include <array>

namespace brisk::cpu {
namespace {

constexpr std::uint32_t patterns = 1 << cluster_size;

/// The slots that a pattern of bits names.
struct Slots {
    Quad<std::uint32_t> slots;
    std::uint32_t count;
};

constexpr std::array<Slots, patterns> slots_by_pattern = [] {
    std::array<Slots, patterns> table{};
    for (std::uint32_t pattern = 0; pattern < patterns; ++pattern) {
        for (std::uint32_t slot = 0; slot < cluster_size; ++slot) {
            if ((pattern >> slot & 1) != 0) {
                table[pattern].slots.lane[table[pattern].count++] = slot;
            }
        }
    }
    return table;
}();

/// It may write a cluster's worth past the last neighbour.
std::uint32_t* append_neighbours(std::span<const Tile> tiles, int slot, std::uint32_t* next) {
    for (const Tile tile : tiles) {
        const Slots found = slots_by_pattern[(tile.pairs >> pair_bit(slot, 0)) % patterns];
        for (int k = 0; k < cluster_size; ++k) {
            next[k] = tile.cluster * cluster_size + found.slots[k];
        }
        next += found.count;
    }
    return next;
}

}  // namespace

template <class Real>
void AtomLists<Real>::unpack(std::initializer_list<const TileList*> lists) {
    const std::size_t row_count = (*lists.begin())->row_count();
    starts_.reset(row_count * cluster_size + 1);
    neighbours_.reset(0);
    std::size_t count = starts_[0] = 0;
    for (std::size_t row = 0; row < row_count; ++row) {
        for (int slot = 0; slot < cluster_size; ++slot) {
            for (const TileList* list : lists) {
                neighbours_.resize(count + (list->row(row).size() + 1) * cluster_size);
                count = append_neighbours(list->row(row), slot, &neighbours_[count]) - neighbours_.data();
            }
            starts_[row * cluster_size + slot + 1] = count;
        }
    }
    neighbours_.resize(count + stream_padding);
    std::fill_n(&neighbours_[count], stream_padding, 0);
}

template <class Real>
void AtomLists<Real>::take_coordinates(const Buffer<Coordinates<Real>>& coordinates) {
    points_.reset(coordinates.size() * cluster_size);
    for (std::uint32_t slot = 0; slot < points_.size(); ++slot) {
        const auto point = at_slot(coordinates[slot / cluster_size], static_cast<int>(slot % cluster_size));
        points_[slot] = {{point.x, point.y, point.z, static_cast<Coordinate<Real>>(slot)}};
    }
}

template <class Real>
std::size_t AtomLists<Real>::padded_pair_count(std::size_t lanes) const {
    std::size_t count = 0;
    for (std::size_t slot = 0; slot + 1 < starts_.size(); ++slot) {
        count += (pair_count({slot, slot + 1}) + lanes - 1) / lanes * lanes;
    }
    return count;
}

template class AtomLists<float>;
template class AtomLists<double>;

}  // namespace brisk::cpu
