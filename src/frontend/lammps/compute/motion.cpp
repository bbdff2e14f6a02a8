// Computes of how a group moves, and of how far its atoms have come since the compute was defined.

#include <fmt/core.h>

#include <cmath>

#include "frontend/lammps/compute/inputs.h"
#include "frontend/lammps/compute/table.h"
#include "frontend/lammps/fix/memory.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/restart/kept_state.h"
#include "frontend/lammps/state/geometry.h"

namespace brisk::lammps {
namespace {

/// A vector that is kept for each atom.
class AtomOrigins {
public:
    template <class Value>
    AtomOrigins(Atoms& atoms, const Value& value) : axes_{AtomColumn(atoms), AtomColumn(atoms), AtomColumn(atoms)} {
        for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
            set(atom, value(atom));
        }
    }

    Vec3d operator[](std::size_t atom) const {
        return {axes_[0].values()[atom], axes_[1].values()[atom], axes_[2].values()[atom]};
    }
    void set(std::size_t atom, const Vec3d& value) const {
        for (int axis = 0; axis < 3; ++axis) {
            axes_[axis].values()[atom] = value[axis];
        }
    }
    void keep(KeptState& state) const { state.columns("origin", axes_); }

private:
    std::array<AtomColumn, 3> axes_;
};

AtomOrigins present_positions(World& world, Groups group, bool about_center) {
    world.require_box();
    if (about_center) {
        world.require_masses();
    }
    const GroupMotion members = GroupMotion::of(world, group);
    const Vec3d center = about_center ? members.center() : Vec3d{};
    return {world.atoms, [&](std::size_t atom) { return members.unwrapped(atom) - center; }};
}

template <class Term>
auto mean_over(const GroupMotion& members, const Term& term) {
    return 1 / std::max(static_cast<double>(members.world.atoms.count(members.group)), 1.0) * members.sum(term);
}

Table with_total(const Vec3d& parts) {
    return Table::of_one_row({parts.x, parts.y, parts.z, parts.x + parts.y + parts.z});
}

struct SquaredDisplacement {
    Groups group;
    bool about_center, averages, gives_moments;
    AtomOrigins origins;
    double averaged = 1;
    std::optional<std::int64_t> last_step;

    Table at(const Snapshot& now) {
        const GroupMotion members = now.motion(group);
        const Vec3d center = about_center ? members.center() : Vec3d{};
        const auto shift = [&](std::size_t atom) { return members.unwrapped(atom) - center - origins[atom]; };
        if (averages && std::exchange(last_step, now.step) != now.step) {
            averaged += 1;
            for (std::size_t atom = 0; atom < now.atom_count(); ++atom) {
                origins.set(atom, origins[atom] + 1 / averaged * shift(atom));
            }
        }
        if (!gives_moments) {
            return with_total(mean_over(members, [&](std::size_t atom) { return scaled(shift(atom), shift(atom)); }));
        }
        const double second = mean_over(members, [&](std::size_t atom) { return squared_length(shift(atom)); });
        const double fourth = mean_over(members, [&](std::size_t atom) { return square(squared_length(shift(atom))); });
        return Table::of_one_row({second, fourth, second > 0 ? 3 * fourth / (5 * second * second) - 1 : 0});
    }
};

/// The formula's {0} is the group's name, and {1} an axis.
void take_from_formula(const Words& words, Compute& compute, fmt::format_string<std::string_view, const char&> formula,
                       bool is_extensive) {
    Names names;
    for (const char axis : {'x', 'y', 'z'}) {
        names.push_back(fmt::format(formula, words[2], axis));
    }
    compute.compile = [names, is_extensive](const Scope& scope, const Compute&) {
        ComputeOutputs outputs{.components = compile_inputs(scope, names, Shape::scalar)};
        for (Quantity& component : outputs.components) {
            component.is_extensive = is_extensive;
        }
        return outputs;
    };
}

}  // namespace

void compute_com(Job& /*job*/, Words& words, Compute& compute) {
    take_from_formula(words, compute, "xcm({0},{1})", false);
}

void compute_momentum(Job& /*job*/, Words& words, Compute& compute) {
    take_from_formula(words, compute, "mass({0})*vcm({0},{1})", true);
}

void compute_displace_atom(Job& job, Words& /*words*/, Compute& compute) {
    const AtomOrigins origins = present_positions(job.world, compute.group, false);
    compute.keep = [origins](KeptState& state) { origins.keep(state); };
    const auto shifts = [origins, group = compute.group](const Snapshot& now) {
        const GroupMotion members = now.motion(group);
        Table table(now.atom_count(), 4);
        for (std::size_t atom = 0; atom < table.rows(); ++atom) {
            if (members.has(atom)) {
                const Vec3d shift = members.unwrapped(atom) - origins[atom];
                table.set_row(atom, {shift.x, shift.y, shift.z, std::sqrt(squared_length(shift))});
            }
        }
        return table;
    };
    compute.compile = [shifts](const Scope&, const Compute& self) {
        return Tabulation{self, need::positions | need::box, shifts}.for_atoms(4);
    };
}

void compute_msd(Job& job, Words& words, Compute& compute) {
    bool about_center = false, averages = false;
    while (!words.done()) {
        const std::string_view keyword = words.choice("keyword", {"com", "average"});
        (keyword == "com" ? about_center : averages) = words.yes_no(keyword);
    }
    const auto msd = std::make_shared<SquaredDisplacement>(
        SquaredDisplacement{compute.group, about_center, averages, compute.style == "msd/nongauss",
                            present_positions(job.world, compute.group, about_center)});
    compute.keep = [msd](KeptState& state) {
        msd->origins.keep(state);
        state.number("averaged", msd->averaged);
    };
    compute.compile = [msd](const Scope&, const Compute& self) {
        const Tabulation mean{self, need::positions | need::box, [msd](const Snapshot& now) { return msd->at(now); }};
        return ComputeOutputs{.components = mean.cells(0, msd->gives_moments ? 3 : 4)};
    };
}

void compute_vacf(Job& job, Words& /*words*/, Compute& compute) {
    Atoms& atoms = job.world.atoms;
    const AtomOrigins first(atoms, [&](std::size_t atom) { return atoms.velocities[atom]; });
    compute.keep = [first](KeptState& state) { first.keep(state); };
    const auto correlation = [first, group = compute.group](const Snapshot& now) {
        return with_total(
            mean_over(now.motion(group), [&](std::size_t atom) { return scaled(first[atom], now.velocities[atom]); }));
    };
    compute.compile = [correlation](const Scope&, const Compute& self) {
        return ComputeOutputs{.components = Tabulation{self, need::velocities, correlation}.cells(0, 4)};
    };
}

}  // namespace brisk::lammps
