#include "frontend/lammps/fix/rigid/rigid_bodies.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/commands/per_atom_values.h"
#include "frontend/lammps/formula/formula.h"
#include "frontend/lammps/restart/kept_state.h"
#include "io/line_reader.h"
#include "plan/long_range/numerics.h"

namespace brisk::lammps {
namespace {

using BodyLabels = std::vector<std::optional<std::int64_t>>;

BodyLabels take_group_labels(const World& world, Groups of_fix, Words& words) {
    const Atoms& atoms = world.atoms;
    BodyLabels labels(atoms.size());
    const std::int64_t count = words.integer("the number of groups", 1);
    for (std::int64_t label = 1; label <= count; ++label) {
        const Groups group = world.groups.take(words);
        for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
            if (atoms.in(atom, of_fix) && atoms.in(atom, group)) {
                if (labels[atom]) {
                    words.fail(fmt::format("atom {} is in an earlier body too", atoms.ids[atom]));
                }
                labels[atom] = label;
            }
        }
        if (std::ranges::count(labels, label) == 0) {
            words.fail("none of the fix's atoms is in this group");
        }
    }
    return labels;
}

BodyLabels take_body_labels(Job& job, Groups group, Words& words) {
    const Atoms& atoms = job.world.atoms;
    const std::string_view kind = words.choice("body style", {"single", "molecule", "custom", "group"});
    if (kind == "group") {
        return take_group_labels(job.world, group, words);
    }
    std::vector<double> values(atoms.size(), 1);
    if (kind == "molecule") {
        atoms.require("mol");
        values.assign(atoms.molecules.begin(), atoms.molecules.end());
    } else if (kind == "custom") {
        if (!words.peek().starts_with("v_")) {
            words.fail_at(words.position(), "this is not supported", "number the bodies with an atom-style variable");
        }
        values = values_now(job, take_number_or_variable(job, words, "the variable", Shape::per_atom), group);
    }
    BodyLabels labels(atoms.size());
    for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
        if (atoms.in(atom, group)) {
            if (!(std::abs(values[atom]) <= static_cast<double>(Atoms::largest_id))) {
                words.fail(fmt::format("atom {} has the value {}, which names no body", atoms.ids[atom], values[atom]));
            }
            labels[atom] = static_cast<std::int64_t>(values[atom]);
        }
    }
    return labels;
}

}  // namespace

void BodyVector::set(const BodyView& view, const Vector& value) const {
    for (int axis = 0; axis < 3; ++axis) {
        view.set(parts[axis], value[axis]);
    }
}

Vec3d BodyVector::at(std::size_t body) const {
    return {parts[0].values()[body], parts[1].values()[body], parts[2].values()[body]};
}

void BodyVector::set(std::size_t body, const Vec3d& value) const {
    for (int axis = 0; axis < 3; ++axis) {
        parts[axis].values()[body] = value[axis];
    }
}

void BodyVector::fill(std::size_t count, double value) const {
    for (const BodyColumn& part : parts) {
        part.values().assign(count, value);
    }
}

template <class Visit>
void RigidBodies::for_members(const Visit& visit) const {
    const std::span<const double> numbers = body_numbers_.values();
    for (std::size_t atom = 0; atom < numbers.size(); ++atom) {
        if (numbers[atom] > 0) {
            visit(atom, static_cast<std::size_t>(numbers[atom]) - 1);
        }
    }
}

RigidBodies::RigidBodies(Job& job, Groups group, Words& words)
    : body_numbers_(job.world.atoms),
      offsets_{AtomColumn(job.world.atoms), AtomColumn(job.world.atoms), AtomColumn(job.world.atoms)} {
    std::map<std::int64_t, std::vector<std::size_t>> atoms_by_label;
    const BodyLabels labels = take_body_labels(job, group, words);
    for (std::size_t atom = 0; atom < labels.size(); ++atom) {
        if (const std::optional<std::int64_t>& label = labels[atom]) {
            atoms_by_label[*label].push_back(atom);
        }
    }
    for (const auto& [label, atoms] : atoms_by_label) {
        if (atoms.size() == 1) {
            words.fail_line(fmt::format("atom {} is alone in its body", job.world.atoms.ids[atoms[0]]),
                            "leave it out of this group, and move it with fix nve");
        }
        labels_.push_back(label);
        for (const std::size_t atom : atoms) {
            body_numbers_.values()[atom] = static_cast<double>(count());
        }
    }
    if (count() == 0) {
        words.fail_line("the group has no atoms, so there are no bodies");
    }
}

