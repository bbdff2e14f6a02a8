#pragma once

#include <vector>

#include "backend/cpu/force_site.h"

namespace brisk::cpu {

/// The forces of all pair layers by one fused kernel, if there is one for them.
template <class Real>
class FusedForces {
public:
    explicit FusedForces(ForceSite<Real>& site);

    bool is_available() const { return kernel_ != nullptr; }

    /// Takes in a domain's new clusters.
    void label_atoms(int domain);

    /// Adds to the site's open sums.
    void add(int domain, const TileList& list, Span rows);

private:
    struct alignas(cache_line) Domain {
        Buffer<Quad<std::uint32_t>> types;
        Buffer<Real> row_table;
    };

    void choose_kernel(const PairLayer* van_der_waals, const PairLayer* coulomb);
    void tabulate(const std::vector<PairColumn>& columns);

    ForceSite<Real>& site_;
    const FusedKernel<Real>* kernel_ = nullptr;
    std::vector<Real> van_der_waals_columns_, coulomb_columns_;
    std::vector<Quad<Real>> by_type_pair_;
    std::vector<Domain> domains_;
};

}  // namespace brisk::cpu
