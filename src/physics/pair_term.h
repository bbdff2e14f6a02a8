#pragma once

#include <cstddef>
#include <utility>

#include "physics/number.h"

namespace brisk {

/// The powers of a distance that formulas use. Compilers drop those that a formula leaves alone.
template <class Real>
struct Distance {
    Real squared, length, inverse, inverse_squared;

    static Distance from_squared(const Real& r2) {
        const Real inverse_r = rsqrt(r2);
        return {r2, r2 * inverse_r, inverse_r, inverse_r * inverse_r};
    }
};

/// Where a form ends.
struct Range {
    double cutoff;
    double inner = 0;  ///< Where a switch starts.

    bool operator==(const Range&) const = default;
};

/// The force on atom i is force_over_r (x_i - x_j).
template <class Real>
struct PairTerm {
    Real energy, force_over_r;
};

/// A form that is multiplied by the Coulomb constant and both charges.
template <class Form>
concept CoulombForm = Form::acts_on_charges;

/// A Coulomb form that is 1/r plus a smooth term, which acts on every pair, bonded or not, and on an atom itself.
/// `smooth_term_at_zero(parameters)` gives its energy at r = 0.
template <class Form>
concept ScreenedForm = Form::acts_on_excluded_pairs;

/// `Parameters<Real>` of a form or modifier is an aggregate of Reals and of such aggregates.
template <class Form>
constexpr std::size_t parameter_count = sizeof(typename Form::template Parameters<double>) / sizeof(double);

/// Fills a form's parameters, in order of declaration, from `load(index)`.
template <class Form, class Real, class Load>
auto load_parameters(Load&& load) {
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        return typename Form::template Parameters<Real>{load(Index)...};
    }
    (std::make_index_sequence<parameter_count<Form>>{});
}

/// Calls a form's `evaluate`, with the spline tables if it takes them.
template <class Form, class Real, class Tables>
PairTerm<Real> evaluate_form(const Distance<Real>& r, const typename Form::template Parameters<Real>& parameters,
                             const Tables& tables) {
    if constexpr (requires { Form::evaluate(r, parameters, tables); }) {
        return Form::evaluate(r, parameters, tables);
    } else {
        return Form::evaluate(r, parameters);
    }
}

/// The term of a 1-2, 1-3 or 1-4 pair. A screened form loses the bare 1/r instead of being multiplied.
template <bool IsScreened, class Real>
PairTerm<Real> scale_special(const PairTerm<Real>& term, const Distance<Real>& r, const Real& scale) {
    if constexpr (IsScreened) {
        const Real removed = (1.0 - scale) * r.inverse;
        return {term.energy - removed, term.force_over_r - removed * r.inverse_squared};
    } else {
        // Not a plain product: excluded atoms may overlap, and 0 times infinity is NaN.
        const auto excluded = scale == 0.0;
        return {select(excluded, Real(0.0), scale * term.energy),
                select(excluded, Real(0.0), scale * term.force_over_r)};
    }
}

}  // namespace brisk
