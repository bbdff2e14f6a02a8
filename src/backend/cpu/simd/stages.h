#pragma once

#include "backend/cpu/cluster.h"
#include "backend/cpu/simd/pack_math.h"
#include "plan/step_plan.h"

namespace brisk::cpu::BRISK_ISA {

/// Calls `visit(operation)` if the stage is one that such atoms can take by themselves.
template <class Atoms, class Visit>
HWY_INLINE void visit_operation(const Stage& stage, const Visit& visit) {
    std::visit(
        [&](const auto& operation) {
            if constexpr (requires(Atoms atoms) { operation.apply(atoms); }) {
                visit(operation);
            }
        },
        stage.operation);
}

/// Applies an operation to the lanes that are in any of the groups `members`.
template <class Operation, class Atoms, int N>
HWY_INLINE void apply_to_members(const Operation& operation, GroupMask members, const Pack<GroupMask, N>& groups,
                                 Atoms& atoms) {
    using Vector = decltype(atoms.position);
    const auto is_member = convert<double>(reinterpret<std::int32_t>(groups & groups.broadcast(members))) != 0.0;
    const auto keep = [&](const Vector& changed, Vector& vector) {
        vector = {select(is_member, changed.x, vector.x), select(is_member, changed.y, vector.y),
                  select(is_member, changed.z, vector.z)};
    };
    Atoms changed = atoms;
    operation.apply(changed);
    keep(changed.position, atoms.position);
    keep(changed.velocity, atoms.velocity);
    keep(changed.force, atoms.force);
}

/// Lowers `first_atom` to those of `atoms` whose lanes are not sound.
template <class T, int N>
HWY_INLINE void note_fault(const std::int32_t* atoms, const Condition<T, N>& is_sound, std::int32_t& first_atom) {
    for (std::uint32_t faults = ~is_sound.bits() & ((1U << N) - 1); faults != 0; faults &= faults - 1) [[unlikely]] {
            first_atom = earlier_atom(first_atom, atoms[__builtin_ctz(faults)]);
        }
}

template <int N>
HWY_INLINE double largest_lane(const Pack<double, N>& values) {
    double lanes[N];
    values.store(lanes);
    double largest = lanes[0];
    for (const double lane : lanes) {
        largest = brisk::max(largest, lane);
    }
    return largest;
}

}  // namespace brisk::cpu::BRISK_ISA
