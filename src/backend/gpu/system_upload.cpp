#include "backend/gpu/system_upload.h"

#include <cmath>
#include <map>
#include <tuple>

#include "backend/gpu/traced/parameter_table.h"

namespace brisk::gpu {
namespace {

struct Identity {
    unsigned index, kind;
};

void upload_identities(Workspace& workspace, const System& system) {
    std::map<std::tuple<int, double, GroupMask>, unsigned> kind_numbers;
    std::vector<Kind> kinds;
    std::vector<Identity> identities(system.atom_count());
    for (unsigned atom = 0; atom < identities.size(); ++atom) {
        const double mass = system.masses[atom];
        const auto [place, is_new] =
            kind_numbers.try_emplace({system.types[atom], mass, system.groups[atom]}, kinds.size());
        if (is_new) {
            kinds.push_back({mass, 1 / mass, system.groups[atom], static_cast<unsigned>(system.types[atom])});
        }
        identities[atom] = {atom, place->second};
    }
    workspace.assign(Buffer::kinds, kinds);
    workspace.reserve(Buffer::identities, 2 * sizeof(Identity) * workspace.settings.stride);
    workspace.assign(Buffer::identities, identities);
}

void upload_charges(Workspace& workspace, const System& system, Precision precision) {
    std::vector<double> charges = system.charges;
    for (double& charge : charges) {
        charge *= std::sqrt(system.force_field.coulomb_constant);
    }
    workspace.assign(Buffer::atom_charges, as_reals(charges, precision));
    workspace.reserve(Buffer::charges, charges.size() * real_size(precision));
}

void upload_special_pairs(Workspace& workspace, const System& system) {
    const SpecialPairs& special = system.special_pairs;
    std::vector<unsigned> partners;
    partners.reserve(special.partners.size());
    for (const SpecialPartner& partner : special.partners) {
        partners.push_back(partner.atom | static_cast<unsigned>(partner.bonds_apart) << special_shift);
    }
    workspace.assign(Buffer::special_partners, partners);
    workspace.assign(Buffer::special_starts, std::vector<unsigned>(special.starts.begin(), special.starts.end()));

    const ForceField& force_field = system.force_field;
    const bool has_many_body = !force_field.embedding_layers.empty() || !force_field.three_body_layers.empty();
    workspace.settings.listed_specials = has_many_body ? ~0U : 0;
    for (const PairLayer& layer : system.force_field.pair_layers) {
        for (unsigned bonds = 1; bonds <= 3; ++bonds) {
            if (layer.special_scale[bonds - 1] != 0 || layer.acts_on_excluded_pairs()) {
                workspace.settings.listed_specials |= 1U << bonds;
            }
        }
    }
}

}  // namespace

void upload_system(Workspace& workspace, const System& system, const State& state, Precision precision) {
    Settings& settings = workspace.settings;
    settings.type_count = system.force_field.type_count;

    for (const auto& [buffer, vectors] :
         {std::pair{Buffer::positions, &state.positions}, {Buffer::velocities, &state.velocities}}) {
        workspace.reserve(buffer, half_offset(settings, 2));
        workspace.write(buffer, std::span{*vectors}, half_offset(settings, 1));
    }
    workspace.assign(Buffer::images, state.images);
    workspace.reserve(Buffer::forces, sizeof(Vec3d) * settings.stride);
    const std::size_t coordinate_bytes = 4 * real_size(precision) * settings.stride;
    workspace.reserve(Buffer::coordinates, 2 * coordinate_bytes);
    workspace.reserve(Buffer::built_at, coordinate_bytes);

    upload_identities(workspace, system);
    upload_charges(workspace, system, precision);
    upload_special_pairs(workspace, system);
    workspace.assign(Buffer::spline_pieces, as_reals(coefficients_of(system.force_field.spline_pieces), precision));
}

}  // namespace brisk::gpu
