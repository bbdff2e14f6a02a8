#include "backend/cpu/fused_forces.h"

#include <algorithm>

namespace brisk::cpu {
namespace {

/// With more, a row spends longer on its table than it saves.
constexpr int most_fused_types = 256;

template <class Real>
std::vector<PairColumn> force_columns(const PairLayer* layer) {
    if (layer == nullptr) {
        return {};
    }
    std::vector<PairColumn> columns = layer->parameters;
    if (modifier_changes_force(*layer)) {
        columns.insert(columns.end(), layer->modifier_parameters.begin(), layer->modifier_parameters.end());
    }
    columns.push_back(squared_cutoffs<Real>(layer->cutoff));
    return columns;
}

std::uint32_t varying(const std::vector<PairColumn>& columns) {
    std::uint32_t bits = 0;
    for (std::size_t index = 0; index < columns.size(); ++index) {
        bits |= columns[index].is_uniform() ? 0 : 1U << std::min<std::size_t>(index, 31);
    }
    return bits;
}

template <class Real>
std::vector<Real> first_entries(const std::vector<PairColumn>& columns) {
    std::vector<Real> entries(columns.size());
    std::ranges::transform(columns, entries.begin(), [](const PairColumn& column) { return Real(column[0]); });
    return entries;
}

int form_of(const PairLayer* layer) {
    return layer == nullptr ? FusedShape::none : static_cast<int>(layer->form.index());
}

int modifier_of(const PairLayer* layer) {
    return layer != nullptr && modifier_changes_force(*layer) ? static_cast<int>(layer->modifier->index())
                                                              : FusedShape::none;
}

}  // namespace

template <class Real>
FusedForces<Real>::FusedForces(ForceSite<Real>& site) : site_(site), domains_(site.domains.size()) {
    const PairLayer* van_der_waals = nullptr;
    const PairLayer* coulomb = nullptr;
    for (const PairLayer& layer : site.system.force_field.pair_layers) {
        const PairLayer*& role = layer.acts_on_charges() ? coulomb : van_der_waals;
        if (role != nullptr) {
            return;
        }
        role = &layer;
    }
    choose_kernel(van_der_waals, coulomb);
}

template <class Real>
void FusedForces<Real>::choose_kernel(const PairLayer* van_der_waals, const PairLayer* coulomb) {
    const std::vector<PairColumn> columns = force_columns<Real>(van_der_waals);
    const std::vector<PairColumn> coulomb_columns = force_columns<Real>(coulomb);
    if (varying(coulomb_columns) != 0 || modifier_of(coulomb) != FusedShape::none) {
        return;
    }
    const bool has_few_types = site_.system.force_field.type_count <= most_fused_types;
    const std::span kernels(site_.kernels.fused.first, site_.kernels.fused.count);
    const auto found = std::ranges::find_if(kernels, [&](const FusedKernel<Real>& kernel) {
        const FusedShape& shape = kernel.shape;
        return shape.form == form_of(van_der_waals) && shape.modifier == modifier_of(van_der_waals) &&
               shape.coulomb_form == form_of(coulomb) && (varying(columns) & ~(shape.looked_up | shape.unused)) == 0 &&
               (shape.looked_up == 0 || has_few_types);
    });
    if (found != kernels.end()) {
        kernel_ = &*found;
        van_der_waals_columns_ = first_entries<Real>(columns);
        coulomb_columns_ = first_entries<Real>(coulomb_columns);
        tabulate(columns);
    }
}

template <class Real>
void FusedForces<Real>::tabulate(const std::vector<PairColumn>& columns) {
    int place = 0;
    for (std::size_t index = 0; index < columns.size(); ++index) {
        if ((kernel_->shape.looked_up >> index & 1) != 0) {
            by_type_pair_.resize(square<std::size_t>(site_.system.force_field.type_count));
            for (std::size_t row = 0; row < by_type_pair_.size(); ++row) {
                by_type_pair_[row][place] = static_cast<Real>(columns[index][row]);
            }
            ++place;
        }
    }
}

template <class Real>
void FusedForces<Real>::label_atoms(int domain) {
    if (by_type_pair_.empty()) {
        return;
    }
    Domain& own = domains_[domain];
    own.row_table.reset(site_.system.force_field.type_count * tile_size);
    own.types.reset(site_.neighbourhood.halos()[domain].local_count());
    for (std::size_t local = 0; local < own.types.size(); ++local) {
        for (int slot = 0; slot < cluster_size; ++slot) {
            own.types[local][slot] = static_cast<std::uint32_t>((*site_.types.at(domain, local))[slot]) * tile_size;
        }
    }
}

template <class Real>
void FusedForces<Real>::add(int domain, const TileList& list, Span rows) {
    const ForceField& force_field = site_.system.force_field;
    kernel_->add_forces({.geometry = site_.neighbourhood.geometry(domain),
                         .rows = rows,
                         .list = list.rows(),
                         .acts_on_both = !site_.neighbourhood.scheme().is_full,
                         .sums = site_.forces.sums(domain),
                         .van_der_waals_columns = van_der_waals_columns_.data(),
                         .by_type_pair = by_type_pair_.data(),
                         .type_count = static_cast<std::size_t>(force_field.type_count),
                         .types = domains_[domain].types.data(),
                         .row_table = domains_[domain].row_table.data(),
                         .coulomb_columns = coulomb_columns_.data(),
                         .spline_pieces = site_.spline_pieces.data(),
                         .coulomb_constant = static_cast<Real>(force_field.coulomb_constant),
                         .charges = site_.charges.at(domain)});
}

template class FusedForces<float>;
template class FusedForces<double>;

}  // namespace brisk::cpu
