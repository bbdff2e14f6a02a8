#pragma once

#include "physics/site/site.h"

namespace brisk {

/// At a fixed distance from the first parent, towards a weighted mean of the others.
template <int ParentCount>
struct FixedDistanceSite {
    static constexpr int atom_count = ParentCount + 1;

    template <class Real>
    struct Parameters {
        Real distance;
        std::array<Real, ParentCount - 1> weights;
    };

    /// The weights are those of the third parent on; the second has what is left of one.
    template <class... Doubles>
    static Parameters<double> prepare(double distance, Doubles... weights) {
        static_assert(sizeof...(weights) == ParentCount - 2);
        return {distance, {(1.0 - ... - weights), weights...}};
    }

    template <class Real>
    static Vec3<Real> place(const SiteArms<Real, atom_count>& arms, const Parameters<Real>& p) {
        return offset(arms, p).result();
    }

    template <class Real>
    static SiteArms<Real, atom_count> spread(const SiteArms<Real, atom_count>& arms, const Vec3<Real>& force,
                                             const Parameters<Real>& p) {
        const Vec3<Real> on_mean = offset(arms, p).pass_back(force);
        SiteArms<Real, atom_count> shares;
        for (std::size_t k = 0; k < shares.size(); ++k) {
            shares[k] = p.weights[k] * on_mean;
        }
        return shares;
    }

private:
    template <class Real>
    static Rescaled<Real> offset(const SiteArms<Real, atom_count>& arms, const Parameters<Real>& p) {
        Vec3<Real> mean = p.weights[0] * arms[0];
        for (std::size_t k = 1; k < arms.size(); ++k) {
            mean += p.weights[k] * arms[k];
        }
        return {mean, p.distance};
    }
};

}  // namespace brisk