void RigidBodies::read_file(const std::string& path, const World& world) {
    LineReader reader(path);
    const auto next_line = [&]() -> Words& {
        if (!reader.next_words()) {
            throw Error(fmt::format("{} ends before its last body", path));
        }
        return reader.words();
    };
    const double unit = world.units.mass_to_model;
    for (std::int64_t left = next_line().integer("the number of bodies", 0); left > 0; --left) {
        Words& words = next_line();
        const auto [label, after] = std::equal_range(labels_.begin(), labels_.end(), words.integer("the ID of a body"));
        if (label == after) {
            words.fail("the fix has no such body");
        }
        Properties& body = given_[label - labels_.begin()];
        body.mass = unit * words.positive("the mass");
        body.center = take_vector(words, "the centre of mass");
        const Vec3d moments = take_vector(words, "the moments of inertia");
        const Vec3d products = take_vector(words, "the products of inertia");
        body.inertia = unit * Tensor{moments.x, moments.y, moments.z, products.x, products.y, products.z};
        body.velocity = take_vector(words, "the velocity");
        body.momentum = unit * take_vector(words, "the angular momentum");
        body.center += world.domain.box().span(take_vector(words, "the image flags"));
        words.finish();
    }
}

void RigidBodies::keep(KeptState& state) const {
    if (!state.is_restoring() && !is_measured()) {
        return;
    }
    bool is_restored = state.columns("offset", offsets_);
    const auto keep_column = [&](std::string_view name, const BodyColumn& column) {
        column.values().resize(count());
        is_restored &= state.numbers(name, column.values());
    };
    keep_column("mass", mass);
    keep_column("orientation_0", orientation_w_);
    for (const auto& [name, vector] : {std::pair{"center", &center},
                                       {"image", &image},
                                       {"velocity", &velocity},
                                       {"angular_momentum", &momentum},
                                       {"orientation", &orientation_v_},
                                       {"inverse_moment", &inverse_moments_}}) {
        for (int axis = 0; axis < 3; ++axis) {
            keep_column(fmt::format("{}_{}", name, axis + 1), vector->parts[axis]);
        }
    }
    if (state.is_restoring() && !is_restored) {
        mass.values().clear();
    }
}

std::vector<RigidBodies::Properties> RigidBodies::properties_of_atoms(const World& world) const {
    const GroupMotion atoms = GroupMotion::of(world, group_all);
    const auto mass_of = [&](std::size_t atom) { return world.units.mass_to_model * world.mass_of(atom); };
    std::vector<Properties> bodies(count());
    for_members([&](std::size_t atom, std::size_t body) { bodies[body].mass += mass_of(atom); });
    for_members([&](std::size_t atom, std::size_t body) {
        const double share = mass_of(atom) / bodies[body].mass;
        bodies[body].center += share * atoms.unwrapped(atom);
        bodies[body].velocity += share * atoms.velocities[atom];
    });
    for_members([&](std::size_t atom, std::size_t body) {
        const Vec3d arm = atoms.unwrapped(atom) - bodies[body].center;
        bodies[body].momentum += mass_of(atom) * cross(arm, atoms.velocities[atom]);
        bodies[body].inertia += inertia_from(outer(mass_of(atom) * arm, arm));
    });
    return bodies;
}

void RigidBodies::adopt(std::size_t body, const Properties& properties, const Box& box) {
    constexpr double least_share_of_moment = 1e-7;
    const Tensor& t = properties.inertia;
    const auto axes = long_range::eigenpairs({{t.xx, t.xy, t.xz}, {t.xy, t.yy, t.yz}, {t.xz, t.yz, t.zz}});
    const auto direction = [&](int k) { return Vec3d{axes[k].vector[0], axes[k].vector[1], axes[k].vector[2]}; };
    const Quaternion<double> turn = orientation_of(direction(0), direction(1));
    Vec3d inverses;
    for (int k = 0; k < 3; ++k) {
        inverses[k] = axes[k].value > least_share_of_moment * axes[2].value ? 1 / axes[k].value : 0;
    }
    Vec3d wrapped = properties.center;
    Vec3i boxes;
    box.wrap(wrapped, boxes);

    mass.values()[body] = properties.mass;
    center.set(body, wrapped);
    image.set(body, vec3_cast<double>(boxes));
    velocity.set(body, properties.velocity);
    momentum.set(body, properties.momentum);
    orientation_w_.values()[body] = turn.w;
    orientation_v_.set(body, turn.v);
    inverse_moments_.set(body, inverses);
}

