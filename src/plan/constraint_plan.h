#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "model/protocol.h"
#include "model/system.h"

namespace brisk {

struct NetworkBond {
    std::int32_t first, second;  ///< Places in ConstraintNetworks::atoms.
    double squared_length;
    double weight;  ///< For shake_bond and rattle_bond.
};

/// Sets of linked constraints that no ClusterForm fits. No two networks share an atom, and no two bonds of a colour.
/// Each list of starts ends with the size of what it points into.
struct ConstraintNetworks {
    std::vector<std::int32_t> atoms;
    std::vector<double> inverse_masses;  ///< For each of `atoms`.
    std::vector<NetworkBond> bonds;
    std::vector<std::int32_t> atom_starts{0};    ///< For each network, into `atoms`.
    std::vector<std::int32_t> colour_starts{0};  ///< For each network, into `bond_starts`.
    std::vector<std::int32_t> bond_starts{0};    ///< For each colour, into `bonds`.

    std::size_t size() const { return atom_starts.size() - 1; }
};

/// An atom is in at most one cluster or network.
struct ConstraintPlan {
    std::vector<FormInstances> clusters;  ///< For each ClusterForm that is in use.
    ConstraintNetworks networks;
};

/// Zero for virtual sites and for atoms that are frozen along all axes.
std::vector<double> inverse_masses_of(const System& system, const Protocol& protocol);

/// Leaves out constraints between two atoms of zero inverse mass. Throws Error for those that make no sense.
ConstraintPlan plan_constraints(const System& system, std::span<const double> inverse_masses);

}  // namespace brisk
