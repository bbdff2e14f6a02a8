#pragma once

#include <optional>
#include <vector>

#include "backend/cpu/fused_forces.h"
#include "backend/cpu/term_sum.h"

namespace brisk::cpu {

/// All pair layers, in one pass over the lists.
template <class Real>
class PairForces {
public:
    explicit PairForces(ForceSite<Real>& site);

    void label_atoms(int domain) { fused_.label_atoms(domain); }

    /// Adds to the site's open sums, and drains the forces on the way.
    void add(int domain);

private:
    struct Layer {
        const PairLayer* model;
        bool acts_on_charges, acts_on_excluded_pairs;
        ColumnTable<Real> columns;  ///< The form's parameters come first.
        std::size_t modifier_parameters, squared_cutoff;
        std::vector<Constant<Real>> special_scales;
    };

    void add_tile_rows(int domain, const TileList& list, Span rows, bool is_fused);
    void add_atom_rows(int domain, Span clusters);

    /// `special` counts in DomainLists::special, and is empty for ordinary pairs.
    void add_batch(int domain, std::optional<int> special);
    bool acts_on(const Layer& layer, std::optional<int> special) const;
    void add_layer(const Layer& layer, std::optional<int> special, BatchRoom<Real>& room, TermSum<Real>& sum) const;

    ForceSite<Real>& site_;
    FusedForces<Real> fused_;
    std::vector<Layer> layers_;
    Real squared_cutoff_ = 0;
    bool needs_types_ = false;
    bool needs_charges_ = false;
    bool has_lone_term_ = false;
};

}  // namespace brisk::cpu
