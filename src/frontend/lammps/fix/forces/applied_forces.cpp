// Fixes that set, add to or reshape the forces on a group, wherever its atoms are.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/fix/forces/force_fix.h"
#include "frontend/lammps/formula/compiled_region.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {
namespace {

/// A fix that takes three components, and perhaps a region.
class ComponentFix : public ForceFix {
protected:
    ComponentFix(const FixName& name, Words& words, bool takes_null) : ForceFix(name, 3) {
        for (std::optional<Setting>& component : components_) {
            component = takes_null ? Setting::take_or_null(words, "a component (or NULL)")
                                   : Setting::take(words, "a component");
        }
    }

    void take_region_keyword(Job& job, Words& words) {
        while (!words.done()) {
            words.choice("keyword", {"region"});
            region_id_ = take_region_id(job, words);
        }
    }

    bool has_variable() const {
        return std::ranges::any_of(components_, [](const auto& setting) { return setting && setting->is_variable(); });
    }

    std::array<std::optional<Setting>, 3> components_;
    std::string region_id_;
};

class SetForce : public ComponentFix {
public:
    SetForce(const FixName& name, Job& job, Words& words) : ComponentFix(name, words, true) {
        take_region_keyword(job, words);
    }

    void post_force(Program& program) override {
        const AtomView atoms = atoms_in(program, group, region_id_);
        Vector force = atoms.force();
        report_total(atoms, force);
        for (int axis = 0; axis < 3; ++axis) {
            if (components_[axis]) {
                force[axis] = components_[axis]->per_atom(program);
            }
        }
        atoms.set_force(force);
    }

    void min_post_force(Program& program) override {
        const auto pushes = [](const auto& setting) { return setting && setting->number() != 0; };
        if (has_variable() || std::ranges::any_of(components_, pushes)) {
            throw Error(
                fmt::format("fix {}: in a minimisation setforce can only set forces to zero; use addforce", id));
        }
        post_force(program);
    }
};

class AveForce : public ComponentFix {
public:
    AveForce(const FixName& name, Job& job, Words& words) : ComponentFix(name, words, true) {
        take_region_keyword(job, words);
    }

    void post_force(Program& program) override {
        const AtomView atoms = atoms_in(program, group, region_id_);
        const Expression count = region_id_.empty()
                                     ? program.parameter(static_cast<double>(program.world().atoms.count(group)))
                                     : atoms.sum(Expression(1.0));
        Vector force = atoms.force();
        for (int axis = 0; axis < 3; ++axis) {
            if (components_[axis]) {
                const Expression total = atoms.sum(force[axis]);
                program.set(totals_[axis], total);
                force[axis] = total / max(count, 1.0) + components_[axis]->scalar(program);
            } else {
                atoms.report(totals_[axis], force[axis]);
            }
        }
        atoms.set_force(force);
    }
};

/// The fixes addforce and efield.
class FieldForce : public ComponentFix {
public:
    FieldForce(const FixName& name, Job& job, Words& words) : ComponentFix(name, words, false) {
        energy = virial = Counts::no;
        if (is_electric()) {
            job.world.atoms.require("q");
        }
        while (!words.done()) {
            const std::string_view keyword =
                words.choice("keyword", {"region", "energy", is_electric() ? "potential" : "every"});
            if (keyword == "region") {
                region_id_ = take_region_id(job, words);
            } else if (keyword == "every") {
                interval_ = words.integer("the interval", 1);
            } else {
                take_energy(words, keyword);
            }
        }
    }

    void post_force(Program& program) override {
        program.every(interval_, [&] { apply(program); });
    }

    void min_post_force(Program& program) override {
        if (has_variable() && !atom_energy_) {
            throw Error(fmt::format("fix {}: in a minimisation a variable force needs the keyword energy", id));
        }
        post_force(program);
    }

private:
    bool is_electric() const { return style == "efield"; }

    void take_energy(Words& words, std::string_view keyword) {
        if (atom_energy_ || !has_variable()) {
            words.fail(atom_energy_ ? "the energy is already given" : "a constant force has its own energy");
        }
        atom_energy_ = Setting::take(words, "the variable");
        if (!atom_energy_->is_variable()) {
            words.fail("this must be a variable of the style atom, as v_name");
        }
        is_potential_ = keyword == "potential";
    }

    /// The force on a unit charge in a unit field.
    static double field_to_force(const Units& units) {
        return units.name == "real" ? 23.060549 : units.name == "electron" ? 1.94469051e-10 : 1;
    }

    void apply(Program& program) const {
        const AtomView atoms = atoms_in(program, group, region_id_);
        const Expression coupling = is_electric() ? field_to_force(program.world().units) * atoms.charge() : 1.0;
        Vector force;
        for (int axis = 0; axis < 3; ++axis) {
            force[axis] = coupling * components_[axis]->per_atom(program);
        }
        if (atom_energy_) {
            atoms.report_energy(energy_, (is_potential_ ? coupling : 1.0) * atom_energy_->per_atom(program));
        } else {
            atoms.report_energy(energy_, is_electric() && has_variable() ? 0.0 : -dot(force, atoms.unwrapped()));
        }
        report_total(atoms, is_electric() ? force : atoms.force());
        atoms.add_virial(outer(force, atoms.unwrapped()));
        atoms.add_force(force);
    }

