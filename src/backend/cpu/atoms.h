#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "backend/cpu/buffer.h"
#include "backend/cpu/cluster.h"
#include "backend/cpu/team.h"
#include "model/state.h"
#include "model/system.h"

namespace brisk::cpu {

/// The state of a run, in clusters. Each domain owns a run of them.
struct Atoms {
    /// Clusters the atoms in the System's order; Grid::sort makes the clusters compact.
    Atoms(Team& team, const System& system, const State& state);

    Span owned_by(int domain) const { return {domain_starts[domain], domain_starts[domain + 1]}; }

    /// Calls `visit(cluster index within the domain, cluster, slot)` for each atom of a domain.
    template <class Visit>
    void for_each_atom(int domain, const Visit& visit) const {
        const Span owned = owned_by(domain);
        for (std::size_t local = 0; local < owned.size(); ++local) {
            const Cluster& cluster = clusters[owned.begin + local];
            for (int slot = 0; slot < cluster_size && cluster.atom[slot] != no_atom; ++slot) {
                visit(local, cluster, slot);
            }
        }
    }

    std::size_t count;
    Box box;
    std::vector<Vec3i> images;  ///< In the System's order.
    Buffer<Cluster> clusters;
    std::vector<std::size_t> domain_starts;
};

/// Where a run of atoms is in a rising list of some.
inline Span places_of(Span atoms, std::span<const std::int32_t> rising) {
    const auto place = [&](std::size_t atom) {
        return static_cast<std::size_t>(std::ranges::lower_bound(rising, static_cast<std::int64_t>(atom)) -
                                        rising.begin());
    };
    return {place(atoms.begin), place(atoms.end)};
}

/// Empties the slots from `filled` on.
inline void pad(Cluster& cluster, int filled) {
    for (int slot = filled; slot < cluster_size; ++slot) {
        set_slot(cluster.position, slot, at_slot(cluster.position, 0));
        set_slot(cluster.velocity, slot, {});
        cluster.inverse_mass[slot] = 0;
        cluster.groups[slot] = 0;
        cluster.atom[slot] = no_atom;
    }
}

}  // namespace brisk::cpu
