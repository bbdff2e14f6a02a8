// Fixes that pull atoms towards a point, or push them from one: spring, spring/self, drag and indent.

#include <array>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/fix/forces/force_fix.h"
#include "frontend/lammps/restart/kept_state.h"
#include "frontend/lammps/state/group_motion.h"
#include "frontend/lammps/state/shapes.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {
namespace {

/// A point some of whose coordinates may be NULL, which leaves that axis free.
struct TetherPoint {
    std::array<std::optional<double>, 3> coordinates;

    static TetherPoint take(Words& words) {
        TetherPoint anchor;
        for (std::optional<double>& coordinate : anchor.coordinates) {
            if (!words.accept("NULL")) {
                coordinate = words.real("a coordinate (or NULL)");
            }
        }
        return anchor;
    }

    Vector offset_of(Vector point) const {
        for (int axis = 0; axis < 3; ++axis) {
            point[axis] = coordinates[axis] ? point[axis] - *coordinates[axis] : 0.0;
        }
        return point;
    }
};

Vector nearest_image(Program& program, Vector offset) {
    const BoxView box = program.box();
    for (int axis = 2; axis >= 0; --axis) {
        if (program.world().domain.is_periodic(axis)) {
            Vector shift;
            shift[axis] = floor(offset[axis] * (1.0 / box.lengths[axis]) + 0.5);
            offset -= box.span(shift);
        }
    }
    return offset;
}

class Spring : public ForceFix {
public:
    Spring(const FixName& name, World& world, Words& words) : ForceFix(name, 4) {
        energy = Counts::no;
        if (words.choice("style", {"tether", "couple"}) == "couple") {
            other_ = world.groups.take(words);
            if (other_ == group) {
                words.fail("a spring needs two different groups");
            }
        }
        stiffness_ = words.real("the spring constant");
        anchor_ = TetherPoint::take(words);
        rest_length_ = words.non_negative("the rest length");
    }

    void post_force(Program& program) override {
        constexpr double shortest = 1e-10;
        const End own = end_of(program, group);
        const std::optional<End> other = other_ ? std::optional(end_of(program, *other_)) : std::nullopt;
        const Vector offset = anchor_.offset_of(other ? other->center - own.center : own.center);
        const Expression length = max(sqrt(squared_length(offset)), shortest), stretch = length - rest_length_;
        const Vector pull = ((other ? stiffness_ : -stiffness_) * stretch / length) * offset;
        own.atoms.add_force(own.share * pull);
        if (other) {
            other->atoms.add_force(-other->share * pull);
        }
        for (int axis = 0; axis < 3; ++axis) {
            program.set(totals_[axis], pull[axis]);
        }
        program.set(totals_[3], select(stretch < 0.0, -1.0, 1.0) * sqrt(squared_length(pull)));
        program.set(energy_, stiffness_ / 2 * square(stretch));
        program.count_energy(energy_);
    }

private:
    struct End {
        AtomView atoms;
        Expression share;  ///< Of an atom in the group's mass.
        Vector center;
    };

    static End end_of(Program& program, Groups of) {
        const World& world = program.world();
        const double mass = GroupMotion::of(world, of).mass() * world.units.mass_to_model;
        const AtomView atoms = program.atoms(of);
        const Expression share = atoms.mass() * program.parameter(mass > 0 ? 1 / mass : 0);
        return {atoms, share, atoms.sum(share * atoms.unwrapped())};
    }

    std::optional<Groups> other_;
    double stiffness_, rest_length_;
    TetherPoint anchor_;
};

class SelfSpring : public ForceFix {
public:
    SelfSpring(const FixName& name, World& world, Words& words)
        : ForceFix(name, 0),
          stiffness_(Setting::take(words, "the spring constant")),
          homes_{AtomColumn(world.atoms), AtomColumn(world.atoms), AtomColumn(world.atoms)} {
        energy = Counts::no;
        if (!words.done()) {
            axes_ = words.choice("direction", {"xyz", "xy", "xz", "yz", "x", "y", "z"});
        }
        const GroupMotion members = GroupMotion::of(world, group);
        for (std::size_t atom = 0; atom < world.atoms.size(); ++atom) {
            for (int axis = 0; axis < 3 && members.has(atom); ++axis) {
                homes_[axis].values()[atom] = members.unwrapped(atom)[axis];
            }
        }
    }

    void keep(World& /*world*/, KeptState& state) override { state.columns("home", homes_); }

    void post_force(Program& program) override {
        const AtomView atoms = program.atoms(group);
        Vector offset;
        for (const char letter : axes_) {
            const int axis = letter - 'x';
            offset[axis] = atoms.unwrapped()[axis] - atoms[homes_[axis]];
        }
        const Expression stiffness = stiffness_.per_atom(program);
        atoms.report_energy(energy_, 0.5 * stiffness * squared_length(offset));
        atoms.add_force(-stiffness * offset);
    }

private:
    Setting stiffness_;
    std::array<AtomColumn, 3> homes_;
    std::string axes_ = "xyz";
};

class Drag : public ForceFix {
public:
    Drag(const FixName& name, Words& words)
        : ForceFix(name, 3),
          anchor_(TetherPoint::take(words)),
          strength_(words.real("the force")),
          reach_(words.real("the distance")) {}

