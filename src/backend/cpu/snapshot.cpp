#include "backend/cpu/snapshot.h"

namespace brisk::cpu {
namespace {

/// `value_of(domain, cluster within it, cluster, slot)` for each atom.
template <class Value, class ValueOf>
void gather(Team& team, const Atoms& atoms, std::vector<Value>& values, const ValueOf& value_of) {
    values.resize(atoms.count);
    team.for_each_domain([&](int domain) {
        atoms.for_each_atom(domain, [&](std::size_t local, const Cluster& cluster, int slot) {
            values[cluster.atom[slot]] = value_of(domain, local, cluster, slot);
        });
    });
}

/// Makes a Value from the components of a field.
template <class Value, class Real, int Count>
void gather_field(Team& team, const Atoms& atoms, std::vector<Value>& values, const Field<Real, Count>& field) {
    gather(team, atoms, values, [&](int domain, std::size_t local, const Cluster& /*cluster*/, int slot) {
        std::array<double, Count> components;
        for (int k = 0; k < Count; ++k) {
            components[k] = field.at(domain, local)[k][slot];
        }
        return std::apply([](auto... c) { return Value{c...}; }, components);
    });
}

void gather_positions(Team& team, const Atoms& atoms, State& state) {
    state.images = atoms.images;
    gather(team, atoms, state.positions, [&](int /*domain*/, std::size_t /*local*/, const Cluster& cluster, int slot) {
        Vec3d position = at_slot(cluster.position, slot);
        atoms.box.wrap(position, state.images[cluster.atom[slot]]);
        return position;
    });
}

template <class Real>
Totals sum_totals(Team& team, const ForceSite<Real>& site) {
    std::vector<Tensor> twice_kinetic(team.size());
    team.for_each_domain([&](int domain) {
        Tensor sum;
        site.neighbourhood.atoms().for_each_atom(domain, [&](std::size_t /*local*/, const Cluster& cluster, int slot) {
            const Vec3d velocity = at_slot(cluster.velocity, slot);
            sum += (1 / cluster.inverse_mass[slot]) * outer(velocity, velocity);
        });
        twice_kinetic[domain] = sum;
    });
    Totals totals;
    site.add_totals(totals);
    for (const Tensor& part : twice_kinetic) {
        totals.twice_kinetic += part;
    }
    return totals;
}

}  // namespace

template <class Real>
Frame take_snapshot(Team& team, const ForceSite<Real>& site, Fields wanted) {
    const Atoms& atoms = site.neighbourhood.atoms();
    Frame frame{.state = {.box = atoms.box}};
    if (wanted.totals) {
        frame.totals = sum_totals(team, site);
    }
    if (wanted.positions) {
        gather_positions(team, atoms, frame.state);
    }
    if (wanted.velocities) {
        gather(team, atoms, frame.state.velocities,
               [](int /*domain*/, std::size_t /*local*/, const Cluster& cluster, int slot) {
                   return at_slot(cluster.velocity, slot);
               });
    }
    if (wanted.forces) {
        gather_field(team, atoms, frame.forces, site.forces);
    }
    if (wanted.atom_energies && site.wanted.atom_energies) {
        gather_field(team, atoms, frame.atom_energies, site.atom_energies);
    }
    if (wanted.atom_virials && site.wanted.atom_virials) {
        gather_field(team, atoms, frame.atom_virials, site.atom_virials);
    }
    return frame;
}

template Frame take_snapshot(Team& team, const ForceSite<float>& site, Fields wanted);
template Frame take_snapshot(Team& team, const ForceSite<double>& site, Fields wanted);

}  // namespace brisk::cpu
