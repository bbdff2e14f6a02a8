#include "backend/cpu/atoms.h"

#include <algorithm>
#include <cmath>

#include "plan/backend.h"

namespace brisk::cpu {

Atoms::Atoms(Team& team, const System& system, const State& state)
    : count(system.atom_count()), box(state.box), images(state.images), domain_starts(team.size() + 1) {
    for (int domain = 0; domain < team.size(); ++domain) {
        const std::size_t needed = (team.share(count, domain).size() + cluster_size - 1) / cluster_size;
        domain_starts[domain + 1] = domain_starts[domain] + needed;
    }
    clusters.reset(domain_starts.back());
    team.for_each_domain([&](int domain) {
        const Span share = team.share(count, domain);
        Cluster* cluster = clusters.data() + domain_starts[domain];
        for (std::size_t atom = share.begin; atom < share.end; ++cluster) {
            int slot = 0;
            for (; slot < cluster_size && atom < share.end; ++slot, ++atom) {
                if (!std::isfinite(squared_length(state.positions[atom]))) {
                    throw AtomFault(AtomFault::Kind::non_finite_force, atom, state.step);
                }
                set_slot(cluster->position, slot, state.positions[atom]);
                set_slot(cluster->velocity, slot, state.velocities[atom]);
                cluster->inverse_mass[slot] = 1 / system.masses[atom];
                cluster->groups[slot] = system.groups[atom];
                cluster->atom[slot] = static_cast<std::int32_t>(atom);
            }
            pad(*cluster, slot);
        }
    });
}

}  // namespace brisk::cpu
