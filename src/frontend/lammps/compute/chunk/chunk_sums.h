#pragma once

#include <vector>

#include "frontend/lammps/compute/chunk/chunks.h"

namespace brisk::lammps {

/// Sums over the atoms of a group, for each chunk. Positions are unwrapped, and masses in the script's units.
struct ChunkSums {
    const Snapshot& now;
    const Chunks& chunks;
    Groups group;
    Box box = now.domain.box();

    std::size_t size() const { return chunks.size(); }
    double mass(std::size_t atom) const { return now.world.mass_of(atom); }
    Vec3d position(std::size_t atom) const { return box.unwrapped(now.positions[atom], now.images[atom]); }

    /// Of `term(atom, chunk)`.
    template <class Term>
    auto sums(const Term& term) const {
        std::vector<decltype(term(std::size_t{}, std::size_t{}))> totals(size());
        chunks.for_each(now, group, [&](std::size_t atom, std::size_t chunk) { totals[chunk] += term(atom, chunk); });
        return totals;
    }

    std::vector<double> counts() const {
        return sums([](std::size_t, std::size_t) { return 1.0; });
    }
    std::vector<double> masses() const {
        return sums([&](std::size_t atom, std::size_t) { return mass(atom); });
    }

    /// Zero for an empty chunk.
    template <class Term>
    auto means(const Term& term, bool by_mass = true) const {
        auto totals =
            sums([&](std::size_t atom, std::size_t chunk) { return (by_mass ? mass(atom) : 1) * term(atom, chunk); });
        const std::vector<double> weights = by_mass ? masses() : counts();
        for (std::size_t chunk = 0; chunk < size(); ++chunk) {
            totals[chunk] = (weights[chunk] > 0 ? 1 / weights[chunk] : 0) * totals[chunk];
        }
        return totals;
    }

    std::vector<Vec3d> centers(bool by_mass = true) const {
        return means([&](std::size_t atom, std::size_t) { return position(atom); }, by_mass);
    }
    std::vector<Vec3d> center_velocities() const {
        return means([&](std::size_t atom, std::size_t) { return now.velocities[atom]; });
    }

    /// Sums of `term(atom, arm)`, with the arm from the chunk's centre.
    template <class Term>
    auto moments(const Term& term, bool by_mass = true) const {
        const std::vector<Vec3d> origins = centers(by_mass);
        return sums([&](std::size_t atom, std::size_t chunk) { return term(atom, position(atom) - origins[chunk]); });
    }
};

}  // namespace brisk::lammps
