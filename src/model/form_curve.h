#pragma once

#include <span>

#include "physics/registry.h"
#include "physics/spline.h"

namespace brisk {

/// Any form as a Curve, by automatic differentiation.
class FormCurve : public Curve {
public:
    FormCurve(PairForm form, std::span<const double> parameters, std::span<const Cubic<double>> spline_pieces)
        : form_(form), parameters_(parameters), spline_pieces_(spline_pieces) {}

    CurvePoint operator()(double distance) const override;

private:
    PairForm form_;
    std::span<const double> parameters_;
    std::span<const Cubic<double>> spline_pieces_;
};

}  // namespace brisk
