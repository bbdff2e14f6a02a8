#include "backend/cpu/term_sum.h"

namespace brisk::cpu {

template <class Real>
TermSum<Real>::TermSum(ForceSite<Real>& site, int domain, bool lone_term)
    : site_(site),
      domain_(domain),
      room_(site.domains[domain].room),
      totals_(site.domains[domain].totals),
      lone_term_(lone_term),
      share_(room_.batch().acts_on_both ? 1 : 0.5),
      force_(site.zero.operand()),
      energy_(site.zero.operand()) {}

template <class Real>
FormulaJob<Real> TermSum<Real>::job(const Operand<Real>* parameters) const {
    return {room_.count(),
            room_.batch().squared_distances,
            parameters,
            site_.spline_pieces.data(),
            room_.stream(Stream::term_energy),
            room_.stream(Stream::term_force)};
}

template <class Real>
void TermSum<Real>::add(Operand<Real> squared_cutoff, Operand<Real> weight, double SplitEnergy::*part) {
    const auto accumulate = [&](Stream term, Operand<Real>& so_far, Stream total) {
        const double sum =
            site_.kernels.stream.accumulate(room_.count(), room_.batch().squared_distances, squared_cutoff, weight,
                                            room_.stream(term), so_far, room_.stream(total));
        so_far = stream_operand<Real>(room_.stream(total));
        return sum;
    };
    if (lone_term_) {
        force_ = stream_operand<Real>(room_.stream(Stream::term_force));
    } else {
        accumulate(Stream::term_force, force_, Stream::total_force);
    }
    if (site_.wanted.needs_energy()) {
        (part == &SplitEnergy::coulomb ? totals_.coulomb : totals_.van_der_waals) +=
            share_ * accumulate(Stream::term_energy, energy_, Stream::total_energy);
    }
    if (!totals_.group_pairs.empty()) {
        Operand<Real> alone = site_.zero.operand();
        accumulate(Stream::term_energy, alone, Stream::of_i);
        add_to_groups(alone.values, part);
    }
}

template <class Real>
void TermSum<Real>::add_to_groups(const Real* energies, double SplitEnergy::*part) {
    Real* places = room_.stream(Stream::of_j);
    const PairMix<Real> place{.first = static_cast<Real>(site_.system.energy_group_count), .second = 1};
    room_.kernels().mix(room_.batch(), site_.energy_groups.at(domain_), place, places);
    for (std::size_t pair = 0; pair < room_.count(); ++pair) {
        totals_.group_pairs[static_cast<int>(places[pair])].*part += share_ * energies[pair];
    }
}

template <class Real>
void TermSum<Real>::spread() const {
    const BatchKernels<Real>& kernels = room_.kernels();
    const Batch<Real>& batch = room_.batch();
    Tensor virial;
    kernels.spread_forces(batch, force_.values, site_.forces.sums(domain_), site_.wanted.totals ? &virial : nullptr);
    totals_.virial += share_ * virial;
    if (site_.wanted.atom_energies) {
        kernels.spread_scalars(batch, energy_.values, energy_.values, site_.atom_energies.sums(domain_));
    }
    if (site_.wanted.atom_virials) {
        kernels.spread_virials(batch, force_.values, site_.atom_virials.sums(domain_));
    }
}

template class TermSum<float>;
template class TermSum<double>;

}  // namespace brisk::cpu
