#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "frontend/lammps/formula/compiled_region.h"
#include "frontend/lammps/formula/function.h"
#include "frontend/lammps/formula/snapshot.h"

namespace brisk::lammps {
namespace {

using Parts = std::array<double, 6>;
using Measure = Parts (*)(const GroupMotion&, const Snapshot&);

Parts parts_of(const Vec3d& v) { return {v.x, v.y, v.z}; }

/// A function of a group, of one of `parts` if it has any, and of an optional region.
Function group_function(std::string_view name, Needs needs, std::vector<std::string_view> parts, Measure measure) {
    const std::size_t arity = parts.empty() ? 1 : 2;
    const auto compile = [needs, parts = std::move(parts), measure, arity](const Call& call) {
        const World& world = call.scope.job.world;
        world.require_box();
        const Groups group = world.groups.at(call.arguments[0]);
        const std::size_t part = parts.empty() ? 0 : std::ranges::find(parts, call.arguments[1]) - parts.begin();
        if (!parts.empty() && part == parts.size()) {
            throw Error(
                fmt::format("{}() takes a direction such as {}, not \"{}\"", call.name, parts[0], call.arguments[1]));
        }
        const CompiledRegion region(call.scope, call.arguments.size() > arity ? call.arguments[arity] : "");
        if (call.name != "count" && call.name != "charge" && call.name != "bound" && call.name != "fcm") {
            world.require_masses();
        }
        return scalar_quantity(needs | region.needs(), [=](const Snapshot& now) {
            return measure(now.motion(group, region.at(now)), now)[part];
        });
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

Parts inertia(const GroupMotion& group, const Snapshot& /*now*/) {
    const Tensor t = group.inertia();
    return {t.xx, t.yy, t.zz, t.xy, t.xz, t.yz};
}

/// gmask(group), rmask(region) and grmask(group,region).
Quantity membership(const Call& call) {
    const Groups group = call.name == "rmask" ? group_all : call.scope.job.world.groups.at(call.arguments[0]);
    const CompiledRegion region(call.scope, call.name == "gmask" ? "" : call.arguments.back());
    return {Shape::per_atom, region.needs(), [group, region](const Snapshot& now) {
                const auto is_member = [members = now.motion(group, region.at(now))](std::size_t atom) {
                    return members.has(atom) ? 1.0 : 0.0;
                };
                return Values{.size = now.atom_count(), .element = is_member};
            }};
}

}  // namespace

FunctionTable group_functions() {
    using Group = const GroupMotion&;
    using Now = const Snapshot&;
    const std::vector<std::string_view> axes{"x", "y", "z"};
    constexpr Needs motion = need::positions | need::velocities;
    return {
        group_function("angmom", motion, axes, [](Group group, Now) { return parts_of(group.angular_momentum()); }),
        group_function("bound", need::positions, {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"}, bound),
        group_function("charge", need::nothing, {}, charge),
        group_function("count", need::nothing, {},
                       [](Group group, Now) { return Parts{group.sum([](std::size_t) { return 1.0; })}; }),
        group_function("fcm", need::forces, axes, force),
        group_function("gyration", need::positions, {}, gyration),
        group_function("inertia", need::positions, {"xx", "yy", "zz", "xy", "xz", "yz"}, inertia),
        group_function("mass", need::nothing, {}, [](Group group, Now) { return Parts{group.mass()}; }),
        group_function("omega", motion, axes, [](Group group, Now) { return parts_of(group.angular_velocity()); }),
        group_function("torque", need::positions | need::forces, axes, torque),
        group_function("vcm", need::velocities, axes,
                       [](Group group, Now) { return parts_of(group.center_velocity()); }),
        group_function("xcm", need::positions, axes, [](Group group, Now) { return parts_of(group.center()); }),
        {"gmask", 1, 1, membership},
        {"grmask", 2, 2, membership},
        {"rmask", 1, 1, membership},
    };
}

}  // namespace brisk::lammps
