#pragma once

#include <memory>

#include "engine/minimiser/landscape.h"

namespace brisk::minimiser {

using End = MinimisationReport::End;

/// One way down a landscape.
class Descent {
public:
    struct Attempt {
        double step;
        const Point* rejected = nullptr;  ///< The trial, if it was not taken.
        double multiple = 0;              ///< Of the direction of a line search.
        bool may_have_settled = true;     ///< Whether a small change of energy means that the minimum is near.
        std::optional<End> end{};
    };

    virtual ~Descent() = default;

    /// Takes one iteration from `here`, which it updates. Gives nothing once it can find no lower point.
    virtual std::optional<Attempt> iterate(Point& here) = 0;
};

std::unique_ptr<Descent> make_descent(Landscape& landscape, const Minimisation& settings, double cutoff);
std::unique_ptr<Descent> make_backtracking(Landscape& landscape, const Minimisation& settings);
std::unique_ptr<Descent> make_damped_dynamics(Landscape& landscape, const Minimisation& settings);

}  // namespace brisk::minimiser
