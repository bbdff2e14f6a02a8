// compute group/group: the energy between two groups, and the force on the first.

#include <algorithm>
#include <numeric>

#include "frontend/lammps/compute/structure/pair_terms.h"
#include "frontend/lammps/compute/table.h"
#include "model/system.h"
#include "plan/long_range/mesh_sum.h"

namespace brisk::lammps {
namespace {

struct Interaction {
    double energy = 0;
    Vec3d force;
};

struct GroupPair {
    enum class Molecules { any, same, different };

    Groups first, second;
    bool has_pairs = true, has_mesh = false, has_background = true;
    Molecules molecules = Molecules::any;

    Table operator()(const NeighborSearch& search, const Snapshot& now) const {
        const System& system = search.system(now);
        require_pairwise(system, "group/group");
        if (has_mesh && system.meshes.empty()) {
            throw Error("compute group/group with kspace yes needs a kspace_style");
        }
        Interaction sum = has_pairs ? by_pairs(search, now, system) : Interaction{};
        for (std::size_t index = 0; has_mesh && index < system.meshes.size(); ++index) {
            const Interaction far = by_mesh(system.meshes[index], now);
            sum = {sum.energy + far.energy, sum.force + far.force};
        }
        return Table::of_one_row({sum.energy, sum.force.x, sum.force.y, sum.force.z});
    }

    Interaction by_pairs(const NeighborSearch& search, const Snapshot& now, const System& system) const {
        const Atoms& atoms = now.world.atoms;
        const bool from_first = atoms.count(first) <= atoms.count(second);
        const NeighborQuery query{search.pair_cutoff(now), from_first ? first : second, from_first ? second : first};
        // For each atom, so that the sum does not depend on the threads.
        std::vector<Interaction> shares(atoms.size());
        search.for_each(now, query, [&](std::size_t atom, std::span<Neighbor> neighbors, int) {
            const bool is_also_partner = atoms.in(atom, query.partners);
            Interaction& share = shares[atom];
            for (const Neighbor& other : neighbors) {
                if (molecules != Molecules::any &&
                    (atoms.molecules[atom] == atoms.molecules[other.atom]) != (molecules == Molecules::same)) {
                    continue;
                }
                const PairTerm<double> term = term_between(now, system, atom, other);
                const bool is_met_twice = is_also_partner && atoms.in(other.atom, query.centers);
                share.energy += is_met_twice ? term.energy / 2 : term.energy;
                share.force += (from_first ? -term.force_over_r : term.force_over_r) * other.offset;
            }
        });
        return std::accumulate(shares.begin(), shares.end(), Interaction{},
                               [](const Interaction& a, const Interaction& b) {
                                   return Interaction{a.energy + b.energy, a.force + b.force};
                               });
    }

    /// The mesh's energy with only some atoms charged, and its force on those in `felt_by`. The atoms of each kind are
    /// in neither group, the first, the second or both.
    Interaction of_subset(Mesh mesh, const Snapshot& now, std::array<bool, 4> charged,
                          std::array<bool, 4> felt_by) const {
        const Atoms& atoms = now.world.atoms;
        const auto kind_of = [&](std::size_t atom) {
            return (atoms.in(atom, first) ? 1 : 0) + (atoms.in(atom, second) ? 2 : 0);
        };
        double net = 0, squares = 0;
        for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
            double& strength = mesh.strengths[atom];
            strength = charged[kind_of(atom)] ? strength : 0;
            net += strength;
            squares += square(strength);
        }
        if (squares == 0) {
            return {};
        }
        const Box box = now.domain.box();
        std::vector<Vec3d> forces(atoms.size());
        Interaction result{sum_mesh(mesh, box, now.positions, forces).energy + mesh.self_energy * squares};
        if (has_background) {
            // With Gaussian splitting, the self energy is -beta / sqrt(pi), and this is -pi net^2 / (2 beta^2 V).
            result.energy -= square(net / mesh.self_energy) / (2 * mesh.cell(box).volume());
        }
        for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
            result.force += felt_by[kind_of(atom)] ? forces[atom] : Vec3d{};
        }
        return result;
    }

    Interaction by_mesh(const Mesh& mesh, const Snapshot& now) const {
        const Interaction all = of_subset(mesh, now, {false, true, true, true}, {false, true, false, true});
        const Interaction only_first = of_subset(mesh, now, {false, true, false, false}, {false, true, false, false});
        const Interaction only_second = of_subset(mesh, now, {false, false, true, false}, {});
        Interaction between{all.energy - only_first.energy - only_second.energy, all.force - only_first.force};
        const auto is_in_both = [&](Groups groups) { return (groups & first) != 0 && (groups & second) != 0; };
        if (std::ranges::any_of(now.world.atoms.groups, is_in_both)) {
            between.force -= of_subset(mesh, now, {false, true, false, true}, {false, false, false, true}).force;
        }
        return between;
    }
};

}  // namespace

void compute_group_group(Job& job, Words& words, Compute& compute) {
    using Molecules = GroupPair::Molecules;
    GroupPair pair{compute.group, job.world.groups.take(words)};
    while (!words.done()) {
        const std::string_view keyword = words.choice("keyword", {"pair", "kspace", "boundary", "molecule"});
        if (keyword != "molecule") {
            (keyword == "pair"     ? pair.has_pairs
             : keyword == "kspace" ? pair.has_mesh
                                   : pair.has_background) = words.yes_no(keyword);
            continue;
        }
        const std::string_view which = words.choice("setting", {"off", "inter", "intra"});
        pair.molecules = which == "off" ? Molecules::any : which == "intra" ? Molecules::same : Molecules::different;
        if (pair.molecules != Molecules::any) {
            job.world.atoms.require("mol");
        }
    }
    compute.splits_coulomb = true;
    compute.compile = [pair](const Scope& scope, const Compute& self) {
        const Tabulation row{
            self, NeighborSearch::needs,
            [pair, search = NeighborSearch(scope.job)](const Snapshot& now) { return pair(search, now); }};
        return ComputeOutputs{row.cell(0, true), row.cells(1, 3, true)};
    };
}

}  // namespace brisk::lammps
