#include "backend/gpu/molecular/atom_order.h"

#include <cmath>
#include <map>
#include <tuple>

namespace brisk::gpu::molecular {
namespace {

std::vector<bool> find_sites(const System& system) {
    std::vector<bool> is_site(system.atom_count());
    for (const SiteLevel& level : system.virtual_sites) {
        for (const std::int32_t site : level.weighted.sites) {
            is_site[site] = true;
        }
        for (const FormInstances& sites : level.constructed) {
            for (std::size_t site = 0; site < sites.size(); ++site) {
                is_site[sites.atoms[site * (sites.atoms.size() / sites.size())]] = true;
            }
        }
    }
    return is_site;
}

auto members_of(const Kind& kind) {
    return std::tie(kind.mass, kind.inverse_mass, kind.groups, kind.bath, kind.momentum_group, kind.mobile_axes,
                    kind.label);
}

}  // namespace

void order_atoms(Commons& commons, const System& system, const ConstraintPlan& constraints) {
    Layout& layout = commons.layout;
    std::vector<std::uint32_t>& order = commons.system_index;
    const std::vector<bool> is_site = find_sites(system);
    std::vector<bool> is_taken = is_site;
    order.reserve(system.atom_count());

    std::size_t runs = 0;
    unsigned threads = 0;
    const auto close_run = [&](std::size_t first_atom, std::size_t count) {
        layout.units[runs++] = {threads, static_cast<unsigned>(first_atom), static_cast<unsigned>(count)};
        threads += groups_for(count, team_size) * team_size;
    };
    for (const FormInstances& clusters : constraints.clusters) {
        const std::size_t first_atom = order.size();
        const std::size_t size = clusters.atoms.size() / clusters.size();
        for (std::size_t k = 0; k < size; ++k) {
            for (std::size_t cluster = 0; cluster < clusters.size(); ++cluster) {
                is_taken[order.emplace_back(clusters.atoms[cluster * size + k])] = true;
            }
        }
        close_run(first_atom, clusters.size());
    }
    for (const std::int32_t atom : constraints.networks.atoms) {
        is_taken[atom] = true;
    }
    const auto add_atoms = [&](const std::vector<bool>& flags, bool wanted) {
        for (std::uint32_t atom = 0; atom < system.atom_count(); ++atom) {
            if (flags[atom] == wanted) {
                order.push_back(atom);
            }
        }
    };
    const std::size_t first_free = order.size();
    add_atoms(is_taken, false);
    close_run(first_free, order.size() - first_free);
    layout.first_linked_atom = order.size();
    order.insert(order.end(), constraints.networks.atoms.begin(), constraints.networks.atoms.end());
    layout.moving_count = order.size();
    add_atoms(is_site, true);
    layout.atom_count = order.size();
    layout.stride = groups_for(order.size(), team_size) * team_size;

    commons.device_index.resize(order.size());
    for (std::uint32_t atom = 0; atom < order.size(); ++atom) {
        commons.device_index[order[atom]] = atom;
    }
}

void upload_atoms(Commons& commons, const System& system, const Protocol& protocol, const CouplingPlan& coupling,
                  const std::vector<bool>& inert_types) {
    const std::vector<double> inverse_masses = inverse_masses_of(system, protocol);
    const auto before = [](const Kind& a, const Kind& b) { return members_of(a) < members_of(b); };
    std::map<Kind, unsigned, decltype(before)> numbers;
    std::vector<Kind> kinds;
    std::vector<unsigned> kind_of;
    std::vector<double> charges;
    const double charge_unit = std::sqrt(system.force_field.coulomb_constant);
    for (const std::uint32_t atom : commons.system_index) {
        const unsigned type = system.types[atom];
        const unsigned energy_group = system.energy_groups.empty() ? 0 : system.energy_groups[atom];
        Kind kind{
            .mass = system.masses[atom],
            .inverse_mass = inverse_masses[atom],
            .groups = system.groups[atom],
            .bath = static_cast<unsigned>(bath_of(protocol, atom)),
            .momentum_group = static_cast<unsigned>(momentum_group_of(protocol, atom)),
            .mobile_axes = static_cast<unsigned>(dot(mobility_of(system, protocol, atom), Vec3d{1, 2, 4})),
            .label = type | energy_group << label_group_shift | (inert_types[type] ? 1U << label_inert_shift : 0)};
        const auto [place, is_new] = numbers.try_emplace(kind, kinds.size());
        if (is_new) {
            kind.damping = coupling.damping(kind.bath);
            kinds.push_back(kind);
        }
        kind_of.push_back(place->second);
        charges.push_back(system.charges.empty() ? 0 : charge_unit * system.charges[atom]);
    }
    commons.kinds.assign(kinds);
    commons.kind_of.assign(kind_of);
    commons.charges.assign(as_reals(charges, commons.precision));
    commons.system_indices.assign(commons.system_index);

    const std::size_t stride = commons.layout.stride;
    commons.positions.reserve(sizeof(Vec3d) * stride);
    commons.velocities.reserve(sizeof(Vec3d) * stride);
    commons.places.reserve_zeros(sizeof(unsigned) * stride);
    commons.searched_at.reserve(commons.has_exact_lists ? commons.quad_size() * stride : 0);
    commons.occupants.reserve_zeros(sizeof(unsigned) * commons.slot_count());
    commons.coordinates.reserve_zeros(commons.quad_size() * commons.slot_count());
    commons.kept_coordinates.reserve_zeros(commons.quad_size() * commons.slot_count());
    commons.forces.reserve_zeros(commons.force_size() * commons.slot_count());
    commons.brick_starts.reserve_zeros(sizeof(unsigned) * (commons.brick_count() + 1));
    commons.brick_sizes.reserve_zeros(sizeof(unsigned) * commons.brick_count());
}

}  // namespace brisk::gpu::molecular
