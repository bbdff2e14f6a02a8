#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "backend/cpu/embedding_forces.h"
#include "backend/cpu/force_moments.h"
#include "backend/cpu/pair_forces.h"
#include "backend/cpu/three_body_forces.h"

namespace brisk::cpu {

/// Runs the phases of a force computation.
template <class Real>
class Forces {
public:
    /// On one of several ranks, `seen_atoms` has each atom's index in the seen system.
    Forces(const Kernels<Real>& kernels, Team& team, const System& system, const Neighbourhood<Real>& neighbourhood,
           const StepPlan& plan, std::span<const std::int32_t> seen_atoms = {});

    const ForceSite<Real>& site() const { return site_; }
    void note_new_clusters() { has_new_clusters_ = true; }

    /// `prepare(domain)` starts the first phase. A part of the results is left on ghosts. With `wants_virial`, `finish`
    /// leaves the virial in the totals even if those are not `wanted`.
    void compute(Fields wanted, bool wants_virial, const std::function<void(int)>& prepare);

    /// Completes the results for a domain's own atoms, and returns their forces. It must run once for each domain, in
    /// the phase after `compute`.
    Quad<Real>* finish(int domain);
    Quad<Real>* finished(int domain) { return site_.forces.at(domain); }

private:
    template <class Visit>
    void for_each_output(const Visit& visit);
    void add_all(int domain);
    void complete_densities(EmbeddingForces<Real>& layer);

    Team& team_;
    std::span<const std::int32_t> seen_atoms_;
    ForceSite<Real> site_;
    PairForces<Real> pair_forces_;
    std::deque<EmbeddingForces<Real>> embedding_forces_;
    std::deque<ThreeBodyForces<Real>> three_body_forces_;
    std::optional<ForceMoments<Real>> moments_;  ///< If the plan may ask for the virial alone.
    bool has_new_clusters_ = true;
    bool takes_moments_ = false;
};

}  // namespace brisk::cpu
