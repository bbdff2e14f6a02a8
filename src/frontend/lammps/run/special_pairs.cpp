#include "frontend/lammps/run/special_pairs.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace brisk::lammps {
namespace {

/// Two slots of each term of one kind, such as the ends of each angle.
struct Link {
    const BondedTerms& terms;
    std::size_t from, to;
};

/// For each atom, the atoms that it is linked to.
class Adjacency {
public:
    Adjacency(const AtomIndex& index, std::size_t atom_count, std::initializer_list<Link> links)
        : starts_(atom_count + 2) {
        const auto for_each_direction = [&](const auto& visit) {
            for (const Link& link : links) {
                for (std::size_t term = 0; term < link.terms.size(); ++term) {
                    const std::uint32_t a = index.find(link.terms.atoms_of(term)[link.from]).value();
                    const std::uint32_t b = index.find(link.terms.atoms_of(term)[link.to]).value();
                    visit(a, b);
                    visit(b, a);
                }
            }
        };
        for_each_direction([&](std::size_t atom, std::uint32_t) { ++starts_[atom + 2]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        linked_.resize(starts_.back());
        for_each_direction([&](std::size_t atom, std::uint32_t other) { linked_[starts_[atom + 1]++] = other; });
    }

    std::span<const std::uint32_t> of(std::size_t atom) const {
        return std::span(linked_).subspan(starts_[atom], starts_[atom + 1] - starts_[atom]);
    }
    bool links(std::size_t atom, std::uint32_t other) const { return std::ranges::count(of(atom), other) > 0; }

private:
    std::vector<std::size_t> starts_;
    std::vector<std::uint32_t> linked_;
};

/// A breadth-first search from one atom after another.
class BondWalker {
public:
    BondWalker(const Adjacency& bonded, std::size_t atom_count) : bonded_(bonded), seen_from_(atom_count, -1) {}

    std::vector<SpecialPartner>& within_three_bonds(std::int32_t start) {
        found_.assign(1, {start, 0});
        seen_from_[start] = start;
        for (std::size_t next = 0; next < found_.size() && found_[next].bonds_apart < 3; ++next) {
            const SpecialPartner reached = found_[next];
            for (const std::uint32_t other : bonded_.of(reached.atom)) {
                if (std::exchange(seen_from_[other], start) != start) {
                    found_.push_back({static_cast<std::int32_t>(other), reached.bonds_apart + 1});
                }
            }
        }
        found_.erase(found_.begin());
        return found_;
    }

private:
    const Adjacency& bonded_;
    std::vector<std::int32_t> seen_from_;
    std::vector<SpecialPartner> found_;
};

}  // namespace

SpecialPairs find_special_pairs(const World& world) {
    const Topology& topology = world.topology;
    if (topology.bonds().size() + topology.former_bonds.size() == 0) {
        return {};
    }
    const SpecialWeights& weights = topology.special;
    const std::size_t count = world.atoms.size();
    const AtomIndex index(world.atoms.ids);
    const Adjacency bonded(index, count, {{topology.bonds(), 0, 1}, {topology.former_bonds, 0, 1}});
    std::optional<Adjacency> angle_ends, dihedral_ends;
    if (weights.only_in_angles) {
        angle_ends = {
            index, count, {{topology.angles(), 0, 2}, {topology.dihedrals(), 0, 2}, {topology.dihedrals(), 1, 3}}};
    }
    if (weights.only_in_dihedrals) {
        dihedral_ends = {index, count, {{topology.dihedrals(), 0, 3}}};
    }

    SpecialPairs pairs{.starts = {0}};
    BondWalker walker(bonded, count);
    for (std::size_t atom = 0; atom < count; ++atom) {
        std::vector<SpecialPartner>& partners = walker.within_three_bonds(static_cast<std::int32_t>(atom));
        std::erase_if(partners, [&](const SpecialPartner& partner) {
            const int level = partner.bonds_apart - 1;
            return (weights.van_der_waals[level] == 1 && weights.coulomb[level] == 1) ||
                   (level == 1 && angle_ends && !angle_ends->links(atom, partner.atom)) ||
                   (level == 2 && dihedral_ends && !dihedral_ends->links(atom, partner.atom));
        });
        std::ranges::sort(partners, {}, &SpecialPartner::atom);
        pairs.partners.insert(pairs.partners.end(), partners.begin(), partners.end());
        pairs.starts.push_back(pairs.partners.size());
    }
    return pairs.partners.empty() ? SpecialPairs{} : std::move(pairs);
}

int weightless_bonds_apart(const SpecialPairs& pairs, const SpecialWeights& weights, std::size_t atom,
                           std::size_t other) {
    for (const SpecialPartner& partner : pairs.of(atom)) {
        const int level = partner.bonds_apart - 1;
        if (std::cmp_equal(partner.atom, other) && weights.van_der_waals[level] == 0 && weights.coulomb[level] == 0) {
            return partner.bonds_apart;
        }
    }
    return 0;
}

}  // namespace brisk::lammps