void RigidBodies::measure(const World& world) {
    world.require_masses();
    std::vector<Properties> bodies = properties_of_atoms(world);
    for (const auto& [body, properties] : given_) {
        bodies[body] = properties;
    }
    mass.values().resize(count());
    orientation_w_.values().resize(count());
    for (const BodyVector* vector : {&center, &image, &velocity, &momentum, &orientation_v_, &inverse_moments_}) {
        vector->fill(count(), 0);
    }
    const GroupMotion atoms = GroupMotion::of(world, group_all);
    for (std::size_t body = 0; body < count(); ++body) {
        Properties& properties = bodies[body];
        if (properties.mass == 0) {
            throw Error(fmt::format("the rigid body {} has lost all its atoms; define its fix again", labels_[body]));
        }
        if (world.domain.dimension == 2) {
            properties.velocity.z = properties.momentum.x = properties.momentum.y = 0;
        }
        adopt(body, properties, atoms.box);
    }
    for_members([&](std::size_t atom, std::size_t body) {
        const Vec3d offset = orientation(body).to_body(atoms.unwrapped(atom) - bodies[body].center);
        for (int axis = 0; axis < 3; ++axis) {
            offsets_[axis].values()[atom] = offset[axis];
        }
    });
}

void RigidBodies::follow_atoms(const World& world) {
    const Box box = world.domain.box();
    std::vector<Vec3d> moments(count());
    std::vector<double> masses(count());
    for_members([&](std::size_t atom, std::size_t body) {
        const Vec3d offset{offsets_[0].values()[atom], offsets_[1].values()[atom], offsets_[2].values()[atom]};
        const Vec3d place = center.at(body) + orientation(body).to_space(offset);
        moments[body] += world.mass_of(atom) * box.nearest_image(world.atoms.positions[atom] - place);
        masses[body] += world.mass_of(atom);
    });
    for (std::size_t body = 0; body < count(); ++body) {
        if (masses[body] > 0) {
            center.set(body, center.at(body) + (1 / masses[body]) * moments[body]);
        }
    }
}

void RigidBodies::find_members() {
    members_.count = count();
    members_.body_of_atom.assign(body_numbers_.values().size(), -1);
    for_members(
        [&](std::size_t atom, std::size_t body) { members_.body_of_atom[atom] = static_cast<std::int32_t>(body); });
}

int RigidBodies::turning_axes(std::size_t body, int dimension) const {
    const Vec3d inverses = inverse_moments_.at(body);
    return dimension == 2 ? 1 : static_cast<int>(std::ranges::count_if(std::array{0, 1, 2}, [&](int axis) {
        return inverses[axis] > 0;
    }));
}

/// As in LAMMPS, only the bodies that lie wholly in the group count, and none before the first run.
double RigidBodies::removed_dof(const World& world, Groups of) const {
    if (!is_measured()) {
        return 0;
    }
    std::vector<double> sizes(count());
    std::vector<bool> is_cut(count());
    for_members([&](std::size_t atom, std::size_t body) {
        ++sizes[body];
        is_cut[body] = is_cut[body] || !world.atoms.in(atom, of);
    });
    const int dimension = world.domain.dimension;
    double removed = 0;
    for (std::size_t body = 0; body < count(); ++body) {
        if (!is_cut[body] && sizes[body] > 1) {
            removed += dimension * (sizes[body] - 1) - turning_axes(body, dimension);
        }
    }
    return removed;
}

Quaternion<double> RigidBodies::orientation(std::size_t body) const {
    return {orientation_w_.values()[body], orientation_v_.at(body)};
}

Rotor<Expression> RigidBodies::rotor(const BodyView& view) const {
    return {{view[orientation_w_], orientation_v_.in(view)}, inverse_moments_.in(view), momentum.in(view)};
}

void RigidBodies::set_orientation(const BodyView& view, const Quaternion<Expression>& orientation) const {
    view.set(orientation_w_, orientation.w);
    orientation_v_.set(view, orientation.v);
}

Vector RigidBodies::arm(const BodyView& view) const {
    const AtomView atoms = view.atoms();
    return rotor(view).orientation.to_space({atoms[offsets_[0]], atoms[offsets_[1]], atoms[offsets_[2]]});
}

}  // namespace brisk::lammps
