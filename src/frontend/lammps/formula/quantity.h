#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "model/expression.h"

namespace brisk::lammps {

class Program;
struct Snapshot;

/// What a quantity reads from a snapshot, so that a run computes and copies no more than that.
using Needs = unsigned;
namespace need {
constexpr Needs nothing = 0;
constexpr Needs box = 1;
constexpr Needs kinetic_sum = 2;
constexpr Needs potential_sums = 4;
constexpr Needs positions = 8;
constexpr Needs velocities = 16;
constexpr Needs forces = 32;
constexpr Needs atom_energies = 64;
constexpr Needs atom_virials = 128;
constexpr Needs columns = 256;  ///< What fixes keep for each atom or body.
}  // namespace need

enum class Shape { scalar, vector, per_atom };

/// A quantity's value in one snapshot, valid while quantity and snapshot live. Elements are computed when they are
/// asked for.
struct Values {
    double scalar = 0;
    std::size_t size = 0;
    std::function<double(std::size_t)> element;  ///< Empty for a scalar, which then serves for any index.

    double operator[](std::size_t index) const { return element ? element(index) : scalar; }
};

/// Anything that a script can put in a formula, a thermo line or a dump, with its names already resolved.
struct Quantity {
    Shape shape = Shape::scalar;
    Needs needs = need::nothing;
    std::function<Values(const Snapshot&)> evaluate;
    bool is_extensive = false;
    bool is_integer = false;
    bool is_steady = false;  ///< Whether it cannot change while the engine has the system.
    /// The same as code in a step program, for the system or for any one atom. Empty if only the host can compute it.
    std::function<Expression(Program&)> express;

    double scalar(const Snapshot& snapshot) const { return evaluate(snapshot).scalar; }
};

Quantity constant(double value);
Quantity scalar_quantity(Needs needs, std::function<double(const Snapshot&)> value);
Quantity atom_quantity(Needs needs, std::function<double(const Snapshot&, std::size_t atom)> value);
/// A vector of scalars.
Quantity vector_quantity(std::vector<Quantity> components);

}  // namespace brisk::lammps
