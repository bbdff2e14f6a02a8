// Flat walls that push or reflect, and walls on the surface of a region.

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numbers>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/fix/forces/force_fix.h"
#include "frontend/lammps/formula/arithmetic.h"
#include "frontend/lammps/formula/compiled_region.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {
namespace {

/// The force on an atom that has got through a wall, which stops the run and names the atom.
constexpr double breach = std::numeric_limits<double>::infinity();

/// Most atoms that are behind a wall start there, and then the message can say so.
template <class IsBehind>
void refuse_atoms_behind(const Fix& fix, const Atoms& atoms, const IsBehind& is_behind) {
    for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
        if (atoms.in(atom, fix.group) && is_behind(atoms.positions[atom])) {
            throw Error(fmt::format(
                "fix {}: atom {} is on or behind the wall; move the wall, or leave the atom out of the group", fix.id,
                atoms.ids[atom]));
        }
    }
}

struct Repulsion {
    Expression energy, force;
};

struct WallCoefficients {
    Expression depth, size, steepness;
    double cutoff;
};

Repulsion lj93(const WallCoefficients& c, const Expression& r) {
    const Expression third = cube(c.size / r), ninth = cube(third);
    return {c.depth * (2.0 / 15 * ninth - third), c.depth * (1.2 * ninth - 3.0 * third) / r};
}

Repulsion lj126(const WallCoefficients& c, const Expression& r) {
    const Expression sixth = square(cube(c.size / r));
    return {4.0 * c.depth * sixth * (sixth - 1.0), 24.0 * c.depth * sixth * (2.0 * sixth - 1.0) / r};
}

Repulsion lj1043(const WallCoefficients& c, const Expression& r) {
    using std::numbers::sqrt2;
    const Expression second = square(c.size / r), fourth = square(second), tenth = square(fourth) * second;
    const Expression to_bulk = r + 0.61 / sqrt2 * c.size, bulk = sqrt2 * cube(c.size / to_bulk);
    const Expression scale = 2 * std::numbers::pi * c.depth;
    return {scale * (0.4 * tenth - fourth - bulk / 3.0), scale * (4.0 * (tenth - fourth) / r - bulk / to_bulk)};
}

Repulsion harmonic(const WallCoefficients& c, const Expression& r) {
    return {c.depth * square(c.cutoff - r), 2.0 * c.depth * (c.cutoff - r)};
}

Repulsion morse(const WallCoefficients& c, const Expression& r) {
    const Expression decay = exp(c.steepness * (c.size - r));
    return {c.depth * decay * (decay - 2.0), 2.0 * c.depth * c.steepness * decay * (decay - 1.0)};
}

struct WallForm {
    std::string_view name;
    Repulsion (*at)(const WallCoefficients&, const Expression& distance);
};

constexpr WallForm wall_forms[] = {
    {"harmonic", harmonic}, {"lj1043", lj1043}, {"lj126", lj126}, {"lj93", lj93}, {"morse", morse}};

struct WallPotential {
    const WallForm* form = nullptr;
    Setting depth{0}, size{0}, steepness{0};
    double cutoff = 0;

    static WallPotential take(const WallForm& form, Words& words) {
        const bool is_morse = form.name == "morse";
        WallPotential potential{&form, Setting::take(words, is_morse ? "the depth" : "epsilon")};
        if (is_morse) {
            potential.steepness = Setting::take(words, "alpha");
        }
        potential.size = Setting::take(words, is_morse ? "the distance of the minimum" : "sigma");
        potential.cutoff = words.positive("the cut-off");
        return potential;
    }

    /// Its energy is zero at the cut-off, beyond which it means nothing.
    Repulsion at(Program& program, const Expression& distance) const {
        const WallCoefficients c{depth.scalar(program), size.scalar(program), steepness.scalar(program), cutoff};
        const Repulsion here = form->at(c, distance);
        return {here.energy - form->at(c, cutoff).energy, select(distance > 0.0, here.force, breach)};
    }
};

/// Reflecting walls have no potentials.
struct FlatWalls {
    struct Wall {
        int axis;
        double inwards;
        Setting position{0};
        bool is_edge = false;
        WallPotential potential{};
    };

    std::vector<Wall> walls;
    Vec3d scale;

    FlatWalls(const World& world, Words& words, const WallForm* form) : scale(world.lattice.spacing) {
        bool may_be_periodic = false;
        while (!words.done()) {
            const std::string_view keyword =
                form != nullptr
                    ? words.choice("face or keyword", {"xlo", "xhi", "ylo", "yhi", "zlo", "zhi", "units", "pbc", "fld"})
                    : words.choice("face or keyword", {"xlo", "xhi", "ylo", "yhi", "zlo", "zhi", "units"});
            if (keyword == "units") {
                scale = take_length_scale(words, world);
            } else if (keyword == "pbc") {
                may_be_periodic = words.yes_no(keyword);
            } else if (keyword == "fld") {
                words.yes_no(keyword);  // It only matters to lubrication, which Brisk lacks.
            } else {
                take_wall(world.domain, words, keyword, form);
            }
        }
        if (walls.empty()) {
            words.fail_at(words.size(), "a face is missing, such as zlo");
        }
        for (const Wall& wall : walls) {
            if (world.domain.is_periodic(wall.axis) && !may_be_periodic) {
                words.fail_line(fmt::format("the box is periodic along {}, where a wall is", "xyz"[wall.axis]),
                                form != nullptr ? "change the boundary, or add: pbc yes" : "change the boundary");
            }
        }
    }

