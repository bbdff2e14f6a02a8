#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/words.h"
#include "frontend/lammps/state/atoms.h"
#include "frontend/lammps/state/domain.h"
#include "frontend/lammps/state/lattice.h"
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

/// An inclusive range of types, from zero.
struct TypeRange {
    int first, last;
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
    Topology topology;
    double dielectric = 1;
    double skin = unit_styles[0].default_skin;  ///< Only decides how far out an atom counts as lost.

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

/// Takes a type from 1 to `count`, and returns it counted from zero.
int take_type(Words& words, int count, std::string_view what = "the atom type");

using IntegerRange = std::pair<std::int64_t, std::int64_t>;
/// Reads n, *, *n, n* or m*n, each from `least` to `most`.
std::optional<IntegerRange> parse_range(std::string_view text, std::int64_t least, std::int64_t most);
IntegerRange take_range(Words& words, std::string_view what, std::int64_t least, std::int64_t most);
TypeRange take_types(Words& words, int count, std::string_view what = "the atom type");

/// Takes a number from 0 to 1.
double take_fraction(Words& words);
/// Takes x, y or z, and returns 0, 1 or 2.
int take_axis(Words& words);
Vec3d take_vector(Words& words, std::string_view what);
/// Takes a vector and gives it unit length.
Vec3d take_direction(Words& words);
/// Takes "lattice" or "box", and returns what lengths along each axis are multiplied by.
Vec3d take_length_scale(Words& words, const World& world);

/// Turns a vector about a unit axis, by an angle in radians.
Vec3d rotated(const Vec3d& vector, const Vec3d& axis, double angle);

inline Vec3d scaled(const Vec3d& scale, const Vec3d& v) { return {scale.x * v.x, scale.y * v.y, scale.z * v.z}; }

}  // namespace brisk::lammps
