#include "backend/cpu/pair_forces.h"

#include <algorithm>

namespace brisk::cpu {

template <class Real>
PairForces<Real>::PairForces(ForceSite<Real>& site) : site_(site), fused_(site) {
    const std::vector<PairLayer>& models = site.system.force_field.pair_layers;
    for (const PairLayer& model : models) {
        Layer& layer = layers_.emplace_back(Layer{&model, model.acts_on_charges(), model.acts_on_excluded_pairs(),
                                                  ColumnTable<Real>(site.kernels.stream)});
        layer.columns.add(model.parameters);
        layer.modifier_parameters = layer.columns.add(model.modifier_parameters);
        layer.squared_cutoff = layer.columns.add(squared_cutoffs<Real>(model.cutoff));
        for (const double scale : model.special_scale) {
            layer.special_scales.emplace_back(scale);
        }
        squared_cutoff_ = std::max(squared_cutoff_, longest_squared_cutoff<Real>(model.cutoff));
        needs_types_ |= !layer.columns.is_uniform();
        needs_charges_ |= layer.acts_on_charges;
    }
    has_lone_term_ = models.size() == 1 && !needs_charges_ && models[0].cutoff.is_uniform();
}

template <class Real>
void PairForces<Real>::add(int domain) {
    const DomainLists<Real>& lists = site_.neighbourhood.lists(domain);
    for (int kind = 0; kind < std::ssize(lists.special()); ++kind) {
        const TileList& list = lists.special()[kind];
        if (!list.empty() && std::ranges::any_of(layers_, [&](const Layer& layer) { return acts_on(layer, kind); })) {
            list.for_each_batch(tiles_per_batch, [&](Span rows) {
                if (site_.collect(domain, list, rows, squared_cutoff_)) {
                    add_batch(domain, kind);
                }
            });
        }
    }
    if (layers_.empty()) {
        return;
    }
    const Scheme& scheme = site_.neighbourhood.scheme();
    const bool is_fused = fused_.is_available() && !site_.wanted.needs_energy() && !scheme.has_atom_lists;
    lists.half().for_each_batch(is_fused ? 4 * tiles_per_batch : tiles_per_batch, [&](Span rows) {
        if (scheme.has_atom_lists) {
            add_atom_rows(domain, rows);
        } else {
            add_tile_rows(domain, lists.half(), rows, is_fused);
            if (scheme.is_full) {
                add_tile_rows(domain, lists.behind(), rows, is_fused);
            }
        }
        site_.forces.drain_up_to(domain, rows.end);
    });
}

template <class Real>
void PairForces<Real>::add_tile_rows(int domain, const TileList& list, Span rows, bool is_fused) {
    if (is_fused) {
        fused_.add(domain, list, rows);
    } else if (site_.collect(domain, list, rows, squared_cutoff_, !site_.neighbourhood.scheme().is_full)) {
        add_batch(domain, std::nullopt);
    }
}

template <class Real>
void PairForces<Real>::add_atom_rows(int domain, Span clusters) {
    const Neighbourhood<Real>& neighbourhood = site_.neighbourhood;
    if (site_.domains[domain].room.collect(site_.kernels.atom, neighbourhood.geometry(domain),
                                           neighbourhood.lists(domain).by_atom(),
                                           {clusters.begin * cluster_size, clusters.end * cluster_size},
                                           squared_cutoff_, !neighbourhood.scheme().is_full)) {
        add_batch(domain, std::nullopt);
    }
}

template <class Real>
void PairForces<Real>::add_batch(int domain, std::optional<int> special) {
    BatchRoom<Real>& room = site_.domains[domain].room;
    if (needs_types_) {
        site_.type_pairs(domain);
    }
    if (needs_charges_) {
        const PairMix<Real> product{.product = static_cast<Real>(site_.system.force_field.coulomb_constant)};
        room.kernels().mix(room.batch(), site_.charges.at(domain), product, room.stream(Stream::charges));
    }
    TermSum<Real> sum(site_, domain, has_lone_term_);
    for (const Layer& layer : layers_) {
        if (acts_on(layer, special)) {
            add_layer(layer, special, room, sum);
        }
    }
    sum.spread();
}

template <class Real>
bool PairForces<Real>::acts_on(const Layer& layer, std::optional<int> special) const {
    return !special || layer.acts_on_excluded_pairs || layer.model->special_scale[*special] != 0;
}

template <class Real>
void PairForces<Real>::add_layer(const Layer& layer, std::optional<int> special, BatchRoom<Real>& room,
                                 TermSum<Real>& sum) const {
    const StreamKernels<Real>& kernels = site_.kernels.stream;
    const PairLayer& model = *layer.model;
    const Operand<Real>* operands = layer.columns.load(room.count(), room.stream(Stream::type_pair), room.operands);
    FormulaJob<Real> job = sum.job(operands);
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
        sum.add_coulomb(operands[layer.squared_cutoff], room.stream(Stream::charges));
    } else {
        sum.add(operands[layer.squared_cutoff]);
    }
}

template class PairForces<float>;
template class PairForces<double>;

}  // namespace brisk::cpu
