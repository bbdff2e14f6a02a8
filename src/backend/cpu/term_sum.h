#pragma once

#include "backend/cpu/force_site.h"

namespace brisk::cpu {

/// Adds up the terms of a domain's present batch, and hands the sum to the atoms.
template <class Real>
class TermSum {
public:
    /// A `lone_term` has weight one and reaches as far as the batch, so its forces are the sum.
    TermSum(ForceSite<Real>& site, int domain, bool lone_term);

    /// A job that leaves a term where `add` finds it.
    FormulaJob<Real> job(const Operand<Real>* parameters) const;

    void add(Operand<Real> squared_cutoff) { add(squared_cutoff, site_.one.operand(), &SplitEnergy::other); }
    void add_coulomb(Operand<Real> squared_cutoff, const Real* charge_products) {
        add(squared_cutoff, stream_operand(charge_products), &SplitEnergy::coulomb);
    }

    void spread() const;

private:
    void add(Operand<Real> squared_cutoff, Operand<Real> weight, double SplitEnergy::*part);
    void add_to_groups(const Real* energies, double SplitEnergy::*part);

    ForceSite<Real>& site_;
    int domain_;
    BatchRoom<Real>& room_;
    Totals& totals_;
    bool lone_term_;
    double share_;  ///< Of a pair's energy and virial; a full list has each pair twice.
    Operand<Real> force_, energy_;
};

}  // namespace brisk::cpu
