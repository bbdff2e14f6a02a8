#include "frontend/lammps/run/special_pairs.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace brisk::lammps {
namespace {

using testing::ElementsAre;
using testing::Pair;

/// A ring of the atoms 10, 20, 30 and 40, with the tail 40-50-60-70.
World ring_with_tail() {
    World world;
    world.atoms.ids = {10, 20, 30, 40, 50, 60, 70};
    world.topology.kinds[0].atom_ids = {10, 20, 20, 30, 30, 40, 40, 10, 40, 50, 50, 60, 60, 70};
    world.topology.kinds[0].types.resize(7);
    return world;
}

std::vector<std::pair<int, int>> partners_of_first_atom(const World& world) {
    const SpecialPairs pairs = find_special_pairs(world);
    std::vector<std::pair<int, int>> partners;
    for (const SpecialPartner& partner : pairs.of(0)) {
        partners.emplace_back(partner.atom, partner.bonds_apart);
    }
    return partners;
}

TEST(SpecialPairs, TheShortestPathCounts) {
    EXPECT_THAT(partners_of_first_atom(ring_with_tail()),
                ElementsAre(Pair(1, 1), Pair(2, 2), Pair(3, 1), Pair(4, 2), Pair(5, 3)));
}

TEST(SpecialPairs, PairsOfFullWeightAreOrdinary) {
    World world = ring_with_tail();
    world.topology.special = {{0, 1, 1}, {0, 1, 0.5}};
    EXPECT_THAT(partners_of_first_atom(world), ElementsAre(Pair(1, 1), Pair(3, 1), Pair(5, 3)));
}

TEST(SpecialPairs, CanBeLimitedToListedAnglesAndDihedrals) {
    World world = ring_with_tail();
    world.topology.special = {.only_in_angles = true, .only_in_dihedrals = true};
    world.topology.kinds[1].atom_ids = {50, 40, 10};
    world.topology.kinds[1].types.resize(1);
    EXPECT_THAT(partners_of_first_atom(world), ElementsAre(Pair(1, 1), Pair(3, 1), Pair(4, 2)));
}

}  // namespace
}  // namespace brisk::lammps
