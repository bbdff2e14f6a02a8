#include "frontend/gromacs/input/anchors.h"

#include <fmt/core.h>

#include <utility>

#include "frontend/gromacs/input/topology_rules.h"

namespace brisk::gromacs {
namespace {

int periodic_axes(Pbc pbc) { return pbc == Pbc::xyz ? 3 : pbc == Pbc::xy ? 2 : 0; }

Anchor following_box(const Vec3d& point, Box box, Pbc pbc) {
    for (int axis = 0; axis < 3; ++axis) {
        if (axis >= periodic_axes(pbc)) {
            box.lengths[axis] = 1;
            box.xz = box.yz = 0;
        } else if (box.lengths[axis] <= 0) {
            throw Error("refcoord-scaling needs a box in this file");
        }
    }
    return scaled_anchor(pbc == Pbc::no ? point : box.edge_multiples(point), pbc);
}

/// For each group of comm-grps, and last for the other atoms, the centre of mass of the molecules that have
/// restraints.
std::vector<Vec3d> restrained_centres(const RunInput& input, const std::vector<Vec3d>& positions) {
    const Partition& groups = input.groups.centre_of_mass;
    std::vector<Vec3d> centres(groups.names.size() + 1);
    std::vector<double> masses(centres.size());
    input.topology.for_each_molecule([&](const MoleculeType& molecule, std::size_t first) {
        for (std::size_t index = 0; has_position_restraints(molecule) && index < molecule.atoms.size(); ++index) {
            centres[groups[first + index]] += molecule.atoms[index].mass * positions[first + index];
            masses[groups[first + index]] += molecule.atoms[index].mass;
        }
    });
    for (std::size_t group = 0; group < centres.size(); ++group) {
        centres[group] = masses[group] > 0 ? (1 / masses[group]) * centres[group] : Vec3d{};
    }
    return centres;
}

}  // namespace

Anchor scaled_anchor(const Vec3d& scaled, Pbc pbc) {
    Anchor anchor;
    for (int axis = 0; axis < 3; ++axis) {
        (axis < periodic_axes(pbc) ? anchor.fraction : anchor.offset)[axis] = scaled[axis];
    }
    return anchor;
}

void place_anchors(RunInput& input, const Configuration& reference, ReferenceScaling scaling) {
    std::size_t first = 0;
    std::vector<std::size_t> firsts;
    for (MoleculeBlock& block : input.topology.blocks) {
        const MoleculeType& molecule = input.topology.molecule_types[block.type];
        firsts.push_back(std::exchange(first, first + block.count * molecule.atoms.size()));
        if (has_position_restraints(molecule)) {
            if (first > reference.positions.size()) {
                throw Error(fmt::format("it has {} atoms, but molecules with position restraints reach to atom {}",
                                        reference.positions.size(), first));
            }
            block.anchors.resize(first - firsts.back());
        }
    }
    const std::vector<Vec3d> centres =
        scaling == ReferenceScaling::com ? restrained_centres(input, reference.positions) : std::vector<Vec3d>{};
    for (std::size_t block = 0; block < firsts.size(); ++block) {
        std::size_t atom = firsts[block];
        for (Anchor& anchor : input.topology.blocks[block].anchors) {
            const Vec3d& position = reference.positions[atom];
            if (scaling == ReferenceScaling::no) {
                anchor.offset = position;
            } else {
                const Vec3d& carrier = centres.empty() ? position : centres[input.groups.centre_of_mass[atom]];
                anchor = following_box(carrier, reference.box, input.parameters.pbc);
                anchor.offset += position - carrier;
            }
            ++atom;
        }
    }
}

}  // namespace brisk::gromacs
