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

    /// Adds to the site's open sums.
    void add(int domain, const TileList& list, Span rows) const;

private:
    void set_lennard_jones(const PairLayer& layer);
    void set_coulomb(const PairLayer& layer);

    ForceSite<Real>& site_;
    typename FusedKernels<Real>::Kernel kernel_ = nullptr;
    FusedJob<Real> common_job_{};
    std::vector<double> coulomb_parameters_;
};

}  // namespace brisk::cpu
