#include "backend/cpu/simd/parts.h"
#include "backend/cpu/simd/selection.h"
#include "backend/cpu/simd/tile.h"

namespace brisk::cpu::BRISK_ISA {
namespace {

using Edges = Pack<float, tile_size>;
constexpr int sweep = 2;

/// Tests a pack of boxes at a time against the row's box, which is in the frame of those boxes.
std::uint32_t* scan_link(const ClusterBoxes& boxes, Link& link, Span clusters, const Edges (&lower)[3],
                         const Edges (&upper)[3], const Edges& radius, std::uint32_t* found) {
    for (std::size_t first = clusters.begin; first < clusters.end; first += Edges::size) {
        Edges below[3], above[3];
        Edges squared_gap = 0.0;
        BRISK_UNROLL
        for (int k = 0; k < 3; ++k) {
            below[k] = lower[k] - Edges::load(boxes.upper[k] + first);
            above[k] = Edges::load(boxes.lower[k] + first) - upper[k];
            const Edges gap = max(max(below[k], above[k]), Edges(0.0));
            squared_gap += gap * gap;
        }
        const std::size_t left = clusters.end - first;
        const std::uint32_t present = (1U << (left < Edges::size ? left : Edges::size)) - 1;
        const std::uint32_t near = (squared_gap < radius * radius).bits() & present;
        store_picked(Pack<std::uint32_t, Edges::size>::count_from(first + link.to_local), near, found);
        found += count_bits(near);
        link.clusters.begin += count_bits((below[sweep] > radius).bits() & present);
        if (((above[sweep] <= radius).bits() & present) >> (Edges::size - 1) == 0) {
            break;
        }
    }
    return found;
}

BRISK_KERNEL std::size_t find_near_boxes(const ClusterBoxes& shared_boxes, Link* links, std::size_t link_count,
                                         std::size_t row, float radius, std::uint32_t* found) {
    const ClusterBoxes boxes = shared_boxes;
    const Edges reach = Edges::broadcast(radius);
    Edges row_lower[3], row_upper[3];
    BRISK_UNROLL
    for (int k = 0; k < 3; ++k) {
        row_lower[k] = Edges::broadcast(boxes.lower[k][row]);
        row_upper[k] = Edges::broadcast(boxes.upper[k][row]);
    }
    std::uint32_t* end = found;
    for (Link* link = links; link != links + link_count; ++link) {
        if (row - link->rows.begin >= link->rows.size()) {
            continue;
        }
        Edges lower[3], upper[3];
        BRISK_UNROLL
        for (int k = 0; k < 3; ++k) {
            lower[k] = row_lower[k] - Edges::broadcast(link->offset[k]);
            upper[k] = row_upper[k] - Edges::broadcast(link->offset[k]);
        }
        const Span clusters{link->starts_at_row ? row : link->clusters.begin,
                            link->ends_at_row ? row + 1 : link->clusters.end};
        end = scan_link(boxes, *link, clusters, lower, upper, reach, end);
    }
    return end - found;
}

template <class Real, bool DropsPairs>
BRISK_KERNEL void prune(const Geometry<Real>& geometry, Span rows, TileRows from, Real squared_radius,
                        std::size_t* starts, Tile* tiles) {
    const auto limit = TilePack<Real>::broadcast(squared_radius);
    Tile* kept = tiles + starts[0];
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const RowAtoms<Real> row(geometry, rows.begin + index);
        for (const Tile *next = from.begin(index), *end = from.end(index); next != end; ++next) {
            const Tile tile = *next;
            const std::uint32_t pairs =
                (row.squared_distance(row.separation(tile.cluster)) < limit).bits() & tile.pairs;
            *kept = DropsPairs ? Tile{tile.cluster, pairs} : tile;
            kept += pairs != 0;
        }
        starts[index + 1] = kept - tiles;
    }
}

}  // namespace

template <class Real>
ListKernels<Real> list_kernels() {
    return {find_near_boxes, prune<Real, false>, prune<Real, true>};
}

template ListKernels<float> list_kernels();
template ListKernels<double> list_kernels();

}  // namespace brisk::cpu::BRISK_ISA
