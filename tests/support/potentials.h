#pragma once

#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "support/samples.h"

namespace brisk::test {

/// One interaction, for two types in Lennard-Jones units.
struct Potential {
    std::string name;
    std::function<void(ForceField&)> add_to;
    bool force_is_gradient = true;

    friend std::ostream& operator<<(std::ostream& out, const Potential& potential) { return out << potential.name; }
};

/// Every form and every modifier.
std::vector<Potential> pair_potentials();

std::vector<Potential> many_body_potentials();

/// A disordered, tilted, charged mixture of chains with no interaction yet.
Sample bare_mixture(const Vec3i& cells);

/// An embedded-atom potential whose table ends at a density about twice that in a warm_fluid.
void add_metal(ForceField& force_field, bool is_alloy);

}  // namespace brisk::test
