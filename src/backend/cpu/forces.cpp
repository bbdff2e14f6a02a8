#include "backend/cpu/forces.h"

namespace brisk::cpu {

template <class Real>
Forces<Real>::Forces(const Kernels<Real>& kernels, Team& team, const System& system,
                     const Neighbourhood<Real>& neighbourhood)
    : team_(team), site_(kernels, system, neighbourhood), pair_forces_(site_) {}

template <class Real>
template <class Visit>
void Forces<Real>::for_each_output(const Visit& visit) {
    visit(site_.forces);
    if (site_.wanted.atom_energies) {
        visit(site_.atom_energies);
    }
    if (site_.wanted.atom_virials) {
        visit(site_.atom_virials);
    }
}

template <class Real>
void Forces<Real>::compute(Fields wanted, const std::function<void(int)>& prepare) {
    site_.wanted = wanted;
    team_.for_each_domain([&](int domain) {
        prepare(domain);
        if (has_new_clusters_) {
            site_.label_atoms(domain);
        }
        site_.domains[domain].totals = {};
        for_each_output([&](auto& output) { output.open(domain); });
        pair_forces_.add(domain);
        for_each_output([&](auto& output) { output.close(domain); });
    });
    has_new_clusters_ = false;
}

template <class Real>
const Quad<Real>* Forces<Real>::finish(int domain) {
    for_each_output([&](auto& output) { output.fold(domain); });
    return site_.forces.at(domain);
}

template class Forces<float>;
template class Forces<double>;

}  // namespace brisk::cpu
