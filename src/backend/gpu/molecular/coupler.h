#pragma once

#include "backend/gpu/molecular/module.h"
#include "plan/coupling.h"

namespace brisk::gpu::molecular {

/// Closes a step's sums, and runs thermostat, barostat and momentum removal on them.
class Coupler {
public:
    Coupler(Commons& commons, const CouplingPlan& plan, bool leapfrog);

    /// Sums over the velocities that the couplings act on, or else over those of half a step before.
    Launch measuring(bool for_couplings) const;
    /// `due` is a sum of Due.
    Launch coupling(unsigned due) const;
    /// `what` is a sum of Rescale.
    Launch rescaling(unsigned what) const;

private:
    const Commons& commons_;
    Module module_;
};

/// Reads a bath's kinetic tensor from the totals. `at(index)` gives one of them.
template <class Real, class At>
Symmetric<Real> kinetic_in(const Layout& layout, bool for_couplings, std::size_t bath, const At& at) {
    const std::size_t first = layout.sum_kinetic + 6 * (bath + (for_couplings ? layout.bath_count : 0));
    return {at(first), at(first + 1), at(first + 2), at(first + 3), at(first + 4), at(first + 5)};
}

/// The same, as it counts in the step's Totals.
template <class Real, class At>
Symmetric<Real> kinetic_of_step(const Layout& layout, bool leapfrog, std::size_t bath, const At& at) {
    const Symmetric<Real> latest = kinetic_in<Real>(layout, true, bath, at);
    return leapfrog ? Real(0.5) * (latest + kinetic_in<Real>(layout, false, bath, at)) : latest;
}

}  // namespace brisk::gpu::molecular
