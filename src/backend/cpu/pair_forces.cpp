#include "backend/cpu/pair_forces.h"

#include <algorithm>

namespace brisk::cpu {
namespace {

bool modifier_changes_force(const PairLayer& layer) {
    return layer.modifier &&
           std::visit([]<class Modifier>(const Modifier&) { return Modifier::changes_force; }, *layer.modifier);
}

bool is_uniform_lennard_jones(const PairLayer& layer) {
    return std::holds_alternative<LennardJones>(layer.form) && !modifier_changes_force(layer) &&
           std::ranges::all_of(layer.parameters, &PairColumn::is_uniform);
}

}  // namespace

template <class Real>
PairForces<Real>::PairForces(ForceSite<Real>& site) : site_(site) {
    const std::vector<PairLayer>& models = site.system.force_field.pair_layers;
    for (const PairLayer& model : models) {
        Layer& layer = layers_.emplace_back(Layer{&model, model.acts_on_charges(), model.acts_on_excluded_pairs()});
        const PairColumn limits = squared_cutoffs<Real>(model.cutoff);
        layer.columns.add(model.parameters);
        layer.modifier_parameters = layer.columns.add(model.modifier_parameters);
        layer.squared_cutoff = layer.columns.add(limits);
        for (const double scale : model.special_scale) {
            layer.special_scales.emplace_back(scale);
        }
        squared_cutoff_ = std::max(squared_cutoff_, static_cast<Real>(std::ranges::max(limits.values)));
        needs_types_ |= !layer.columns.is_uniform();
        needs_charges_ |= layer.acts_on_charges;
    }
    has_one_plain_term_ = models.size() == 1 && !needs_charges_ && models[0].cutoff.is_uniform();
    if (has_one_plain_term_ && is_uniform_lennard_jones(models[0])) {
        for (const PairColumn& column : models[0].parameters) {
            lennard_jones_.push_back(column[0]);
        }
    }
}

template <class Real>
void PairForces<Real>::add(int domain) {
    const DomainLists<Real>& lists = site_.neighbourhood.lists(domain);
    for (int kind = 0; kind < std::ssize(lists.special()); ++kind) {
        const TileList& list = lists.special()[kind];
        if (!list.empty() && std::ranges::any_of(layers_, [&](const Layer& layer) { return acts_on(layer, kind); })) {
            list.for_each_batch(tiles_per_batch, [&](Span rows) { add_batch(domain, list, rows, kind); });
        }
    }
    if (layers_.empty()) {
        return;
    }
    const TileList& list = lists.half();
    const bool is_fused = !lennard_jones_.empty() && !site_.wanted.needs_energy();
    list.for_each_batch(is_fused ? 4 * tiles_per_batch : tiles_per_batch, [&](Span rows) {
        if (is_fused) {
            site_.kernels.tile.lennard_jones_forces(site_.neighbourhood.geometry(domain), rows, list.rows(),
                                                    squared_cutoff_, lennard_jones_.data(), site_.forces.sums(domain));
        } else {
            add_batch(domain, list, rows, std::nullopt);
        }
        site_.forces.drain_up_to(domain, rows.end);
    });
}

template <class Real>
void PairForces<Real>::add_batch(int domain, const TileList& list, Span rows, std::optional<int> special) {
    const TileKernels<Real>& kernels = site_.kernels.tile;
    BatchRoom<Real>& room = site_.domains[domain].room;
    if (!room.collect(kernels, site_.neighbourhood.geometry(domain), list, rows, squared_cutoff_)) {
        return;
    }
    Running running{domain, needs_types_ ? site_.type_pairs(domain) : nullptr, zero_.operand(), zero_.operand()};
    if (needs_charges_) {
        const PairMix<Real> product{.product = static_cast<Real>(site_.system.force_field.coulomb_constant)};
        kernels.mix(room.batch(), site_.charges.at(domain), product, room.stream(room.charges));
    }
    for (const Layer& layer : layers_) {
        if (acts_on(layer, special)) {
            add_layer(layer, special, running);
        }
    }
    spread(running);
}

template <class Real>
bool PairForces<Real>::acts_on(const Layer& layer, std::optional<int> special) const {
    return !special || layer.acts_on_excluded_pairs || layer.model->special_scale[*special] != 0;
}

template <class Real>
void PairForces<Real>::add_layer(const Layer& layer, std::optional<int> special, Running& running) {
    const StreamKernels<Real>& kernels = site_.kernels.stream;
    const PairLayer& model = *layer.model;
    auto& [room, totals] = site_.domains[running.domain];
    const Operand<Real>* operands = layer.columns.load(kernels, room.count(), running.type_pairs, room.operands);
    FormulaJob<Real> job{room.count(),
                         room.batch().squared_distances,
                         operands,
                         site_.spline_pieces.data(),
                         room.stream(room.term_energy),
                         room.stream(room.term_force)};
    kernels.forms[model.form.index()](job);
    if (model.modifier && (site_.wanted.needs_energy() || modifier_changes_force(model))) {
        job.parameters = operands + layer.modifier_parameters;
        kernels.modifiers[model.modifier->index()](job);
    }
    if (special) {
        const Operand<Real> scale = layer.special_scales[*special].operand();
        job.parameters = &scale;
        (layer.acts_on_excluded_pairs ? kernels.scale_screened_special : kernels.scale_special)(job);
    }
    if (layer.acts_on_charges) {
        add_term({operands[layer.squared_cutoff], stream_operand(room.stream(room.charges)), totals.coulomb}, running);
    } else {
        add_term({operands[layer.squared_cutoff], one_.operand(), totals.van_der_waals}, running);
    }
}

template <class Real>
void PairForces<Real>::add_term(const Term& term, Running& running) {
    BatchRoom<Real>& room = site_.domains[running.domain].room;
    const auto accumulate = [&](const Real* values, Operand<Real>& so_far, Real* totals) {
        const double sum = site_.kernels.stream.accumulate(room.count(), room.batch().squared_distances,
                                                           term.squared_cutoff, term.weight, values, so_far, totals);
        so_far = stream_operand<Real>(totals);
        return sum;
    };
    if (has_one_plain_term_) {
        running.force = stream_operand<Real>(room.stream(room.term_force));
    } else {
        accumulate(room.stream(room.term_force), running.force, room.stream(room.total_force));
    }
    if (site_.wanted.needs_energy()) {
        term.energy_part += accumulate(room.stream(room.term_energy), running.energy, room.stream(room.total_energy));
    }
}

template <class Real>
void PairForces<Real>::spread(const Running& running) {
    const TileKernels<Real>& kernels = site_.kernels.tile;
    const int domain = running.domain;
    auto& [room, totals] = site_.domains[domain];
    Tensor virial;
    kernels.spread_forces(room.batch(), running.force.values, site_.forces.sums(domain),
                          site_.wanted.totals ? &virial : nullptr);
    totals.virial += square(site_.neighbourhood.unit()) * virial;
    if (site_.wanted.atom_energies) {
        kernels.spread_scalars(room.batch(), running.energy.values, running.energy.values,
                               site_.atom_energies.sums(domain));
    }
    if (site_.wanted.atom_virials) {
        kernels.spread_virials(room.batch(), running.force.values, site_.atom_virials.sums(domain));
    }
}

template class PairForces<float>;
template class PairForces<double>;

}  // namespace brisk::cpu
