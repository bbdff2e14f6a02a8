#pragma once

#include "physics/pair_term.h"

namespace brisk {

/// Ziegler, Biersack and Littmark's screened repulsion of two nuclei: E = k Z1 Z2 phi(r/a)/r.
struct Zbl {
    template <class Real>
    struct Parameters {
        Real strength, inverse_a;
    };

    /// `k` is the Coulomb constant times the square of the elementary charge.
    static Parameters<double> prepare(double z1, double z2, double k, double angstrom) {
        return {k * z1 * z2, (std::pow(z1, 0.23) + std::pow(z2, 0.23)) / (0.46850 * angstrom)};
    }

    template <class Real>
    static PairTerm<Real> evaluate(const Distance<Real>& r, const Parameters<Real>& p) {
        const Real x = r.length * p.inverse_a;
        Real screening(0.0);
        Real decline(0.0);
        const auto add = [&](double weight, double rate) {
            const Real decay = exp(-rate * x);
            screening = screening + weight * decay;
            decline = decline + (weight * rate) * decay;
        };
        add(0.02817, 0.20162);
        add(0.28022, 0.40290);
        add(0.50986, 0.94229);
        add(0.18175, 3.19980);
        const Real bare = p.strength * r.inverse;
        return {bare * screening, bare * (screening + x * decline) * r.inverse_squared};
    }
};

}  // namespace brisk
