#include "backend/cpu/force_site.h"

namespace brisk::cpu {

template <class Real>
ForceSite<Real>::ForceSite(const Kernels<Real>& chosen_kernels, const System& whole_system,
                           const Neighbourhood<Real>& neighbours)
    : kernels(chosen_kernels),
      system(whole_system),
      neighbourhood(neighbours),
      spline_pieces(spline_rows<Real>(system.force_field.spline_pieces)),
      types(neighbours.halos()),
      charges(neighbours.halos()),
      energy_groups(neighbours.halos()),
      domains(neighbours.halos().size()),
      forces(neighbours.halos(), kernels.tile, neighbours.unit()),
      atom_energies(neighbours.halos(), kernels.tile, 0.5),
      atom_virials(neighbours.halos(), kernels.tile, 0.5) {}

template <class Real>
void ForceSite<Real>::label_atoms(int domain) {
    const auto label = [&](Field<Real, 1>& field, const auto& values) {
        field.fit(domain);
        const Atoms& atoms = neighbourhood.atoms();
        neighbourhood.halos()[domain].for_each_cluster(atoms, [&](std::size_t local, std::size_t source) {
            for (int slot = 0; slot < cluster_size; ++slot) {
                const std::int32_t atom = atoms.clusters[source].atom[slot];
                (*field.at(domain, local))[slot] = atom == no_atom ? 0 : static_cast<Real>(values[atom]);
            }
        });
    };
    label(types, system.types);
    if (!system.charges.empty()) {
        label(charges, system.charges);
    }
    if (!system.energy_groups.empty()) {
        label(energy_groups, system.energy_groups);
    }
}

template <class Real>
void ForceSite<Real>::add_totals(Totals& totals) const {
    const std::size_t count = system.energy_group_count;
    totals.group_pairs.resize(square(count));
    for (const Domain& domain : domains) {
        const Totals& part = domain.totals;
        totals.van_der_waals += part.van_der_waals;
        totals.coulomb += part.coulomb;
        totals.virial += part.virial;
        for (std::size_t place = 0; place < part.group_pairs.size(); ++place) {
            const std::size_t a = place / count, b = place % count;
            SplitEnergy& sum = totals.group_pairs[std::min(a, b) * count + std::max(a, b)];
            sum.other += part.group_pairs[place].other;
            sum.coulomb += part.group_pairs[place].coulomb;
        }
    }
}

template <class Real>
const Real* ForceSite<Real>::type_pairs(int domain) {
    BatchRoom<Real>& room = domains[domain].room;
    Real* stream = room.stream(Stream::type_pair);
    const PairMix<Real> row{.first = static_cast<Real>(system.force_field.type_count), .second = 1};
    room.kernels().mix(room.batch(), types.at(domain), row, stream);
    return stream;
}

template struct ForceSite<float>;
template struct ForceSite<double>;

}  // namespace brisk::cpu
