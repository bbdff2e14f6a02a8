#pragma once

#include <initializer_list>

#include "backend/cpu/pair_kernels.h"
#include "backend/cpu/tile_list.h"

namespace brisk::cpu {

/// A list of neighbours for each slot of a domain's own clusters.
template <class Real>
class AtomLists {
public:
    /// Lists the pairs of these tiles one by one.
    void unpack(std::initializer_list<const TileList*> lists);

    /// Copies the coordinates of the domain's local clusters into the form that these lists are read with.
    void take_coordinates(const Buffer<Coordinates<Real>>& coordinates);

    AtomRows<Real> rows() const { return {starts_.data(), neighbours_.data(), points_.data()}; }
    std::size_t pair_count(Span slots) const { return starts_[slots.end] - starts_[slots.begin]; }

    /// With the lanes that pad each list to a multiple of `lanes`.
    std::size_t padded_pair_count(std::size_t lanes) const;
    std::size_t bytes() const { return starts_.bytes() + neighbours_.bytes(); }

private:
    Buffer<std::size_t> starts_;
    Buffer<std::uint32_t> neighbours_;
    Buffer<Quad<Coordinate<Real>>> points_;
};

}  // namespace brisk::cpu
