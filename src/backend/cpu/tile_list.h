#pragma once

#include <span>

#include "backend/cpu/buffer.h"
#include "backend/cpu/cluster.h"

namespace brisk::cpu {

constexpr int pair_bit(int slot_i, int slot_j) { return slot_i * cluster_size + slot_j; }

struct TileList {
    Buffer<std::size_t> starts;  ///< One more than there are rows.
    Buffer<Tile> tiles;

    /// Leaves `row_count` empty rows.
    void clear(std::size_t row_count) {
        starts.assign_zeros(row_count + 1);
        tiles.reset(0);
    }

    void resize(std::size_t tile_count) {
        tiles.resize(tile_count + lookahead);
        tiles.resize(tile_count);
    }

    /// Rows must be filled in rising order, and each one ended.
    void append(const Tile& tile) {
        resize(tiles.size() + 1);
        tiles[tiles.size() - 1] = tile;
    }
    void end_row(std::size_t row) { starts[row + 1] = tiles.size(); }

    bool empty() const { return tiles.size() == 0; }
    std::size_t bytes() const { return starts.bytes() + tiles.bytes(); }
    std::size_t row_count() const { return starts.size() - 1; }
    std::size_t tile_count(Span rows) const { return starts[rows.end] - starts[rows.begin]; }
    TileRows rows() const { return {starts.data(), tiles.data()}; }
    std::span<Tile> row(std::size_t index) { return {tiles.data() + starts[index], tile_count({index, index + 1})}; }
    std::span<const Tile> row(std::size_t index) const {
        return {tiles.data() + starts[index], tile_count({index, index + 1})};
    }

    /// Calls `visit(rows)` for runs of rows that have at most `tile_limit` tiles, or else are one row.
    template <class Visit>
    void for_each_batch(std::size_t tile_limit, const Visit& visit) const {
        for (Span batch; batch.end < row_count();) {
            batch = {batch.end, batch.end + 1};
            while (batch.end < row_count() && tile_count({batch.begin, batch.end + 1}) <= tile_limit) {
                ++batch.end;
            }
            visit(batch);
        }
    }
};

}  // namespace brisk::cpu