    void post_force(Program& program) override {
        const Vector offset = nearest_image(program, anchor_.offset_of(program.atoms(group).position()));
        const Expression distance = sqrt(squared_length(offset));
        const AtomView atoms = program.atoms(group).where(distance > reach_);
        const Vector force = (-strength_ / distance) * offset;
        report_total(atoms, force);
        atoms.add_force(force);
    }

    void min_post_force(Program& /*program*/) override {}

private:
    TetherPoint anchor_;
    double strength_, reach_;
};

class Indent : public ForceFix {
public:
    Indent(const FixName& name, const World& world, Words& words)
        : ForceFix(name, 3), stiffness_(words.non_negative("the force constant")), scale_(world.lattice.spacing) {
        energy = Counts::no;
        take_shape(words);
        while (!words.done()) {
            if (words.choice("keyword", {"side", "units"}) == "side") {
                holds_in_ = words.choice("side", {"in", "out"}) == "in";
            } else {
                scale_ = take_length_scale(words, world);
            }
        }
    }

    void post_force(Program& program) override {
        const Overlap overlap = shape_ == "plane"  ? with_plane(program)
                                : shape_ == "cone" ? with_cone(program)
                                                   : with_round(program);
        const AtomView atoms = program.atoms(group).where(overlap.depth > 0.0);
        const Vector force = (stiffness_ * square(overlap.depth)) * overlap.way_out;
        atoms.report_energy(energy_, stiffness_ / 3 * cube(overlap.depth));
        report_total(atoms, -force);
        atoms.add_force(force);
    }

private:
    struct Length {
        Setting setting;
        int axis;
    };
    struct Overlap {
        Expression depth;
        Vector way_out;
    };

    void take_shape(Words& words) {
        shape_ = words.choice("shape", {"sphere", "cylinder", "cone", "plane"});
        const auto take = [&](int axis, std::string_view what) {
            lengths_.push_back({Setting::take(words, what), axis});
        };
        axis_ = shape_ == "sphere" ? -1 : take_axis(words);
        if (shape_ == "plane") {
            take(axis_, "the position");
            is_upper_ = words.choice("side", {"lo", "hi"}) == "hi";
            return;
        }
        for (int axis = 0; axis < 3; ++axis) {
            if (axis != axis_) {
                take(axis, "a coordinate of the centre");
            }
        }
        take(0, "the radius");
        if (shape_ == "cone") {
            lengths_.back().axis = axis_ == 0 ? 1 : 0;
            take(lengths_.back().axis, "the upper radius");
            take(axis_, "the lower end");
            take(axis_, "the upper end");
        }
    }

    /// Variables are always in box units.
    Expression length(Program& program, std::size_t index) const {
        const auto& [setting, axis] = lengths_[index];
        return setting.scalar(program) * (setting.is_variable() ? 1 : scale_[axis]);
    }

    /// From the centre, or at a right angle from the axis.
    Vector radial(Program& program) const {
        Vector offset;
        for (std::size_t index = 0; index < (axis_ < 0 ? 3 : 2); ++index) {
            const int axis = lengths_[index].axis;
            offset[axis] = program.atoms(group).position()[axis] - length(program, index);
        }
        return nearest_image(program, offset);
    }

    Overlap with_plane(Program& program) const {
        Vector way_out;
        way_out[axis_] = is_upper_ ? -1.0 : 1.0;
        return {way_out[axis_] * (length(program, 0) - program.atoms(group).wrapped()[axis_]), way_out};
    }

    Overlap with_round(Program& program) const {
        const Vector offset = radial(program);
        const Expression distance = sqrt(squared_length(offset));
        const double outwards = holds_in_ ? -1 : 1;
        return {outwards * (length(program, lengths_.size() - 1) - distance), (outwards / distance) * offset};
    }

    Overlap with_cone(Program& program) const {
        const shapes::Column<Expression> cone{
            axis_, {}, length(program, 2), length(program, 3), length(program, 4), length(program, 5)};
        const Expression middle = (cone.lo + cone.hi) / 2.0;
        Vector arm = radial(program);
        arm[axis_] = program.atoms(group).position()[axis_] - middle;
        arm = nearest_image(program, arm);
        Vector point = arm;
        point[axis_] += middle;
        const Expression depth = sqrt(squared_length(shapes::shortest(offsets_from(cone, point, !holds_in_))));
        // As in LAMMPS, it pushes from the middle of the cone and not along the normal.
        return {select(cone.contains(point) == (holds_in_ ? 0.0 : 1.0), depth, 0.0),
                (holds_in_ ? -1.0 : 1.0) * rsqrt(squared_length(arm)) * arm};
    }

    double stiffness_;
    Vec3d scale_;
    std::string shape_;
    int axis_ = -1;
    std::vector<Length> lengths_;  ///< In the order of the command.
    bool is_upper_ = false, holds_in_ = false;
};

}  // namespace

std::unique_ptr<Fix> fix_spring(const FixName& name, Job& job, Words& words) {
    return std::make_unique<Spring>(name, job.world, words);
}

std::unique_ptr<Fix> fix_spring_self(const FixName& name, Job& job, Words& words) {
    return std::make_unique<SelfSpring>(name, job.world, words);
}

std::unique_ptr<Fix> fix_drag(const FixName& name, Job& /*job*/, Words& words) {
    return std::make_unique<Drag>(name, words);
}

std::unique_ptr<Fix> fix_indent(const FixName& name, Job& job, Words& words) {
    return std::make_unique<Indent>(name, job.world, words);
}

}  // namespace brisk::lammps
