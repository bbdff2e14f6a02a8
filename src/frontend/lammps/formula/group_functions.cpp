#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "frontend/lammps/formula/compiled_region.h"
#include "frontend/lammps/formula/function.h"
#include "frontend/lammps/formula/setting.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/formula/traced_group.h"

namespace brisk::lammps {
namespace {

using Parts = std::array<double, 6>;
using Measure = Parts (*)(const GroupMotion&, const Snapshot&);
using Trace = TracedOperands (*)(const TracedGroup&);

template <class Real>
std::array<Real, 6> parts_of(const Vec3<Real>& v) {
    return {v.x, v.y, v.z};
}

template <class Real>
std::array<Real, 6> parts_of(const Symmetric<Real>& t) {
    return {t.xx, t.yy, t.zz, t.xy, t.xz, t.yz};
}

/// A function of a group, of one of `parts` if it has any, and of an optional region.
Function group_function(std::string_view name, Needs needs, std::vector<std::string_view> parts, Measure measure,
                        Trace trace) {
    const std::size_t arity = parts.empty() ? 1 : 2;
    const auto compile = [needs, parts = std::move(parts), measure, trace, arity](const Call& call) {
        const World& world = call.scope.job.world;
        world.require_box();
        const Groups group = world.groups.at(call.arguments[0]);
        const std::size_t part = parts.empty() ? 0 : std::ranges::find(parts, call.arguments[1]) - parts.begin();
        if (!parts.empty() && part == parts.size()) {
            throw Error(
                fmt::format("{}() takes a direction such as {}, not \"{}\"", call.name, parts[0], call.arguments[1]));
        }
        const std::string region_id(call.arguments.size() > arity ? call.arguments[arity] : "");
        const CompiledRegion region(call.scope, region_id);
        if (call.name != "count" && call.name != "charge" && call.name != "bound" && call.name != "fcm") {
            world.require_masses();
        }
        Quantity result = scalar_quantity(needs | region.needs(), [=](const Snapshot& now) {
            return measure(now.motion(group, region.at(now)), now)[part];
        });
        result.is_steady = result.needs == need::nothing;
        if (trace != nullptr && !result.is_steady) {
            result.express = [=](Program& program) {
                return trace({atoms_in(program, group, region_id), program.world().units.mass_to_model})[part];
            };
        }
        return result;
    };
    return {name, arity, arity + 1, compile};
}

Parts charge(const GroupMotion& group, const Snapshot& now) {
    const std::vector<double>& charges = now.world.atoms.charges;
    return {charges.empty() ? 0 : group.sum([&](std::size_t atom) { return charges[atom]; })};
}

Parts bound(const GroupMotion& group, const Snapshot& now) {
    constexpr double far = 1e20;
    Bounds extent{{far, far, far}, {-far, -far, -far}};
    for (std::size_t atom = 0; atom < now.atom_count(); ++atom) {
        if (group.has(atom)) {
            extent.include(now.positions[atom]);
        }
    }
    return {extent.lo.x, extent.hi.x, extent.lo.y, extent.hi.y, extent.lo.z, extent.hi.z};
}

Parts gyration(const GroupMotion& group, const Snapshot& /*now*/) {
    const double mass = group.mass();
    return {mass > 0 ? std::sqrt(group.inertia().trace() / (2 * mass)) : 0};
}

Parts force(const GroupMotion& group, const Snapshot& now) {
    return parts_of(group.sum([&](std::size_t atom) { return now.results.forces[atom]; }));
}

Parts torque(const GroupMotion& group, const Snapshot& now) {
    const Vec3d center = group.center();
    return parts_of(
        group.sum([&](std::size_t atom) { return cross(group.unwrapped(atom) - center, now.results.forces[atom]); }));
}

/// gmask(group), rmask(region) and grmask(group,region).
Quantity membership(const Call& call) {
    const Groups group = call.name == "rmask" ? group_all : call.scope.job.world.groups.at(call.arguments[0]);
    const std::string region_id(call.name == "gmask" ? "" : call.arguments.back());
    const CompiledRegion region(call.scope, region_id);
    Quantity result{Shape::per_atom, region.needs(), [group, region](const Snapshot& now) {
                        const auto is_member = [members = now.motion(group, region.at(now))](std::size_t atom) {
                            return members.has(atom) ? 1.0 : 0.0;
                        };
                        return Values{.size = now.atom_count(), .element = is_member};
                    }};
    result.express = [group, region_id](Program& program) { return atoms_in(program, group, region_id).is_chosen(); };
    return result;
}

}  // namespace

FunctionTable group_functions() {
    using Group = const GroupMotion&;
    using Now = const Snapshot&;
    const std::vector<std::string_view> axes{"x", "y", "z"};
    constexpr Needs motion = need::positions | need::velocities;
    using Traced = const TracedGroup&;
    return {
        group_function(
            "angmom", motion, axes, [](Group group, Now) { return parts_of(group.angular_momentum()); },
            [](Traced group) { return parts_of(group.angular_momentum()); }),
        group_function("bound", need::positions, {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"}, bound, nullptr),
        group_function("charge", need::nothing, {}, charge,
                       [](Traced group) { return TracedOperands{group.atoms.sum(group.atoms.charge())}; }),
        group_function(
            "count", need::nothing, {},
            [](Group group, Now) { return Parts{group.sum([](std::size_t) { return 1.0; })}; },
            [](Traced group) { return TracedOperands{group.count()}; }),
        group_function("fcm", need::forces, axes, force,
                       [](Traced group) { return parts_of(group.atoms.sum(group.atoms.force())); }),
        group_function(
            "gyration", need::positions, {}, gyration,
            [](Traced group) { return TracedOperands{sqrt(group.per_mass() * group.inertia().trace() / 2.0)}; }),
        group_function(
            "inertia", need::positions, {"xx", "yy", "zz", "xy", "xz", "yz"},
            [](Group group, Now) { return parts_of(group.inertia()); },
            [](Traced group) { return parts_of(group.inertia()); }),
        group_function(
            "mass", need::nothing, {}, [](Group group, Now) { return Parts{group.mass()}; },
            [](Traced group) { return TracedOperands{group.mass()}; }),
        group_function(
            "omega", motion, axes, [](Group group, Now) { return parts_of(group.angular_velocity()); },
            [](Traced group) { return parts_of(group.angular_velocity()); }),
        group_function("torque", need::positions | need::forces, axes, torque,
                       [](Traced group) { return parts_of(group.atoms.sum(cross(group.arm(), group.atoms.force()))); }),
        group_function(
            "vcm", need::velocities, axes, [](Group group, Now) { return parts_of(group.center_velocity()); },
            [](Traced group) { return parts_of(group.center_velocity()); }),
        group_function(
            "xcm", need::positions, axes, [](Group group, Now) { return parts_of(group.center()); },
            [](Traced group) { return parts_of(group.center()); }),
        {"gmask", 1, 1, membership},
        {"grmask", 2, 2, membership},
        {"rmask", 1, 1, membership},
    };
}

}  // namespace brisk::lammps
