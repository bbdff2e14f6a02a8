#include <numbers>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/commands/per_atom_values.h"
#include "frontend/lammps/formula/formula.h"
#include "frontend/lammps/state/geometry.h"
#include "frontend/lammps/state/random.h"

namespace brisk::lammps {
namespace {

/// Moves one atom of the group.
using Move = std::function<void(std::size_t atom, Vec3d& position, Vec3i& image)>;

Vec3d take_units(const World& world, Words& words) {
    return words.accept("units") ? take_length_scale(words, world) : world.lattice.spacing;
}

Move take_move(Job& job, Words& words, Groups group) {
    std::array<std::vector<double>, 3> by;
    for (std::vector<double>& values : by) {
        values = values_now(job, take_number_or_variable(job, words, "a distance", Shape::per_atom), group);
    }
    return [by = std::move(by), scale = take_units(job.world, words)](std::size_t atom, Vec3d& position, Vec3i&) {
        position += scaled(scale, {by[0][atom], by[1][atom], by[2][atom]});
    };
}

Move take_ramp(Job& job, Words& words, Groups /*group*/) {
    const int axis = take_axis(words);
    const Ramp given = Ramp::take(words);
    const Ramp ramp = given.in_units(take_units(job.world, words), axis);
    return [=](std::size_t, Vec3d& position, Vec3i&) { position[axis] += ramp.at(position); };
}

Move take_random(Job& job, Words& words, Groups /*group*/) {
    const Vec3d given = take_vector(words, "a distance");
    const std::int32_t seed = take_seed(words);
    const Vec3d reach = scaled(take_units(job.world, words), given);
    return [=](std::size_t, Vec3d& position, Vec3i&) {
        ParkMiller random = ParkMiller::at(position, seed);
        position += scaled(2.0 * reach, {random.uniform() - 0.5, random.uniform() - 0.5, random.uniform() - 0.5});
    };
}

Move take_rotate(Job& job, Words& words, Groups /*group*/) {
    const Vec3d point = take_vector(words, "a coordinate of the point");
    const Vec3d axis = take_direction(words);
    const double angle = words.real("the angle") * std::numbers::pi / 180;
    const Vec3d pivot = scaled(take_units(job.world, words), point);
    return [=, box = job.world.domain.box()](std::size_t, Vec3d& position, Vec3i& image) {
        position = pivot + rotated(box.unwrapped(position, image) - pivot, axis, angle);
        image = {};
    };
}

struct DisplaceStyle {
    std::string_view name;
    Move (*take)(Job&, Words&, Groups);
};

constexpr DisplaceStyle displace_styles[] = {
    {"move", take_move}, {"ramp", take_ramp}, {"random", take_random}, {"rotate", take_rotate}};

void displace_atoms(Job& job, Words& words) {
    World& world = job.world;
    world.require_box();
    const Groups group = world.groups.take(words);
    const Move move = words.entry("style", displace_styles).take(job, words, group);
    Atoms& atoms = world.atoms;
    for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
        if (atoms.in(atom, group)) {
            Vec3d& position = atoms.positions[atom];
            const double old_z = position.z;
            move(atom, position, atoms.images[atom]);
            position.z = world.domain.dimension == 2 ? old_z : position.z;
        }
    }
    world.settle_atoms();
}

}  // namespace

CommandTable displace_commands() { return {{"displace_atoms", displace_atoms, {2, names_in<displace_styles>}}}; }

}  // namespace brisk::lammps
