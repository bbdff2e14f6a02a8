#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>

#include "frontend/lammps/compute/table.h"
#include "frontend/lammps/formula/snapshot.h"

namespace brisk {
struct System;
}

namespace brisk::lammps {

struct Neighbor {
    Vec3d offset;  ///< From the central atom to this image.
    double squared_distance;
    std::uint32_t atom;
    std::int32_t bonds_apart;  ///< Zero unless the pair is special.
};

/// What a compute wants of a search.
struct NeighborQuery {
    /// As in LAMMPS's lists, special pairs that have no interaction are left out.
    enum class Excluded { unless_screened, always };

    double cutoff;
    Groups centers = group_all, partners = group_all;
    bool each_pair_once = false;  ///< Needs the same two groups.
    Excluded leaves_out = Excluded::unless_screened;
};

/// The search that all computes with neighbours share. Make it on the main thread, which knows how many it may use.
class NeighborSearch {
public:
    /// It may reorder the neighbours. Calls with the same `thread` follow each other.
    using Visit = std::function<void(std::size_t atom, std::span<Neighbor> neighbors, int thread)>;

    explicit NeighborSearch(Job& job);

    static constexpr Needs needs = need::positions | need::box;
    int threads() const { return threads_; }

    /// The force field that goes with a snapshot.
    const System& system(const Snapshot& now) const;
    /// That of the pair style. Throws Error if there is none.
    double pair_cutoff(const Snapshot& now) const;

    void for_each(const Snapshot& now, const NeighborQuery& query, const Visit& visit) const;

private:
    Job& job_;
    int threads_;
};

/// Moves so many of the nearest to the front. There must be that many.
std::span<Neighbor> nearest_of(std::span<Neighbor> neighbors, std::size_t count);

/// For a style that makes a row for each atom.
Compute::Compile with_neighbors(std::size_t width,
                                const std::function<Table(const NeighborSearch&, const Snapshot&, Groups)>& make);

}  // namespace brisk::lammps
