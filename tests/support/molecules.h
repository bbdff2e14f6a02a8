#pragma once

#include "support/samples.h"

// These samples are in nanometres, picoseconds, daltons and kJ/mol. Their charges do nothing until a sum is added.

namespace brisk::test {

constexpr double room_temperature = 2.494;  ///< As a thermal energy.
constexpr double one_bar = 1 / 16.6054;
constexpr double water_compressibility = 4.5e-5 / one_bar;

/// Molecules, turned at random, on a grid whose outer ones reach across the faces of the box.
struct Lattice {
    Vec3i cells;
    double cutoff = 0.7;
    double spacing = 0.312;
    Vec3i tilt;  ///< The box's xy, xz and yz, in cells.
};

/// Rigid SPC/E.
Sample water(const Lattice& lattice);

/// Water with, in place of some molecules: a chain with every listed form, a chain of constraints, rings, rigid and
/// flexible triangles, stars, every kind of virtual site, and ions. It needs five cells along each edge.
Sample menagerie(const Lattice& lattice);

/// Linear molecules of three atoms with stiff bonds. Nothing is constrained or charged.
Sample flexible_molecules(const Lattice& lattice);

/// One coil in vacuum, all of whose bonds are constrained.
Sample constrained_coil(int atom_count);

/// A leapfrog run at constant energy.
Protocol leapfrog(std::int64_t steps, double time_step = 0.002);

/// A thermostat at room temperature. The atoms are cut into `bath_count` runs. Call it once the frozen groups and the
/// removal of momentum are set, for they take away degrees of freedom.
void add_thermostat(Protocol& protocol, const System& system, Thermostat::Kind kind, double time_constant,
                    std::int64_t interval, int bath_count = 1);

/// At one bar, with the compressibility of water along the diagonal.
Barostat make_barostat(Barostat::Kind kind, Barostat::Shape shape, double time_constant, std::int64_t interval);

Sample with_reaction_field(Sample sample);

}  // namespace brisk::test
