#include "backend/cpu/forces.h"

#include "backend/cpu/rank.h"
#include "plan/program/program_plan.h"
#include "plan/step_traits.h"

namespace brisk::cpu {

template <class Real>
Forces<Real>::Forces(const Kernels<Real>& kernels, Team& team, const System& system,
                     const Neighbourhood<Real>& neighbourhood, const StepPlan& plan,
                     std::span<const std::int32_t> seen_atoms)
    : team_(team), seen_atoms_(seen_atoms), site_(kernels, system, neighbourhood), pair_forces_(site_) {
    if (changes_box(plan) || (plan.program && plan.program->reads_totals())) {
        moments_.emplace(neighbourhood);
    }
    for (const EmbeddingLayer& layer : system.force_field.embedding_layers) {
        embedding_forces_.emplace_back(site_, layer);
    }
    for (const ThreeBodyLayer& layer : system.force_field.three_body_layers) {
        three_body_forces_.emplace_back(site_, layer);
    }
}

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
void Forces<Real>::compute(Fields wanted, bool wants_virial, const std::function<void(int)>& prepare) {
    // Full lists leave no forces on images to take the moments of.
    wanted.totals |= wants_virial && site_.neighbourhood.scheme().is_full;
    site_.wanted = wanted;
    takes_moments_ = wants_virial && !wanted.totals;
    const auto start = [&](int domain) {
        prepare(domain);
        if (has_new_clusters_) {
            site_.label_atoms(domain);
            pair_forces_.label_atoms(domain);
            if (moments_) {
                moments_->anchor(domain);
            }
        }
        Totals& totals = site_.domains[domain].totals = {};
        if (wanted.totals && !site_.system.energy_groups.empty()) {
            totals.group_pairs.resize(square(site_.system.energy_group_count));
        }
    };
    if (embedding_forces_.empty()) {
        team_.for_each_domain([&](int domain) {
            start(domain);
            add_all(domain);
        });
    } else {
        team_.for_each_domain([&](int domain) {
            start(domain);
            std::ranges::for_each(embedding_forces_, [&](auto& layer) { layer.sum_densities(domain); });
        });
        for (EmbeddingForces<Real>& layer : embedding_forces_) {
            if (team_.rank() != nullptr) {
                complete_densities(layer);
            }
            team_.for_each_domain([&](int domain) {
                if (team_.rank() == nullptr) {
                    layer.fold_densities(domain);
                }
                layer.embed(domain);
            });
        }
        team_.for_each_domain([&](int domain) { add_all(domain); });
    }
    has_new_clusters_ = false;
}

template <class Real>
void Forces<Real>::complete_densities(EmbeddingForces<Real>& layer) {
    std::vector<Real> by_atom(team_.rank()->job().seen_system.atom_count());
    const auto for_each_density = [&](int domain, const auto& visit) {
        site_.neighbourhood.atoms().for_each_atom(domain, [&](std::size_t local, const Cluster& cluster, int slot) {
            visit(layer.densities(domain)[local * cluster_size + slot], by_atom[seen_atoms_[cluster.atom[slot]]]);
        });
    };
    team_.for_each_domain([&](int domain) {
        layer.fold_densities(domain);
        for_each_density(domain, [](Real in_slot, Real& of_atom) { of_atom = in_slot; });
    });
    team_.rank()->ghosts().fold(std::span{by_atom});
    team_.rank()->ghosts().fetch(std::span{by_atom});
    team_.for_each_domain(
        [&](int domain) { for_each_density(domain, [](Real& in_slot, Real of_atom) { in_slot = of_atom; }); });
}

template <class Real>
void Forces<Real>::add_all(int domain) {
    for_each_output([&](auto& output) { output.open(domain); });
    for (EmbeddingForces<Real>& layer : embedding_forces_) {
        layer.add(domain, &layer == &embedding_forces_.back() && site_.system.force_field.pair_layers.empty());
    }
    pair_forces_.add(domain);
    for_each_output([&](auto& output) { output.close(domain); });

    for (EmbeddingForces<Real>& layer : embedding_forces_) {
        layer.add_embedding_energies(domain);
    }
    for (ThreeBodyForces<Real>& layer : three_body_forces_) {
        layer.add(domain);
    }
}

template <class Real>
Quad<Real>* Forces<Real>::finish(int domain) {
    for_each_output([&](auto& output) { output.fold(domain); });
    if (takes_moments_) {
        site_.domains[domain].totals.virial = moments_->virial(domain, site_.forces);
    }
    return finished(domain);
}

template class Forces<float>;
template class Forces<double>;

}  // namespace brisk::cpu
