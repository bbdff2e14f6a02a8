#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "frontend/lammps/fix/program.h"
#include "frontend/lammps/fix/rigid/rotor.h"

namespace brisk::lammps {

class KeptState;

/// A vector for each body.
struct BodyVector {
    Vector in(const BodyView& view) const { return {view[parts[0]], view[parts[1]], view[parts[2]]}; }
    void set(const BodyView& view, const Vector& value) const;
    Vec3d at(std::size_t body) const;
    void set(std::size_t body, const Vec3d& value) const;
    void fill(std::size_t count, double value) const;

    std::array<BodyColumn, 3> parts;
};

/// Which atoms make up which bodies, and the shape and motion of each. Masses are the model's.
class RigidBodies {
public:
    /// Takes the body style and its values.
    RigidBodies(Job& job, Groups group, Words& words);

    std::size_t count() const { return labels_.size(); }
    /// Reads values that take the place of measured ones.
    void read_file(const std::string& path, const World& world);

    void keep(KeptState& state) const;

    /// Takes shape and motion from the atoms.
    void measure(const World& world);
    bool is_measured() const { return !mass.values().empty(); }
    /// Moves each centre as far as its atoms have been moved by something else.
    void follow_atoms(const World& world);
    /// Call this before a program asks for `members`, since atoms may have gone or changed their order.
    void find_members();
    const Bodies& members() const { return members_; }

    /// How many axes a body can turn about.
    int turning_axes(std::size_t body, int dimension) const;
    double removed_dof(const World& world, Groups of) const;

    Rotor<Expression> rotor(const BodyView& view) const;
    void set_orientation(const BodyView& view, const Quaternion<Expression>& orientation) const;
    /// From the centre to any one atom of an undistorted body.
    Vector arm(const BodyView& view) const;

    BodyColumn mass;
    BodyVector center, image, velocity, momentum;

private:
    struct Properties {
        double mass = 0;
        Vec3d center, velocity, momentum;
        Tensor inertia;
    };

    std::vector<Properties> properties_of_atoms(const World& world) const;
    void adopt(std::size_t body, const Properties& properties, const Box& box);
    Quaternion<double> orientation(std::size_t body) const;
    /// Calls `visit(atom, body)`.
    template <class Visit>
    void for_members(const Visit& visit) const;

    std::vector<std::int64_t> labels_;  ///< What a file calls each body, in rising order.
    std::map<std::size_t, Properties> given_;
    AtomColumn body_numbers_;  ///< From one.
    Bodies members_;

    BodyColumn orientation_w_;
    BodyVector orientation_v_, inverse_moments_;
    std::array<AtomColumn, 3> offsets_;  ///< Along the principal axes.
};

}  // namespace brisk::lammps
