#pragma once

#include <cmath>
#include <vector>

#include "plan/backend.h"

namespace brisk::reference {

/// Everything that follows from one set of positions.
struct Forces {
    explicit Forces(std::size_t atom_count = 0) : on_atom(atom_count), energy(atom_count), virial(atom_count) {}

    std::vector<Vec3d> on_atom;
    std::vector<double> energy;
    std::vector<Tensor> virial;
    Totals sums;  ///< The potential energies, and the virial that no atom has a share in.

    void require_finite(std::int64_t step) const {
        for (std::size_t i = 0; i < on_atom.size(); ++i) {
            if (!std::isfinite(squared_length(on_atom[i]))) {
                throw AtomFault(AtomFault::Kind::non_finite_force, i, step);
            }
        }
    }

    /// Gives atom i its force from a pair, and half of the pair's energy and virial.
    void add_half_pair(const ListedPair& pair, const PairTerm<double>& term, double& energy_part) {
        const Vec3d force = term.force_over_r * pair.separation;
        on_atom[pair.i] += force;
        energy[pair.i] += term.energy / 2;
        virial[pair.i] += 0.5 * outer(pair.separation, force);
        energy_part += term.energy / 2;
    }
};

/// Where formulas find the parameters of one pair of atoms.
struct PairSource {
    const ForceField& force_field;
    std::size_t type_pair;

    PairSource(const System& system, const ListedPair& pair)
        : force_field(system.force_field),
          type_pair(static_cast<std::size_t>(system.types[pair.i]) * force_field.type_count + system.types[pair.j]) {}

    double load(const PairColumn& column) const { return column[type_pair]; }
    Cubic<double> piece(double index) const { return force_field.spline_pieces.at(static_cast<std::size_t>(index)); }
    bool reaches(const PairColumn& cutoff, const Vec3d& separation) const {
        return squared_length(separation) < squared_cutoff(load(cutoff), Precision::full);
    }
};

// `pairs` has each pair in both directions, with i rising.

void add_embedding_forces(const System& system, const EmbeddingLayer& layer, std::span<const ListedPair> pairs,
                          std::int64_t step, Forces& forces);
void add_three_body_forces(const System& system, const ThreeBodyLayer& layer, std::span<const ListedPair> pairs,
                           Forces& forces);
void add_pair_forces(const System& system, const Box& box, std::span<const ListedPair> pairs, Forces& forces);

}  // namespace brisk::reference
