#include "frontend/lammps/compute/structure/neighbors.h"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>
#include <utility>

#include "frontend/lammps/compute/contributions.h"
#include "frontend/lammps/compute/structure/cell_grid.h"
#include "model/system.h"

namespace brisk::lammps {
namespace {

/// About a millisecond of work.
constexpr std::size_t atoms_per_task = 2048;

bool is_excluded(const World& world, std::size_t a, std::size_t b) {
    const Atoms& atoms = world.atoms;
    return std::ranges::any_of(world.topology.exclusions, [&](const Exclusion& rule) {
        const auto has = [&](std::size_t atom, std::uint32_t side) {
            return rule.kind == Exclusion::Kind::types ? std::cmp_equal(atoms.types[atom], side) : atoms.in(atom, side);
        };
        const bool is_within = rule.kind == Exclusion::Kind::within_molecules;
        const bool by_molecule = is_within || rule.kind == Exclusion::Kind::between_molecules;
        return ((has(a, rule.first) && has(b, rule.second)) || (has(b, rule.first) && has(a, rule.second))) &&
               (!by_molecule || (atoms.molecules[a] == atoms.molecules[b]) == is_within);
    });
}

/// Marks special pairs among an atom's neighbours, and takes out those that do not count.
class SpecialFilter {
public:
    SpecialFilter(const Snapshot& now, const System& system, NeighborQuery::Excluded leaves_out)
        : box_(now.domain.box()), pairs_(system.special_pairs), bonds_apart_(now.atom_count()) {
        const bool keeps_all = leaves_out == NeighborQuery::Excluded::unless_screened &&
                               (!system.meshes.empty() || std::ranges::any_of(system.force_field.pair_layers,
                                                                              &PairLayer::acts_on_excluded_pairs));
        const SpecialWeights& weights = now.world.topology.special;
        for (std::size_t level = 0; level < 3; ++level) {
            is_left_out_[level + 1] = !keeps_all && weights.van_der_waals[level] == 0 && weights.coulomb[level] == 0;
        }
    }

    std::size_t apply(std::size_t atom, std::span<Neighbor> neighbors) {
        for (const SpecialPartner& partner : pairs_.of(atom)) {
            bonds_apart_[partner.atom] = static_cast<std::uint8_t>(partner.bonds_apart);
        }
        std::size_t kept = 0;
        for (Neighbor& neighbor : neighbors) {
            if (bonds_apart_[neighbor.atom] > 0 && box_.nearest_image(neighbor.offset) == neighbor.offset) {
                neighbor.bonds_apart = bonds_apart_[neighbor.atom];
            }
            neighbors[kept] = neighbor;
            kept += is_left_out_[neighbor.bonds_apart] ? 0 : 1;
        }
        for (const SpecialPartner& partner : pairs_.of(atom)) {
            bonds_apart_[partner.atom] = 0;
        }
        return kept;
    }

private:
    Box box_;
    const SpecialPairs& pairs_;
    std::vector<std::uint8_t> bonds_apart_;
    std::array<bool, 4> is_left_out_{};
};

}  // namespace

NeighborSearch::NeighborSearch(Job& job) : job_(job), threads_(omp_get_max_threads()) {}

const System& NeighborSearch::system(const Snapshot& now) const { return system_at(job_, now); }

double NeighborSearch::pair_cutoff(const Snapshot& now) const {
    const double cutoff = system(now).force_field.cutoff();
    if (cutoff <= 0) {
        throw Error("a compute takes its cut-off from the pair style, and there is none");
    }
    return cutoff;
}

void NeighborSearch::for_each(const Snapshot& now, const NeighborQuery& query, const Visit& visit) const {
    const Atoms& atoms = now.world.atoms;
    std::vector<std::uint32_t> members;
    for (std::uint32_t atom = 0; atom < atoms.size(); ++atom) {
        if (atoms.in(atom, query.centers | query.partners)) {
            members.push_back(atom);
        }
    }
    const CellGrid grid(now.domain.box(), now.positions, members, query.cutoff);
    const System* const bonded = now.world.topology.bonds().size() > 0 ? &system(now) : nullptr;
    const bool has_strangers =
        (query.partners != group_all && query.partners != query.centers) || !now.world.topology.exclusions.empty();

    std::atomic<std::size_t> next = 0;
    const auto work = [&](int thread) {
        std::vector<Neighbor> found;
        std::optional<SpecialFilter> special;
        if (bonded != nullptr) {
            special.emplace(now, *bonded, query.leaves_out);
        }
        for (std::size_t first = 0; (first = next.fetch_add(atoms_per_task)) < members.size();) {
            for (const auto& point : grid.points().subspan(first, std::min(atoms_per_task, members.size() - first))) {
                if (!atoms.in(point.atom, query.centers)) {
                    continue;
                }
                const std::size_t count = grid.find(point, query.each_pair_once, found);
                std::span near(found.data(), count);
                if (has_strangers) {
                    const auto is_stranger = [&](const Neighbor& other) {
                        return !atoms.in(other.atom, query.partners) || is_excluded(now.world, point.atom, other.atom);
                    };
                    near = {near.begin(), std::remove_if(near.begin(), near.end(), is_stranger)};
                }
                visit(point.atom, special ? near.first(special->apply(point.atom, near)) : near, thread);
            }
        }
    };
    // Not OpenMP, whose idle threads spin on cores that a run may be using.
    std::vector<std::future<void>> helpers;
    for (int thread = 1; thread < threads_ && thread * atoms_per_task < members.size(); ++thread) {
        helpers.push_back(std::async(std::launch::async, work, thread));
    }
    work(0);
    for (std::future<void>& helper : helpers) {
        helper.get();
    }
}

std::span<Neighbor> nearest_of(std::span<Neighbor> neighbors, std::size_t count) {
    std::ranges::nth_element(neighbors, neighbors.begin() + count - 1, {}, &Neighbor::squared_distance);
    return neighbors.first(count);
}

Compute::Compile with_neighbors(std::size_t width,
                                const std::function<Table(const NeighborSearch&, const Snapshot&, Groups)>& make) {
    return [=](const Scope& scope, const Compute& self) {
        const auto table = [make, group = self.group, search = NeighborSearch(scope.job)](const Snapshot& now) {
            return make(search, now, group);
        };
        return Tabulation{self, NeighborSearch::needs, table}.for_atoms(width);
    };
}

}  // namespace brisk::lammps
