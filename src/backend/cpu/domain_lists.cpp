#include "backend/cpu/domain_lists.h"

#include <algorithm>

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
/// Repeats a tile's mask for the three kinds of special pairs.
constexpr std::uint64_t in_each_kind = 0x0001'0001'0001;

constexpr int duty_count = static_cast<int>(domain::Duty::ghost_undecided) + 1;
/// For an atom of each Duty, the lowest of each four bits: whether its pair with one of that Duty is this rank's.
constexpr std::array<std::uint32_t, duty_count> partners_taken = [] {
    std::array<std::uint32_t, duty_count> bits{};
    for (int a = 0; a < duty_count; ++a) {
        for (int b = 0; b < duty_count; ++b) {
            bits[a] |=
                takes_pair(static_cast<domain::Duty>(a), static_cast<domain::Duty>(b)) ? 1U << cluster_size * b : 0;
        }
    }
    return bits;
}();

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

/// Several lookups lead from a cluster to its partners' places, and each may miss the cache. Out of line, compilers
/// would drop this as having no effect.
[[gnu::always_inline]] inline void prefetch_partners(std::span<const Cluster> coming, const SpecialPairs& pairs,
                                                     const std::uint32_t* slots) {
    constexpr std::size_t lead = 4;
    if (coming.size() <= 3 * lead) {
        return;
    }
    __builtin_prefetch(&coming[3 * lead].atom);
    for (int slot = 0; slot < cluster_size; ++slot) {
        __builtin_prefetch(&pairs.starts[std::max(coming[2 * lead].atom[slot], 0)]);
        const std::int32_t atom = std::max(coming[lead].atom[slot], 0);
        __builtin_prefetch(pairs.partners.data() + pairs.starts[atom]);
        __builtin_prefetch(slots + atom);  // Partners are seldom far from it in the System's order.
    }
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
    taken_.reset(site.duties.empty() ? 0 : sources_.size());
    for (std::size_t local = 0; local < taken_.size(); ++local) {
        taken_[local] = 0;
        for (int slot = 0; slot < filled_[local]; ++slot) {
            taken_[local] |=
                partners_taken[static_cast<int>(site.duties[site.atoms.clusters[sources_[local]].atom[slot]])] << slot;
        }
    }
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
            std::size_t count = site.kernels.find_near_boxes(boxes, links_.data(), links_.size(), cluster, box_radius,
                                                             near_boxes_.data());
            list_candidates(row, count, side);
            count = site.duties.empty() ? count : keep_own_pairs(site, row, count);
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
std::size_t DomainLists<Real>::keep_own_pairs(const SearchSite<Real>& site, std::size_t row, std::size_t count) {
    std::array<int, cluster_size> shifts{};
    for (int slot = 0; slot < filled_[row]; ++slot) {
        shifts[slot] = cluster_size * static_cast<int>(site.duties[site.atoms.clusters[sources_[row]].atom[slot]]);
    }
    std::size_t kept = 0;
    for (std::size_t index = 0; index < count; ++index) {
        Tile tile = candidates_[index];
        const std::uint32_t taken = taken_[tile.cluster];
        tile.pairs &= (taken >> shifts[0] & 0xf) | (taken >> shifts[1] & 0xf) << 4 | (taken >> shifts[2] & 0xf) << 8 |
                      (taken >> shifts[3] & 0xf) << 12;
        candidates_[kept] = tile;
        kept += tile.pairs != 0 ? 1 : 0;
    }
    return kept;
}

template <class Real>
double DomainLists<Real>::separate_special_pairs(const SearchSite<Real>& site, const SpecialPairs& pairs,
                                                 const std::uint32_t* slots, double cutoff) {
    const Vec3d heights = site.atoms.box.heights();
    const std::size_t row_count = site.halo.owned_count();
    for (TileList& list : special_) {
        list.clear(row_count);
    }
    // In a wide box, an image that comes in range is the nearest, so all images may be taken for it.
    const double spare_width = depth_in_nearest_cell(site.atoms.box, heights, {}) - cutoff;
    const bool is_wide = spare_width > cutoff;
    double slack = is_wide ? spare_width : Bounds::infinity;
    marks_.resize(mark_count);
    for (std::size_t row = 0; row < row_count; ++row) {
        prefetch_partners({&site.atoms.clusters[sources_[row]], row_count - row}, pairs, slots);
        const bool are_marks_enough = mark_partners(site.atoms.clusters[sources_[row]], pairs, slots) && is_wide;
        const auto separate_row = [&](Halo::Side side) {
            if (are_marks_enough) {
                return separate_marked(row, side);
            }
            for (Tile& tile : searched_[static_cast<int>(side)].row(row)) {
                if (marks_[sources_[tile.cluster] % mark_count].pairs != 0) {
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
        for (const Partner& partner : partners_) {
            marks_[partner.cluster % mark_count] = {};
        }
        for (TileList& list : special_) {
            list.end_row(row);
        }
    }
    return slack;
}

template <class Real>
bool DomainLists<Real>::mark_partners(const Cluster& cluster, const SpecialPairs& pairs, const std::uint32_t* slots) {
    partners_.clear();
    bool collides = false;
    for (int slot = 0; slot < cluster_size && cluster.atom[slot] != no_atom; ++slot) {
        for (const SpecialPartner& partner : pairs.of(cluster.atom[slot])) {
            const std::uint32_t other = slots[partner.atom] / cluster_size;
            const auto other_slot = static_cast<int>(slots[partner.atom] % cluster_size);
            partners_.push_back({other, slot, other_slot, partner.bonds_apart});
            Mark& mark = marks_[other % mark_count];
            collides |= (mark.pairs != 0) & (mark.cluster != other);
            mark.cluster = other;
            mark.pairs |= 1ULL << (tile_size * (partner.bonds_apart - 1) + pair_bit(slot, other_slot));
        }
    }
    return !collides;
}

/// Which tiles hold partners cannot be foreseen, so this does not branch on it.
template <class Real>
void DomainLists<Real>::separate_marked(std::size_t row, Halo::Side side) {
    const std::span<Tile> tiles = searched_[static_cast<int>(side)].row(row);
    marked_.reset(tiles.size());
    std::size_t count = 0;
    for (Tile& tile : tiles) {
        const std::uint32_t source = sources_[tile.cluster];
        const Mark mark = marks_[source % mark_count];
        const std::uint64_t pairs = mark.pairs & tile.pairs * (in_each_kind * (mark.cluster == source));
        tile.pairs &= ~static_cast<std::uint32_t>(pairs | pairs >> tile_size | pairs >> 2 * tile_size);
        marked_[count] = {tile.cluster, pairs};
        count += pairs != 0;
    }
    for (std::size_t kind = 0; kind < special_.size() && side == Halo::Side::ahead; ++kind) {
        for (std::size_t index = 0; index < count; ++index) {
            if (const auto pairs = static_cast<std::uint16_t>(marked_[index].pairs >> kind * tile_size); pairs != 0) {
                special_[kind].append({marked_[index].cluster, pairs});
            }
        }
    }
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
