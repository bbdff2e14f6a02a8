#include "frontend/gromacs/output/whole_molecules.h"

#include <numeric>

namespace brisk::gromacs {
namespace {

struct Link {
    std::int32_t placed, next;
};

/// For each atom, its neighbours in a forest that spans the molecule's interactions.
std::vector<std::vector<std::int32_t>> spanning_forest(const MoleculeType& type) {
    std::vector<std::vector<std::int32_t>> neighbours(type.atoms.size());
    std::vector<std::int32_t> leaders(type.atoms.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader = [&](std::int32_t atom) {
        while (leaders[atom] != atom) {
            atom = leaders[atom] = leaders[leaders[atom]];
        }
        return atom;
    };
    const auto join = [&](const Terms& terms) {
        for (std::size_t index = 1; index < terms.atoms.size(); ++index) {
            const std::int32_t first = terms.atoms[index - 1];
            const std::int32_t second = terms.atoms[index];
            if (index % info(terms.function).atom_count != 0 && leader(first) != leader(second)) {
                leaders[leader(first)] = leader(second);
                neighbours[first].push_back(second);
                neighbours[second].push_back(first);
            }
        }
    };
    // Restraints and the like may span half the box, so they only join what chemistry leaves apart.
    for (const bool wants_short : {true, false}) {
        for (const Terms& terms : type.interactions) {
            if ((terms.function <= Function::connection || terms.function >= Function::constraint) == wants_short) {
                join(terms);
            }
        }
    }
    return neighbours;
}

std::vector<Link> links_in_order(const MoleculeType& type) {
    const std::vector neighbours = spanning_forest(type);
    std::vector<Link> links;
    std::vector<bool> is_placed(neighbours.size());
    const auto branch_from = [&](std::int32_t atom) {
        is_placed[atom] = true;
        for (const std::int32_t next : neighbours[atom]) {
            if (!is_placed[next]) {
                links.push_back({atom, next});
            }
        }
    };
    std::size_t followed = 0;
    for (std::int32_t root = 0; root < std::ssize(neighbours); ++root) {
        if (!is_placed[root]) {
            branch_from(root);
        }
        while (followed < links.size()) {
            branch_from(links[followed++].next);
        }
    }
    return links;
}

}  // namespace

void make_molecules_whole(const Topology& topology, State& state) {
    std::vector<std::vector<Link>> links;
    links.reserve(topology.molecule_types.size());
    for (const MoleculeType& type : topology.molecule_types) {
        links.push_back(links_in_order(type));
    }
    topology.for_each_molecule([&](const MoleculeType& type, std::size_t first) {
        const std::span positions = std::span(state.positions).subspan(first);
        for (const Link& link : links[&type - topology.molecule_types.data()]) {
            const Vec3d& placed = positions[link.placed];
            positions[link.next] = placed + state.box.shortest_image(positions[link.next] - placed);
        }
    });
}

}  // namespace brisk::gromacs
