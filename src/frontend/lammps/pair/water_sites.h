#pragma once

#include "base/words.h"

namespace brisk {
struct System;
}

namespace brisk::lammps {

struct World;

/// The arguments of a TIP4P pair style, which moves each oxygen's charge towards its hydrogens.
class WaterModel {
public:
    /// Takes the four types and the distance.
    explicit WaterModel(Words& words);

    int oxygen_type(const World& world) const;

    /// Appends a massless atom of a new type for each oxygen, which takes over its charge and its special pairs. The
    /// system must have its force field. Throws Error if a molecule is not whole.
    void add_sites(const World& world, System& system) const;

private:
    struct Geometry {
        int oxygen, hydrogen;
        double hydrogen_weight;
    };

    Geometry geometry(const World& world) const;

    Words words_;  ///< Types cannot be looked up before the box exists.
    double distance_ = 0;
};

}  // namespace brisk::lammps
