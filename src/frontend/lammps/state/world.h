#pragma once

#include <cstdint>
#include <vector>

#include "frontend/lammps/state/atoms.h"
#include "frontend/lammps/state/domain.h"
#include "frontend/lammps/state/lattice.h"
#include "frontend/lammps/state/molecule.h"
#include "frontend/lammps/state/named.h"
#include "frontend/lammps/state/region.h"
#include "frontend/lammps/state/topology.h"
#include "frontend/lammps/state/units.h"

namespace brisk::lammps {

struct Clock {
    /// Leaves room to add an output interval to any step.
    static constexpr std::int64_t last_step = std::int64_t{1} << 61;

    std::int64_t step = 0;
    double time_step = unit_styles[0].default_time_step;
    /// The time at a known step, since which the time step has not changed.
    std::int64_t anchor_step = 0;
    double anchor_time = 0;

    double time_at(std::int64_t at) const { return anchor_time + static_cast<double>(at - anchor_step) * time_step; }
};

/// The system that a script has built so far.
struct World {
    static constexpr int most_types = 1'000'000;

    World() { groups.set("all", group_all); }

    Units units = unit_styles[0];
    Clock clock;
    Domain domain;
    Lattice lattice;
    Named<RegionRecipe> regions{"region"};
    Named<Groups> groups{"group"};
    Atoms atoms;
    std::vector<double> masses;  ///< One for each atom type; zero until it is set.
    TypeLabels labels;
    Topology topology;
    Named<MoleculeTemplate> molecules{"molecule template"};
    double dielectric = 1;
    // These two only decide how far out an atom counts as lost, and when shrinking faces move.
    double skin = unit_styles[0].default_skin;
    bool checks_moves = true;

    int type_count() const { return static_cast<int>(masses.size()); }
    double mass_of(std::size_t atom) const { return masses[atoms.types[atom]]; }

    /// These throw Error, with what to do.
    void require_box() const;
    void require_no_box() const;
    void require_masses() const;
    void require_bonded_kind(std::size_t kind) const;

    void wrap_atoms();
    /// Also moves the shrinking faces.
    void settle_atoms();
    /// Also removes their bonded terms. The last atoms fill the holes, which is the order that LAMMPS leaves.
    void remove_atoms(std::vector<bool> doomed);
};

}  // namespace brisk::lammps
