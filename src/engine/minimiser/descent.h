#pragma once

#include <memory>

#include "engine/minimiser/landscape.h"

namespace brisk::minimiser {

/// One way down a landscape.
class Descent {
public:
    struct Attempt {
        double step;
        const Point* rejected = nullptr;  ///< The trial, if it was not taken.
    };

    virtual ~Descent() = default;

    /// Takes one iteration from `here`, which it updates. Gives nothing once it can find no lower point.
    virtual std::optional<Attempt> iterate(Point& here) = 0;
};

std::unique_ptr<Descent> make_descent(Landscape& landscape, const Minimisation& settings, double cutoff);

}  // namespace brisk::minimiser
