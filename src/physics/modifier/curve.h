#pragma once

#include "physics/pair_term.h"

namespace brisk {

struct CurvePoint {
    double energy, force, force_slope;
};

/// A form with its parameters, as a function of distance. Modifiers derive their parameters from it.
class Curve {
public:
    virtual ~Curve() = default;
    virtual CurvePoint operator()(double distance) const = 0;
};

}  // namespace brisk
