#pragma once

#include <memory>

#include "engine/minimiser/landscape.h"

namespace brisk::minimiser {

/// Chooses the lines to search along, from the steps so far.
class Directions {
public:
    virtual ~Directions() = default;

    /// How flat a line search must get for this method to work.
    virtual double flatness() const = 0;

    /// Turns `direction`, which is the last one, into the next, and gives the multiple of it to try. Gives nothing if
    /// no step is remembered.
    virtual std::optional<double> propose(const Point& here, Field& direction) = 0;

    virtual void remember(const Point& from, const Field& direction, double multiple, const Point& to) = 0;
    virtual void forget() = 0;
};

/// Polak and Ribiere's, restarted where their factor is negative.
std::unique_ptr<Directions> conjugate_directions(const Landscape& landscape);

/// Limited-memory BFGS.
std::unique_ptr<Directions> quasi_newton_directions(const Landscape& landscape, int memory);

}  // namespace brisk::minimiser
