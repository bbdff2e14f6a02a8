#include "support/programs.h"

#include <functional>
#include <utility>

#include "base/tensor.h"
#include "physics/number.h"
#include "plan/program/program_writer.h"

namespace brisk::test {
namespace {

using Kind = Variable::Kind;
using Scope = Pass::Scope;
using Part = ProgramWriter::Part;
using Vector = Vec3<Expression>;

constexpr double step_length = 0.004;

class Writer : public ProgramWriter {
public:
    /// The first of that many.
    std::uint32_t add(Scope scope, int count) {
        const std::uint32_t first = add_variable(scope).index;
        while (--count > 0) {
            add_variable(scope);
        }
        return first;
    }

    Vector vector(Kind kind, std::uint32_t first = 0) {
        return {read({kind, first}), read({kind, first + 1}), read({kind, first + 2})};
    }

    void set(Kind kind, const Vector& value) {
        for (int axis = 0; axis < 3; ++axis) {
            write({kind, static_cast<std::uint32_t>(axis)}, value[axis]);
        }
    }

    Vector total(const Vector& v, Scope into) {
        return {sum(Scope::atoms, into, v.x), sum(Scope::atoms, into, v.y), sum(Scope::atoms, into, v.z)};
    }
    Vector noises(Kind kind, Scope scope) { return {noise(kind, scope), noise(kind, scope), noise(kind, scope)}; }

    Expression mass() { return read({Kind::mass}); }
    Vector velocity() { return vector(Kind::velocity); }
    void add_force(const Vector& more) { set(Kind::force, vector(Kind::force) + more); }
    void kick() {
        set(Kind::velocity, velocity() + (step_length / 2 * read({Kind::inverse_mass})) * vector(Kind::force));
    }
    void drift() { set(Kind::position, vector(Kind::position) + step_length * velocity()); }

