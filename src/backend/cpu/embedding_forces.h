#pragma once

#include <vector>

#include "backend/cpu/force_site.h"

namespace brisk::cpu {

/// One embedded-atom layer. Its functions are in the order of the phases that call them.
template <class Real>
class EmbeddingForces {
public:
    EmbeddingForces(ForceSite<Real>& site, const EmbeddingLayer& layer);

    void sum_densities(int domain);
    void fold_densities(int domain) { densities_.fold(domain); }
    /// By slot, as far as this rank's pairs give them.
    Real* densities(int domain) { return densities_.values(domain); }
    void embed(int domain);
    /// Adds to the site's open sums. If nothing will add to them later, `is_last` lets it drain them on the way.
    void add(int domain, bool is_last);
    /// Adds to the site's closed sums.
    void add_embedding_energies(int domain);

private:
    /// Calls `visit(operands)` if the rows have pairs in range.
    template <class Visit>
    void with_batch(int domain, const TileList& list, Span rows, const Visit& visit);

    ForceSite<Real>& site_;
    const EmbeddingLayer& layer_;
    ColumnTable<Real> pair_columns_;  ///< As in EmbeddingOperand.
    ColumnTable<Real> embedding_column_;
    Real squared_cutoff_;
    SummedField<Real, 1> densities_;
    Field<Real, 1> energies_, slopes_;
};

}  // namespace brisk::cpu
