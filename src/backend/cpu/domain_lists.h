#pragma once

#include <array>
#include <vector>

#include "backend/cpu/atom_lists.h"
#include "backend/cpu/encoding.h"
#include "backend/cpu/halo.h"
#include "backend/cpu/scheme.h"
#include "backend/cpu/tile_list.h"
#include "domain/duty.h"

namespace brisk::cpu {

/// The surroundings in which one domain makes its lists.
template <class Real>
struct SearchSite {
    const ListKernels<Real>& kernels;
    const Grid& grid;
    const Atoms& atoms;
    const Halo& halo;
    const Encoding<Real>& encoding;
    const Coordinates<Real>* coordinates;
    int domain;
    Scheme scheme;
    std::span<const domain::Duty> duties;  ///< By atom; empty on a single rank.
};

/// The tiles in the rows of one domain's own clusters.
template <class Real>
class DomainLists {
public:
    /// Each pair once, without the special ones.
    const TileList& half() const { return pruned_[0]; }
    /// The pairs that `half` and `special` have in the other atom's row; for a full Scheme, only those of `half`. Only
    /// made for a halo with both sides.
    const TileList& behind() const { return pruned_[1]; }
    /// Only made for a Scheme that has them.
    const AtomLists<Real>& by_atom() const { return by_atom_; }
    AtomLists<Real>& by_atom() { return by_atom_; }
    /// 1-2, 1-3 and 1-4 pairs.
    const std::array<TileList, 3>& special() const { return special_; }

    /// Calls `visit(list)` for the lists that between them have each pair once. `half` comes last.
    template <class Visit>
    void for_each_list(const Visit& visit) const {
        for (const TileList& list : special_) {
            if (!list.empty()) {
                visit(list);
            }
        }
        visit(half());
    }

    void clear(std::size_t row_count);
    void search(const SearchSite<Real>& site, double radius);

    /// Moves special pairs to their own lists. `slots` has each atom's place in Atoms::clusters. Returns how far two
    /// atoms can approach before another image might be their nearest.
    double separate_special_pairs(const SearchSite<Real>& site, const SpecialPairs& pairs, const std::uint32_t* slots,
                                  double cutoff);

    void prune(const ListKernels<Real>& kernels, const Geometry<Real>& geometry, double radius, const Scheme& scheme);

    std::size_t bytes() const;

private:
    struct Partner {
        std::uint32_t cluster;
        int slot_i, slot_j, bonds_apart;
    };

    /// The special pairs between a row and one cluster: a tile's mask for each kind.
    struct Mark {
        std::uint32_t cluster = 0;
        std::uint64_t pairs = 0;
    };
    static constexpr std::size_t mark_count = 1024;

    void search_side(const SearchSite<Real>& site, Halo::Side side, double radius);
    void list_candidates(std::size_t row, std::size_t count, Halo::Side side);
    /// Takes out of the candidates the pairs that are for other ranks. Returns how many are left.
    std::size_t keep_own_pairs(const SearchSite<Real>& site, std::size_t row, std::size_t count);
    /// Fills `partners_` and `marks_`. False if two clusters have had to share a mark.
    bool mark_partners(const Cluster& cluster, const SpecialPairs& pairs, const std::uint32_t* slots);
    void separate_marked(std::size_t row, Halo::Side side);
    double separate_tile(const SearchSite<Real>& site, std::size_t row, Tile& tile, const Vec3d& heights,
                         Halo::Side side);

    std::array<TileList, 2> searched_, pruned_;  ///< By Halo::Side.
    std::array<TileList, 3> special_;
    AtomLists<Real> by_atom_;

    // For each local cluster.
    Buffer<std::uint32_t> sources_;  ///< In Atoms::clusters.
    Buffer<std::uint8_t> filled_;
    Buffer<std::uint32_t> taken_;  ///< For each Duty, four bits: the atoms that this rank pairs such an atom with.

    std::vector<Link> links_;
    Buffer<std::uint32_t> near_boxes_;
    Buffer<Tile> candidates_;
    std::vector<Partner> partners_;
    std::vector<Mark> marks_;  ///< By cluster, modulo their count. Empty between rows.
    Buffer<Mark> marked_;
};

}  // namespace brisk::cpu
