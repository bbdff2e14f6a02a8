#pragma once

#include "physics/number.h"

namespace brisk {

/// c0 + c1 t + c2 t^2 + c3 t^3 on 0 <= t <= 1.
template <class Real>
struct Cubic {
    Real c0, c1, c2, c3;

    bool operator==(const Cubic&) const = default;
};

/// A function on an even grid, as a run of pieces in the force field's one array of cubics.
template <class Real>
struct Spline {
    Real first_piece;
    Real piece_count;
    Real start;
    Real inverse_spacing;
};

template <class Real>
struct ValueAndSlope {
    Real value, slope;
};

/// The cubic between two points whose slopes are per piece.
inline Cubic<double> hermite_cubic(const ValueAndSlope<double>& left, const ValueAndSlope<double>& right) {
    const double rise = right.value - left.value;
    return {left.value, left.slope, 3 * rise - 2 * left.slope - right.slope, left.slope + right.slope - 2 * rise};
}

template <class Real>
ValueAndSlope<Real> evaluate_cubic(const Cubic<Real>& c, const Real& t, const Real& inverse_spacing) {
    return {.value = ((c.c3 * t + c.c2) * t + c.c1) * t + c.c0,
            .slope = ((3.0 * c.c3 * t + 2.0 * c.c2) * t + c.c1) * inverse_spacing};
}

/// `tables.piece(index)` gives the Cubic<Real> at a whole-numbered index. The end pieces serve beyond the grid.
template <class Real, class Tables>
ValueAndSlope<Real> interpolate(const Tables& tables, const Spline<Real>& spline, const Real& x) {
    const Real position = (x - spline.start) * spline.inverse_spacing;
    // In this order a NaN gives piece 0, not an index out of range.
    const Real piece = min(max(Real(0.0), floor(position)), spline.piece_count - 1.0);
    return evaluate_cubic<Real>(tables.piece(spline.first_piece + piece), position - piece, spline.inverse_spacing);
}

}  // namespace brisk