    void take_wall(const Domain& domain, Words& words, std::string_view face, const WallForm* form) {
        Wall wall{face[0] - 'x', face.ends_with("lo") ? 1.0 : -1.0};
        if (wall.axis >= domain.dimension) {
            words.fail("there is no such face in two dimensions");
        }
        if (std::ranges::any_of(
                walls, [&](const Wall& other) { return other.axis == wall.axis && other.inwards == wall.inwards; })) {
            words.fail("this face already has a wall");
        }
        wall.is_edge = words.accept("EDGE");
        wall.position = wall.is_edge ? Setting((wall.inwards > 0 ? domain.lo : domain.hi)[wall.axis])
                                     : Setting::take(words, "the position (or EDGE)");
        if (form != nullptr) {
            wall.potential = WallPotential::take(*form, words);
        }
        walls.push_back(std::move(wall));
    }

    double scale_of(const Wall& wall) const { return wall.is_edge ? 1 : scale[wall.axis]; }

    /// Negative behind the wall.
    Expression distance(Program& program, const Wall& wall, const Vector& point) const {
        return wall.inwards * (point[wall.axis] - wall.position.scalar(program) * scale_of(wall));
    }
};

class PushingWalls : public ForceFix {
public:
    PushingWalls(const FixName& name, FlatWalls flat) : ForceFix(name, flat.walls.size()), flat_(std::move(flat)) {
        energy = virial = Counts::no;
    }

    void prepare(Job& job) override {
        for (const FlatWalls::Wall& wall : flat_.walls) {
            const double place = wall.position.now(job) * flat_.scale_of(wall);
            refuse_atoms_behind(*this, job.world.atoms,
                                [&](const Vec3d& at) { return wall.inwards * (at[wall.axis] - place) <= 0; });
        }
    }

    void post_force(Program& program) override {
        const AtomView atoms = program.atoms(group);
        Expression total_energy;
        Vector force, stress;
        for (std::size_t index = 0; index < flat_.walls.size(); ++index) {
            const FlatWalls::Wall& wall = flat_.walls[index];
            const Expression distance = flat_.distance(program, wall, atoms.wrapped());
            const Expression is_near = distance < wall.potential.cutoff;
            const Repulsion repulsion = wall.potential.at(program, distance);
            const Expression push = select(is_near, repulsion.force, 0.0);
            total_energy += select(is_near, repulsion.energy, 0.0);
            force[wall.axis] += wall.inwards * push;
            stress[wall.axis] += push * distance;
            atoms.report(totals_[index], -wall.inwards * push);
        }
        atoms.report_energy(energy_, total_energy);
        atoms.add_virial({stress.x, stress.y, stress.z});
        atoms.add_force(force);
    }

private:
    FlatWalls flat_;
};

class ReflectingWalls : public Fix {
public:
    ReflectingWalls(const FixName& name, FlatWalls flat) : Fix(name), flat_(std::move(flat)) {}

    void post_integrate(Program& program) override {
        const AtomView atoms = program.atoms(group);
        Vector position = atoms.position(), velocity = atoms.velocity();
        for (const FlatWalls::Wall& wall : flat_.walls) {
            const Expression distance = flat_.distance(program, wall, position);
            position[wall.axis] -= 2 * wall.inwards * min(distance, 0.0);
            velocity[wall.axis] = select(distance < 0.0, -velocity[wall.axis], velocity[wall.axis]);
        }
        atoms.set_position(position);
        atoms.set_velocity(velocity);
    }

private:
    FlatWalls flat_;
};

class RegionWall : public ForceFix {
public:
    RegionWall(const FixName& name, Job& job, Words& words)
        : ForceFix(name, 3),
          region_id_(take_region_id(job, words)),
          potential_(WallPotential::take(words.entry("style", wall_forms), words)) {
        energy = virial = Counts::no;
    }

    void prepare(Job& job) override {
        const CompiledRegion compiled({job}, region_id_);
        const Region region = compiled.at(snapshot_now(job, compiled.needs())).value();
        refuse_atoms_behind(*this, job.world.atoms, [&](const Vec3d& at) { return !region.contains(at); });
    }

    void post_force(Program& program) override {
        const AtomView atoms = program.atoms(group);
        const TracedRegion region = trace_region(program, region_id_);
        const Vector position = atoms.wrapped();
        Expression total_energy;
        Vector force{select(region.contains(position), 0.0, breach)};
        Symmetric<Expression> stress;
        for (const Contact& contact : region.contacts(position, true)) {
            const Expression distance = sqrt(squared_length(contact.away));
            const Expression is_near = both(contact.exists, distance < potential_.cutoff);
            const Repulsion repulsion = potential_.at(program, distance);
            const Vector push = select(is_near, repulsion.force / distance, 0.0) * contact.away;
            total_energy += select(is_near, repulsion.energy, 0.0);
            force += push;
            stress += outer(push, contact.away);
        }
        atoms.report_energy(energy_, total_energy);
        report_total(atoms, -force);
        atoms.add_virial(stress);
        atoms.add_force(force);
    }

private:
    std::string region_id_;
    WallPotential potential_;
};

}  // namespace

std::unique_ptr<Fix> fix_wall(const FixName& name, Job& job, Words& words) {
    const WallForm* form = std::ranges::find(wall_forms, name.style.substr(name.style.find('/') + 1), &WallForm::name);
    return std::make_unique<PushingWalls>(name, FlatWalls(job.world, words, form));
}

std::unique_ptr<Fix> fix_wall_reflect(const FixName& name, Job& job, Words& words) {
    return std::make_unique<ReflectingWalls>(name, FlatWalls(job.world, words, nullptr));
}

std::unique_ptr<Fix> fix_wall_region(const FixName& name, Job& job, Words& words) {
    return std::make_unique<RegionWall>(name, job, words);
}

}  // namespace brisk::lammps
