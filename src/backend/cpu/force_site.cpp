#include "backend/cpu/force_site.h"

namespace brisk::cpu {

template <class Real>
ForceSite<Real>::ForceSite(const Kernels<Real>& chosen_kernels, const System& whole_system,
                           const Neighbourhood<Real>& neighbours)
    : kernels(chosen_kernels),
      system(whole_system),
      neighbourhood(neighbours),
      types(neighbours.halos()),
      charges(neighbours.halos()),
      domains(neighbours.halos().size()),
      forces(neighbours.halos(), kernels.tile, neighbours.unit()),
      atom_energies(neighbours.halos(), kernels.tile, 0.5),
      atom_virials(neighbours.halos(), kernels.tile, 0.5 * square(neighbours.unit())) {
    spline_pieces.reserve(system.force_field.spline_pieces.size());
    for (const Cubic<double>& c : system.force_field.spline_pieces) {
        spline_pieces.push_back({{Real(c.c0), Real(c.c1), Real(c.c2), Real(c.c3)}});
    }
}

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
    if (system.force_field.type_count > 1 || !system.charges.empty()) {
        label(types, system.types);
    }
    if (!system.charges.empty()) {
        label(charges, system.charges);
    }
}

template <class Real>
const Real* ForceSite<Real>::type_pairs(int domain) {
    BatchRoom<Real>& room = domains[domain].room;
    Real* stream = room.stream(Stream::type_pair);
    const PairMix<Real> row{.first = static_cast<Real>(system.force_field.type_count), .second = 1};
    kernels.tile.mix(room.batch(), types.at(domain), row, stream);
    return stream;
}

template struct ForceSite<float>;
template struct ForceSite<double>;

}  // namespace brisk::cpu