    /// Spells out velocity Verlet around the hooks.
    ProgramSample complete(
        Sample sample, const std::function<void()>& post_force, const std::function<void()>& start_of_step,
        const std::function<void()>& end_of_step,
        const std::function<void(StepProgram&)>& amend = [](StepProgram&) {}) {
        post_force();
        begin(Part::before_forces);
        start_of_step();
        kick();
        drift();
        begin(Part::after_forces);
        post_force();
        kick();
        end_of_step();
        StepProgram program = finish();
        amend(program);
        sample.state.coupling.resize(program.global_count);
        sample.state.atom_columns.resize(program.atom_column_count * sample.system.atom_count());
        sample.state.body_columns.resize(program.body_column_count * program.body_count);
        return {std::move(sample),
                {.time_step = step_length, .seed = 12, .program = std::make_shared<StepProgram>(std::move(program))}};
    }
};

/// Large enough for two threads, and with some atoms in other images.
Sample mixed_fluid() {
    Sample sample = warm_fluid({6, 5, 5});
    for (std::size_t atom = 0; atom < sample.system.atom_count(); ++atom) {
        sample.system.masses[atom] = 1 + 0.5 * static_cast<double>(atom % 3);
        sample.state.images[atom].x = static_cast<int>(atom % 5) - 2;
    }
    return sample;
}

}  // namespace

ProgramSample tethered_fluid(bool is_stirred) {
    Sample sample = mixed_fluid();
    const std::size_t count = sample.system.atom_count();
    sample.state.atom_columns.resize(3 * count);
    for (std::size_t atom = 0; atom < count; ++atom) {
        sample.system.groups[atom] |= atom % 3 == 0 ? tethered : 0;
        const Vec3d end = sample.state.box.unwrapped(sample.state.positions[atom], sample.state.images[atom]);
        for (int axis = 0; axis < 3; ++axis) {
            sample.state.atom_columns[axis * count + atom] = end[axis] + 0.1;
        }
    }
    Writer w;
    const std::uint32_t ends = w.add(Scope::atoms, 3), energy = w.add(Scope::once, 1), virial = w.add(Scope::once, 6);
    const Variable path = w.add_variable(Scope::atoms);
    const auto post_force = [&] {
        const Vector lengths = w.vector(Kind::edge), image = w.vector(Kind::image);
        const Vector stretch = w.vector(Kind::position) - w.vector(Kind::atom_column, ends) +
                               Vector{lengths.x * image.x, lengths.y * image.y, lengths.z * image.z};
        const Expression stiffness = select(w.read({Kind::membership, tethered}), 5 + sin(w.read({Kind::id})), 0.0);
        w.add_force(-stiffness * stretch);
        w.sum_into({Kind::global, energy}, Scope::atoms, stiffness * squared_length(stretch) / 2);
        const Symmetric<Expression> t = -stiffness * outer(stretch, stretch);
        std::uint32_t part = virial;
        for (const Expression& value : {t.xx, t.yy, t.zz, t.xy, t.xz, t.yz}) {
            w.sum_into({Kind::global, part++}, Scope::atoms, value);
        }
        if (is_stirred) {
            const Expression strength = sqrt(w.mass() * (1 + 0.1 * w.read({Kind::step})) + w.read({Kind::type}));
            w.add_force(strength *
                            (w.noises(Kind::normal_noise, Scope::atoms) + w.noises(Kind::uniform_noise, Scope::atoms) +
                             w.noises(Kind::uniform_noise, Scope::atoms)) -
                        w.mass() * w.velocity());
        }
    };
    const auto end_of_step = [&] {
        w.write(path, w.read(path) + min(abs(w.velocity().x), exp(-floor(w.velocity().y * 0.01 + 0.5))));
        w.set_interval(3);
        const Expression inverse_total = 1 / w.sum(Scope::atoms, Scope::once, w.mass());
        w.set(Kind::velocity, w.velocity() - inverse_total * w.total(w.mass() * w.velocity(), Scope::once));
    };
    return w.complete(
        sample, post_force, [] {}, end_of_step,
        [&](StepProgram& program) {
            program.energies = {energy};
            program.virials = {virial};
        });
}

ProgramSample breathing_fluid() {
    const Sample sample = mixed_fluid();
    const auto count = static_cast<double>(sample.system.atom_count());
    Writer w;
    const Variable friction = w.add_variable(Scope::once), temperature = w.add_variable(Scope::once),
                   strain_rate = w.add_variable(Scope::once), shear_stress = w.add_variable(Scope::once);
    const auto rescale = [&] {
        w.write(friction, w.read(friction) + 0.02 * (w.read(temperature) - 1.5));
        w.set(Kind::velocity, exp(-step_length * w.read(friction)) * w.velocity());
    };
    const auto start_of_step = [&] {
        rescale();
        const Expression growth = exp(step_length * w.read(strain_rate)), shear = 0.002;
        const Vector lengths = w.vector(Kind::edge), origin = w.vector(Kind::origin), at = w.vector(Kind::position);
        w.set(Kind::position, growth * Vector{at.x + shear * at.y, at.y, at.z});
        w.set(Kind::origin, growth * Vector{origin.x + shear * origin.y, origin.y, origin.z});
        w.set(Kind::edge, growth * lengths);
        w.write({Kind::edge, 3}, growth * (w.read({Kind::edge, 3}) + shear * lengths.y));
    };
    const auto end_of_step = [&] {
        w.write(temperature, w.sum(Scope::atoms, Scope::once, w.mass() * squared_length(w.velocity())) / (3 * count));
        const Vector diagonal = w.vector(Kind::virial);
        const Expression pressure = w.read(temperature) + (diagonal.x + diagonal.y + diagonal.z) / (3 * count);
        w.write(strain_rate,
                0.9 * w.read(strain_rate) + 0.002 * (pressure - 12 + w.noise(Kind::normal_noise, Scope::once)));
        w.write(shear_stress, w.read(shear_stress) + w.read({Kind::virial, 3}) / count);
        rescale();
    };
    return w.complete(
        sample, [] {}, start_of_step, end_of_step);
}

ProgramSample held_dimers() {
    Sample sample = mixed_fluid();
    const auto count = static_cast<std::int32_t>(sample.system.atom_count());
    std::vector<std::int32_t> body_of_atom;
    constexpr std::int32_t free_atoms = 20;
    for (std::int32_t atom = 0; atom < count; ++atom) {
        body_of_atom.push_back(atom < free_atoms ? -1 : (atom - free_atoms) / 2);
        if (const std::vector<Vec3d>& at = sample.state.positions; atom % 2 == 1) {
            const double length = std::sqrt(squared_length(sample.state.box.nearest_image(at[atom] - at[atom - 1])));
            sample.system.constraints.push_back({atom - 1, atom, length});
        }
    }
    Writer w;
    const Variable heat = w.add_variable(Scope::bodies), all_heat = w.add_variable(Scope::once),
                   energy = w.add_variable(Scope::once);
    const HoldByForces for_next_step{step_length, square(step_length) / 2};
    bool is_start = true;
    const auto post_force = [&] {
        const Expression mass = w.sum(Scope::atoms, Scope::bodies, w.mass());
        const Vector velocity = 1 / mass * w.total(w.mass() * w.velocity(), Scope::bodies);
        const Vector push = w.noises(Kind::normal_noise, Scope::bodies) - velocity;
        w.add_force(w.mass() * push);
        w.write(heat, w.read(heat) + step_length * mass * dot(push, velocity));
        w.sum_into(all_heat, Scope::bodies, w.read(heat));
        if (std::exchange(is_start, false)) {
            w.hold(for_next_step);
        }
    };
    const auto end_of_step = [&] {
        w.hold(HoldVelocities{});
        w.hold(for_next_step);
        w.write(energy, (w.read({Kind::potential_energy}) + w.read({Kind::virial, 1})) / count);
    };
    return w.complete(
        sample, post_force, [] {}, end_of_step,
        [&](StepProgram& program) {
            program.body_count = (count - free_atoms) / 2;
            program.body_of_atom = body_of_atom;
        });
}

}  // namespace brisk::test
