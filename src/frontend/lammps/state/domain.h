#pragma once

#include <array>
#include <limits>
#include <span>
#include <string>

#include "base/box.h"

namespace brisk::lammps {

/// An axis-aligned block; all of space by default.
struct Bounds {
    static constexpr double endless = std::numeric_limits<double>::infinity();

    Vec3d lo{-endless, -endless, -endless}, hi{endless, endless, endless};

    static Bounds nothing() { return {Bounds{}.hi, Bounds{}.lo}; }
    /// Corners are numbered from 0 to 7.
    Vec3d corner(int index) const {
        return {(index & 1) != 0 ? hi.x : lo.x, (index & 2) != 0 ? hi.y : lo.y, (index & 4) != 0 ? hi.z : lo.z};
    }
    bool is_empty() const { return lo.x > hi.x || lo.y > hi.y || lo.z > hi.z; }
    void include(const Vec3d& point);
    Bounds overlap(const Bounds& other) const;
};

/// The letter of the boundary command.
enum class Face : char { periodic = 'p', fixed = 'f', shrinking = 's', shrinking_to_minimum = 'm' };

/// The simulation box as a script sees it.
struct Domain {
    bool exists = false;
    int dimension = 3;
    std::array<Face, 3> lower_faces{Face::periodic, Face::periodic, Face::periodic};
    std::array<Face, 3> upper_faces = lower_faces;
    Vec3d lo{-0.5, -0.5, -0.5}, hi{0.5, 0.5, 0.5};
    bool triclinic = false;
    double xy = 0, xz = 0, yz = 0;
    Bounds initial;  ///< What shrinking faces take their margin and their minimum from.

    bool is_periodic(int axis) const { return lower_faces[axis] == Face::periodic; }
    bool has_face(Face face) const;
    bool shrinks() const { return has_face(Face::shrinking) || has_face(Face::shrinking_to_minimum); }

    Box box() const;
    /// Takes over a box that a run has changed.
    void follow(const Box& changed);
    /// An area in 2D.
    double volume() const;
    /// The smallest block around the box.
    Bounds bounds() const;

    /// Makes the box exist, once corners and tilts are set. Throws Error if they make no sense.
    void establish();
    /// Moves the faces that follow the atoms.
    void shrink_wrap(std::span<const Vec3d> positions);
    /// Whether a point is further than `margin` beyond a fixed face.
    bool has_lost(const Vec3d& position, double margin) const;
    /// Moves a point inside along periodic axes; none ends on an upper face.
    void wrap(Vec3d& position, Vec3i& image) const;

    std::string describe() const;
};

}  // namespace brisk::lammps
