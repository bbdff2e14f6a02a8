#include "backend/cpu/domain_lists.h"

#include <algorithm>
#include <bitset>

namespace brisk::cpu {
namespace {

// Relative to the radius. Both are well above the rounding of what they are compared with.
constexpr double box_margin = 1e-3;
constexpr double distance_margin = 1e-5;

// Masks of a tile, by the number of atoms in a cluster.
constexpr std::array<std::uint32_t, cluster_size + 1> pairs_of_i{0, 0x000f, 0x00ff, 0x0fff, 0xffff};
constexpr std::array<std::uint32_t, cluster_size + 1> pairs_of_j{0, 0x1111, 0x3333, 0x7777, 0xffff};
constexpr std::uint32_t j_above_i = 0x08ce;
constexpr std::uint32_t j_below_i = 0x7310;

template <class Real>
Real squared_radius(double radius) {
    return static_cast<Real>(square(radius * (1 + distance_margin)));
}

/// How far inside the cell of nearest images a separation is; negative if it is outside.
double depth_in_nearest_cell(const Box& box, const Vec3d& heights, const Vec3d& separation) {
    const Vec3d multiples = box.edge_multiples(separation);
    double depth = Bounds::infinity;
    for (int axis = 0; axis < 3; ++axis) {
        if (box.periodic[axis]) {
            depth = std::min(depth, (0.5 - std::abs(multiples[axis])) * heights[axis]);
        }
    }
    return depth;
}

}  // namespace

template <class Real>
void DomainLists<Real>::clear(std::size_t row_count) {
    for (auto* lists : {&searched_, &pruned_}) {
        for (TileList& list : *lists) {
            list.clear(row_count);
        }
    }
}

template <class Real>
void DomainLists<Real>::search(const SearchSite<Real>& site, double radius) {
    sources_.reset(site.halo.local_count());
    filled_.reset(site.halo.local_count());
    site.halo.for_each_cluster(site.atoms, [&](std::size_t local, std::size_t source) {
        sources_[local] = source;
        filled_[local] = cluster_size - std::ranges::count(site.atoms.clusters[source].atom.lane, no_atom);
    });
    clear(site.halo.owned_count());
    search_side(site, Halo::Side::ahead, radius);
    if (site.halo.has_both_sides()) {
        search_side(site, Halo::Side::behind, radius);
    }
}

template <class Real>
void DomainLists<Real>::search_side(const SearchSite<Real>& site, Halo::Side side, double radius) {
    const Grid& grid = site.grid;
    const ClusterBoxes boxes{{grid.lower_edges(0), grid.lower_edges(1), grid.lower_edges(2)},
                             {grid.upper_edges(0), grid.upper_edges(1), grid.upper_edges(2)}};
    const auto box_radius = static_cast<float>(radius * (1 + box_margin));
    const Geometry<Real> geometry = site.encoding.geometry(site.coordinates);
    const Span segments = grid.segments_of(site.domain);
    TileList& list = searched_[static_cast<int>(side)];
    std::size_t row = 0;
    for (std::size_t index = 0; index < segments.size(); ++index) {
        site.halo.list_links(index, side, links_);
        std::size_t most_found = tile_size;
        for (const Link& link : links_) {
            most_found += link.clusters.size();
        }
        near_boxes_.reset(most_found);
        const Span clusters = grid.segment(segments.begin + index).clusters;
        for (std::size_t cluster = clusters.begin; cluster < clusters.end; ++cluster, ++row) {
            const std::size_t count = site.kernels.find_near_boxes(boxes, links_.data(), links_.size(), cluster,
                                                                   box_radius, near_boxes_.data());
            list_candidates(row, count, side);
            list.resize(list.starts[row] + count);
            const std::array<std::size_t, 2> starts{0, count};
            site.kernels.prune(geometry, {row, row + 1}, {starts.data(), candidates_.data()},
                               squared_radius<Real>(radius), &list.starts[row], list.tiles.data());
        }
    }
    list.resize(list.starts[row]);
}

template <class Real>
void DomainLists<Real>::list_candidates(std::size_t row, std::size_t count, Halo::Side side) {
    candidates_.reset(count);
    const std::uint32_t of_row = pairs_of_i[filled_[row]];
    const std::uint32_t within_row = of_row & (side == Halo::Side::ahead ? j_above_i : j_below_i);
    std::transform(near_boxes_.data(), near_boxes_.data() + count, candidates_.data(), [&](std::uint32_t cluster) {
        return Tile{cluster, (cluster == row ? within_row : of_row) & pairs_of_j[filled_[cluster]]};
    });
}

template <class Real>
double DomainLists<Real>::separate_special_pairs(const SearchSite<Real>& site, const SpecialPairs& pairs,
                                                 const std::uint32_t* slots) {
    const Vec3d heights = site.atoms.box.heights();
    const std::size_t row_count = site.halo.owned_count();
    for (TileList& list : special_) {
        list.clear(row_count);
    }
    double slack = Bounds::infinity;
    for (std::size_t row = 0; row < row_count; ++row) {
        const Cluster& cluster = site.atoms.clusters[sources_[row]];
        partners_.clear();
        std::bitset<512> may_hold_partner;
        for (int slot = 0; slot < filled_[row]; ++slot) {
            for (const SpecialPartner& partner : pairs.of(cluster.atom[slot])) {
                const std::uint32_t place = slots[partner.atom];
                partners_.push_back(
                    {place / cluster_size, slot, static_cast<int>(place % cluster_size), partner.bonds_apart});
                may_hold_partner[place / cluster_size % may_hold_partner.size()] = true;
            }
        }
        const auto separate_row = [&](Halo::Side side) {
            for (Tile& tile : searched_[static_cast<int>(side)].row(row)) {
                if (may_hold_partner[sources_[tile.cluster] % may_hold_partner.size()]) {
                    slack = std::min(slack, separate_tile(site, row, tile, heights, side));
                }
            }
        };
        if (!partners_.empty()) {
            separate_row(Halo::Side::ahead);
            if (site.scheme.is_full) {
                separate_row(Halo::Side::behind);
            }
        }
        for (TileList& list : special_) {
            list.end_row(row);
        }
    }
    return slack;
}

template <class Real>
double DomainLists<Real>::separate_tile(const SearchSite<Real>& site, std::size_t row, Tile& tile, const Vec3d& heights,
                                        Halo::Side side) {
    std::array<std::uint32_t, 3> special{};
    double slack = Bounds::infinity;
    for (const Partner& partner : partners_) {
        const std::uint32_t bit = 1U << pair_bit(partner.slot_i, partner.slot_j);
        if (partner.cluster != sources_[tile.cluster] || (tile.pairs & bit) == 0) {
            continue;
        }
        const Vec3<Real> separation = site.encoding.separation(site.coordinates[row], partner.slot_i,
                                                               site.coordinates[tile.cluster], partner.slot_j);
        const double depth = depth_in_nearest_cell(site.atoms.box, heights, vec3_cast<double>(separation));
        slack = std::min(slack, std::abs(depth));
        if (depth >= 0) {
            special[partner.bonds_apart - 1] |= bit;
            tile.pairs &= ~bit;
        }
    }
    for (std::size_t kind = 0; kind < special.size(); ++kind) {
        if (special[kind] != 0 && side == Halo::Side::ahead) {
            special_[kind].append({tile.cluster, special[kind]});
        }
    }
    return slack;
}

template <class Real>
void DomainLists<Real>::prune(const ListKernels<Real>& kernels, const Geometry<Real>& geometry, double radius,
                              const Scheme& scheme) {
    const auto prune_rows = scheme.has_atom_lists ? kernels.prune_pairs : kernels.prune;
    for (std::size_t side = 0; side < searched_.size(); ++side) {
        const TileList& from = searched_[side];
        TileList& to = pruned_[side];
        if (!from.empty()) {
            to.resize(0);
            to.resize(from.tiles.size());
            prune_rows(geometry, {0, from.row_count()}, from.rows(), squared_radius<Real>(radius), to.starts.data(),
                       to.tiles.data());
            to.resize(to.starts[from.row_count()]);
        }
    }
    if (scheme.has_atom_lists) {
        by_atom_.unpack({&half(), &behind()});
    }
}

template <class Real>
std::size_t DomainLists<Real>::bytes() const {
    std::size_t sum = by_atom_.bytes();
    for (const std::span<const TileList> lists : {std::span<const TileList>(searched_), {pruned_}, {special_}}) {
        for (const TileList& list : lists) {
            sum += list.empty() ? 0 : list.bytes();
        }
    }
    return sum;
}

template class DomainLists<float>;
template class DomainLists<double>;

}  // namespace brisk::cpu