    std::int64_t interval_ = 1;
    std::optional<Setting> atom_energy_;
    bool is_potential_ = false;
};

class Gravity : public ForceFix {
public:
    Gravity(const FixName& name, Words& words) : ForceFix(name, 0), magnitude_(Setting::take(words, "the magnitude")) {
        energy = Counts::no;
        const std::string_view kind = words.choice("style", {"chute", "spherical", "vector"});
        for (int count = kind == "chute" ? 1 : kind == "spherical" ? 2 : 3; count > 0; --count) {
            direction_.push_back(Setting::take(words, kind == "vector" ? "a component" : "an angle"));
        }
        if (kind == "vector" &&
            std::ranges::all_of(direction_, [](const Setting& s) { return !s.is_variable() && s.number() == 0; })) {
            words.fail("the direction cannot be zero");
        }
        is_disabled_ = words.accept("disable");
    }

    void post_force(Program& program) override {
        if (is_disabled_) {
            return;
        }
        const AtomView atoms = program.atoms(group);
        const Expression strength = magnitude_.scalar(program) / program.world().units.mass_to_model;
        const Vector force = atoms.mass() * (strength * direction(program));
        atoms.report_energy(energy_, -dot(force, atoms.wrapped()));
        atoms.add_force(force);
    }

    void min_post_force(Program& /*program*/) override {}

private:
    Vector direction(Program& program) const {
        constexpr double degree = std::numbers::pi / 180;
        const bool is_3d = program.world().domain.dimension == 3;
        const Expression first = direction_[0].scalar(program);
        if (direction_.size() == 3) {
            const Vector given{first, direction_[1].scalar(program), is_3d ? direction_[2].scalar(program) : 0.0};
            return rsqrt(squared_length(given)) * given;
        }
        const bool is_chute = direction_.size() == 1;
        const Expression phi = is_chute ? 0.0 : degree * first;
        const Expression theta = degree * (is_chute ? 180.0 - first : direction_[1].scalar(program));
        return is_3d ? Vector{sin(theta) * cos(phi), sin(theta) * sin(phi), cos(theta)}
                     : Vector{sin(theta), cos(theta), 0.0};
    }

    Setting magnitude_;
    std::vector<Setting> direction_;  ///< The angle of a chute, two angles, or a vector.
    bool is_disabled_ = false;
};

/// The fixes lineforce and planeforce.
class ProjectedForce : public Fix {
public:
    ProjectedForce(const FixName& name, Words& words) : Fix(name), direction_(take_direction(words)) {}

    void post_force(Program& program) override {
        const AtomView atoms = program.atoms(group);
        const Vector direction = constant_vector(direction_);
        const Vector along = dot(atoms.force(), direction) * direction;
        atoms.set_force(style == "lineforce" ? along : atoms.force() - along);
    }

private:
    Vec3d direction_;
};

class StoreForce : public Fix {
public:
    StoreForce(const FixName& name, Atoms& atoms)
        : Fix(name), stored_{AtomColumn(atoms), AtomColumn(atoms), AtomColumn(atoms)} {}

    void post_force(Program& program) override {
        const AtomView atoms = program.atoms(group);
        for (int axis = 0; axis < 3; ++axis) {
            atoms.set(stored_[axis], atoms.force()[axis]);
        }
    }

    ComputeOutputs outputs(const Scope& /*scope*/) const override {
        return {.columns = {stored_[0].quantity(), stored_[1].quantity(), stored_[2].quantity()}};
    }

private:
    std::array<AtomColumn, 3> stored_;
};

}  // namespace

std::unique_ptr<Fix> fix_setforce(const FixName& name, Job& job, Words& words) {
    return std::make_unique<SetForce>(name, job, words);
}

std::unique_ptr<Fix> fix_aveforce(const FixName& name, Job& job, Words& words) {
    return std::make_unique<AveForce>(name, job, words);
}

std::unique_ptr<Fix> fix_field_force(const FixName& name, Job& job, Words& words) {
    return std::make_unique<FieldForce>(name, job, words);
}

std::unique_ptr<Fix> fix_gravity(const FixName& name, Job& /*job*/, Words& words) {
    return std::make_unique<Gravity>(name, words);
}

std::unique_ptr<Fix> fix_projected_force(const FixName& name, Job& /*job*/, Words& words) {
    return std::make_unique<ProjectedForce>(name, words);
}

std::unique_ptr<Fix> fix_store_force(const FixName& name, Job& job, Words& /*words*/) {
    return std::make_unique<StoreForce>(name, job.world.atoms);
}

}  // namespace brisk::lammps
