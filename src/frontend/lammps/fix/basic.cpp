// The fixes nve, nve/limit, nve/noforce, enforce2d and viscous.

#include <algorithm>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/fix/program.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {
namespace {

class Nve : public Fix {
public:
    explicit Nve(const FixName& name) : Fix(name) { moves_atoms = true; }

    void initial_integrate(Program& program) override {
        const AtomView atoms = program.atoms(group);
        atoms.kick(program.time_step() / 2);
        atoms.drift(program.time_step());
    }

    void final_integrate(Program& program) override { program.atoms(group).kick(program.time_step() / 2); }

    bool add_plainly(const World& /*world*/, Protocol& protocol) const override {
        protocol.integrators.push_back({group});
        return true;
    }
};

class NveNoforce : public Fix {
public:
    explicit NveNoforce(const FixName& name) : Fix(name) { moves_atoms = true; }

    void initial_integrate(Program& program) override { program.atoms(group).drift(program.time_step()); }
};

class NveLimit : public Fix {
public:
    NveLimit(const FixName& name, Job& job, Words& words)
        : Fix(name), longest_move_(words.non_negative("the longest move")), times_slowed_(job.world.atoms) {
        moves_atoms = true;
    }

    void prepare(Job& /*job*/) override {
        std::ranges::fill(times_slowed_.values(), 0);
        total_.value() = 0;
    }

    void initial_integrate(Program& program) override {
        kick(program);
        program.atoms(group).drift(program.time_step());
    }

    void final_integrate(Program& program) override {
        kick(program);
        const AtomView atoms = program.atoms(group);
        atoms.report(total_, atoms[times_slowed_]);
    }

    ComputeOutputs outputs(const Scope& /*scope*/) const override { return {total_.quantity(true)}; }

private:
    void kick(Program& program) const {
        const AtomView atoms = program.atoms(group);
        atoms.kick(program.time_step() / 2);
        const double squared_limit = square(longest_move_ / program.time_step());
        const Expression squared_speed = squared_length(atoms.velocity());
        const AtomView fast = atoms.where(squared_speed > squared_limit);
        fast.set_velocity(sqrt(squared_limit / squared_speed) * fast.velocity());
        fast.set(times_slowed_, fast[times_slowed_] + 1.0);
    }

    double longest_move_;
    AtomColumn times_slowed_;
    Global total_;
};

class Enforce2d : public Fix {
public:
    Enforce2d(const FixName& name, const World& world, const Words& words) : Fix(name) {
        if (world.domain.dimension != 2) {
            words.fail("this style needs dimension 2");
        }
    }

    void prepare(Job& job) override {
        Atoms& atoms = job.world.atoms;
        for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
            if (atoms.in(atom, group)) {
                atoms.velocities[atom].z = 0;
            }
        }
    }

    void post_force(Program& program) override {
        const AtomView atoms = program.atoms(group);
        const auto flat = [](const Vector& vector) { return Vector{vector.x, vector.y, 0.0}; };
        atoms.set_velocity(flat(atoms.velocity()));
        atoms.set_force(flat(atoms.force()));
    }

    /// Atoms that all lie at rest in one plane feel no force out of it.
    bool add_plainly(const World& world, Protocol& /*protocol*/) const override {
        const Atoms& atoms = world.atoms;
        return std::ranges::all_of(atoms.positions, [&](const Vec3d& at) { return at.z == atoms.positions[0].z; }) &&
               std::ranges::all_of(atoms.velocities, [](const Vec3d& velocity) { return velocity.z == 0; });
    }
};

class Viscous : public Fix {
public:
    Viscous(const FixName& name, const World& world, Words& words) : Fix(name) {
        const double damping = words.real("the damping coefficient");
        dampings_.assign(world.type_count(), damping);
        while (!words.done()) {
            words.choice("keyword", {"scale"});
            const int type = take_type(words, world);
            dampings_[type] = damping * words.real("the ratio");
        }
    }

    void post_force(Program& program) override {
        const AtomView atoms = program.atoms(group);
        atoms.add_force(-atoms.by_type(dampings_) * atoms.velocity());
    }

private:
    std::vector<double> dampings_;
};

}  // namespace

std::unique_ptr<Fix> fix_nve(const FixName& name, Job& /*job*/, Words& /*words*/) {
    return std::make_unique<Nve>(name);
}

std::unique_ptr<Fix> fix_nve_noforce(const FixName& name, Job& /*job*/, Words& /*words*/) {
    return std::make_unique<NveNoforce>(name);
}

std::unique_ptr<Fix> fix_nve_limit(const FixName& name, Job& job, Words& words) {
    return std::make_unique<NveLimit>(name, job, words);
}

std::unique_ptr<Fix> fix_enforce2d(const FixName& name, Job& job, Words& words) {
    return std::make_unique<Enforce2d>(name, job.world, words);
}

std::unique_ptr<Fix> fix_viscous(const FixName& name, Job& job, Words& words) {
    return std::make_unique<Viscous>(name, job.world, words);
}

}  // namespace brisk::lammps
