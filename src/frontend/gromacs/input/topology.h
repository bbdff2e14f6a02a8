#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "frontend/gromacs/input/functions.h"
#include "model/listed_terms.h"

namespace brisk::gromacs {

struct Atom {
    std::string name;
    std::int32_t type = 0;     ///< An index into Topology::lennard_jones.
    std::int32_t residue = 0;  ///< An index into MoleculeType::residues.
    double mass = 0, charge = 0;
    bool is_site = false;  ///< A virtual site: massless, and built by one of the molecule's site terms.
};

struct Residue {
    std::string name;
    int number = 0;

    bool operator==(const Residue&) const = default;
};

struct MoleculeType {
    std::string name;
    std::string place;  ///< For messages.
    std::vector<Atom> atoms;
    std::vector<Residue> residues;
    Interactions interactions;
    /// For each atom, the other atoms with which it has no pair interaction, in rising order.
    std::vector<std::vector<std::int32_t>> exclusions;
};

/// Copies of one molecule that follow each other.
struct MoleculeBlock {
    std::size_t type = 0;
    std::size_t count = 0;
    /// Where position restraints pull to, with refcoord-scaling applied: one for each atom of the whole block, or none
    /// if the molecule has no such restraints.
    std::vector<Anchor> anchors;
};

/// E = c12 / r^12 - c6 / r^6.
struct LennardJones {
    double c6 = 0, c12 = 0;

    bool operator==(const LennardJones&) const = default;
};

/// Energies at size x size points, from -180 degrees up. The first dihedral's index is the slower one.
struct CmapGrid {
    std::size_t size = 0;
    std::vector<double> energies;
};

struct Topology {
    std::string title;
    std::vector<MoleculeType> molecule_types;  ///< Only those that a block uses.
    std::vector<MoleculeBlock> blocks;
    Interactions intermolecular;  ///< With indices into the whole system. They exclude nothing.
    /// Types in use, with those of equal parameters made one, in the order of their first atoms.
    std::size_t type_count = 0;
    std::vector<LennardJones> lennard_jones;  ///< type_count x type_count.
    double fudge_qq = 1;
    std::vector<CmapGrid> cmap_grids;

    std::size_t atom_count() const {
        std::size_t count = 0;
        for (const MoleculeBlock& block : blocks) {
            count += block.count * molecule_types[block.type].atoms.size();
        }
        return count;
    }

    /// Calls visit(molecule type, index of its first atom) for every molecule of the system.
    template <class Visit>
    void for_each_molecule(const Visit& visit) const {
        std::size_t first = 0;
        for (const MoleculeBlock& block : blocks) {
            const MoleculeType& type = molecule_types[block.type];
            for (std::size_t copy = 0; copy < block.count; ++copy, first += type.atoms.size()) {
                visit(type, first);
            }
        }
    }
};

}  // namespace brisk::gromacs
