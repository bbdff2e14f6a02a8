#pragma once

#include <optional>
#include <vector>

#include "backend/cpu/force_site.h"

namespace brisk::cpu {

/// Everything that gives a force along the line between two atoms.
template <class Real>
class PairForces {
public:
    explicit PairForces(ForceSite<Real>& site);

    /// Adds to the site's open sums.
    void add(int domain);

private:
    struct Layer {
        const PairLayer* model;
        bool acts_on_charges, acts_on_excluded_pairs;
        ColumnTable<Real> columns;  ///< The form's parameters come first.
        std::size_t modifier_parameters, squared_cutoff;
        std::vector<Constant<Real>> special_scales;
    };

    /// The sums over the terms of one batch so far.
    struct Running {
        int domain;
        const Real* type_pairs;
        Operand<Real> force, energy;
    };

    /// A term in the streams term_energy and term_force.
    struct Term {
        Operand<Real> squared_cutoff, weight;
        double& energy_part;
    };

    /// `special` counts in DomainLists::special, and is empty for ordinary pairs.
    void add_batch(int domain, const TileList& list, Span rows, std::optional<int> special);
    bool acts_on(const Layer& layer, std::optional<int> special) const;
    void add_layer(const Layer& layer, std::optional<int> special, Running& running);
    void add_term(const Term& term, Running& running);
    void spread(const Running& running);

    ForceSite<Real>& site_;
    std::vector<Layer> layers_;
    Real squared_cutoff_ = 0;
    bool needs_types_ = false;
    bool needs_charges_ = false;
    bool has_one_plain_term_ = false;    ///< Its streams are the totals, with no weight and no cut-off of their own.
    std::vector<double> lennard_jones_;  ///< Its parameters, if the forces are just that and the same for all types.
    Constant<Real> zero_{0}, one_{1};
};

}  // namespace brisk::cpu
