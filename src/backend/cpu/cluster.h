#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "base/vec3.h"

namespace brisk::cpu {

constexpr std::size_t cache_line = 64;
constexpr int cluster_size = 4;
constexpr int tile_size = cluster_size * cluster_size;

/// One value for each atom of a cluster.
template <class T>
struct alignas(cluster_size * sizeof(T)) Quad {
    T lane[cluster_size];

    constexpr T& operator[](int slot) { return lane[slot]; }
    constexpr const T& operator[](int slot) const { return lane[slot]; }
};

template <class T>
constexpr Vec3<T> at_slot(const Vec3<Quad<T>>& vectors, int slot) {
    return {vectors.x[slot], vectors.y[slot], vectors.z[slot]};
}

template <class T>
constexpr void set_slot(Vec3<Quad<T>>& vectors, int slot, const Vec3<T>& value) {
    vectors.x[slot] = value.x;
    vectors.y[slot] = value.y;
    vectors.z[slot] = value.z;
}

constexpr std::int32_t no_atom = -1;

/// The one that comes first in the System's order, if either is an atom.
constexpr std::int32_t earlier_atom(std::int32_t a, std::int32_t b) {
    return a == no_atom || (b != no_atom && b < a) ? b : a;
}

/// Up to four neighbouring atoms. Empty slots come last; they are in no group and rest where the first atom was.
struct Cluster {
    Vec3<Quad<double>> position, velocity;
    Quad<double> inverse_mass;
    Quad<std::uint32_t> groups;
    Quad<std::int32_t> atom;  ///< In the System's order, or no_atom.
};

/// In mixed precision a coordinate counts small units modulo 2^32. The difference of two that are near each other is
/// then exact, however large the box and however far from the origin.
template <class Real>
using Coordinate = std::conditional_t<std::is_same_v<Real, float>, std::uint32_t, double>;

template <class Real>
using Coordinates = Vec3<Quad<Coordinate<Real>>>;

template <class Real>
struct Geometry {
    const Coordinates<Real>* coordinates;
    Real squared_unit;  ///< Of the length that a coordinate counts.
};

/// A j-cluster in the row of an i-cluster.
struct Tile {
    std::uint32_t cluster;
    std::uint32_t pairs;  ///< Bit 4 i + j is set if those two slots interact.
};

/// Kernels fetch the clusters of the tile that is this far ahead, so lists must have room for that many more. In a
/// large system the clusters of other layers have left the cache, and come in an order that the hardware cannot guess.
constexpr std::size_t lookahead = 32;

/// Row r holds the tiles of i-cluster r, from starts[r] up to starts[r + 1].
struct TileRows {
    const std::size_t* starts;
    const Tile* tiles;

    constexpr const Tile* begin(std::size_t row) const { return tiles + starts[row]; }
    constexpr const Tile* end(std::size_t row) const { return tiles + starts[row + 1]; }
};

/// Half-open.
struct Span {
    std::size_t begin = 0, end = 0;

    constexpr std::size_t size() const { return end - begin; }
};

}  // namespace brisk::cpu
