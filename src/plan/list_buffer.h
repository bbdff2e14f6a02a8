#pragma once

#include <vector>

#include "plan/cutoff_forces.h"
#include "plan/step_plan.h"

namespace brisk {

/// What the pairs that a list misses are expected to cost, in the units of ListTolerance.
struct ListErrors {
    double energy_drift = 0;
    double pressure = 0;
};

/// Sizes the skin of a pair list that may miss pairs, from the statistics of thermal motion (Pall and Hess,
/// Comput. Phys. Commun. 184, 2641). The list must reach each layer's cut-off plus the skin.
class ListBuffer {
public:
    /// The drift that a skin is sized for, as a share of the tolerance. The rest is left to the estimate's errors and
    /// to other causes of drift.
    static constexpr double aimed_share_of_drift = 0.15;

    /// Whether the run has a ListTolerance that this estimate can serve. If not, its lists must miss no pair.
    static bool applies(const System& system, const StepPlan& plan);

    /// Takes a few passes over the atoms. It holds while density and temperature stay within a tenth or so.
    ListBuffer(const System& system, const State& state, const StepPlan& plan);

    /// The thinnest skin of a list that serves `steps` force computations. `exposed_share` is the share of the pairs
    /// just outside its radius that it lacks, which is below one for a list of clusters. A list and the one pruned from
    /// it each take a `tolerance_share`, and these add up to one.
    double skin(int steps, double exposed_share = 1, double tolerance_share = 1) const;

    ListErrors errors(int steps, double skin, double exposed_share = 1) const;

private:
    /// Some of the atoms of a kind, whose moves along a line have a normal distribution.
    struct Spread {
        std::size_t kind;
        double share, variance;
    };

    struct Missed {
        double energy = 0, force = 0;
    };

    /// The mean square of the move of a unit mass along one axis, in a cage of that frequency.
    double flight(double time, double frequency) const;
    std::vector<Spread> spreads_after(double time) const;
    /// For each atom, of a fully exposed list of that age.
    Missed missed(double age, double skin) const;

    ListTolerance tolerance_;
    double time_step_;
    double friction_;
    double cutoff_;
    double density_;
    std::vector<Mobility> kinds_;
    std::vector<double> shares_;  ///< Of the atoms, for each kind.
    std::vector<CutoffForces> forces_;
};

}  // namespace brisk
