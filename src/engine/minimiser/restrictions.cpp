#include "engine/minimiser/restrictions.h"

#include <algorithm>
#include <cmath>

#include "plan/site_placement.h"

namespace brisk::minimiser {

Restrictions::Restrictions(const System& system, const std::array<GroupMask, 3>& frozen) : system_(system) {
    for (std::size_t atom = 0; atom < system.atom_count(); ++atom) {
        for (int axis = 0; axis < 3; ++axis) {
            if ((system.groups[atom] & frozen[axis]) != 0) {
                frozen_.push_back({atom, axis});
            }
        }
    }
    std::vector<double> weights = inverse_masses_of(system, {.frozen = frozen});
    std::ranges::replace_if(
        weights, [](double inverse_mass) { return inverse_mass > 0; }, 1.0);
    constraints_ = plan_constraints(system, weights);
}

template <class Constrain, class Rest>
ConstraintOutcome Restrictions::alternate(Field& field, const Constrain& constrain, const Rest& rest) const {
    // Only constrained atoms that are frozen along one or two axes make a second round.
    constexpr int most_rounds = 200;
    constexpr double squared_tolerance = 1e-20;
    const auto freeze = [&] {
        double squared_change = 0;
        for (const FrozenAxis& frozen : frozen_) {
            const double value = rest(frozen.atom)[frozen.axis];
            squared_change += square(std::exchange(field[frozen.atom][frozen.axis], value) - value);
        }
        return squared_change;
    };
    freeze();
    ConstraintOutcome outcome = constrain();
    double change = freeze();
    const double goal = squared_tolerance * change;
    for (int round = 1; round < most_rounds && change > goal && !outcome.failed_atom; ++round) {
        const ConstraintOutcome more = constrain();
        outcome = {outcome.virial + more.virial, more.failed_atom};
        const double earlier = std::exchange(change, freeze());
        if (change >= earlier) {
            break;  // Only rounding errors are left.
        }
    }
    return outcome;
}

std::optional<std::size_t> Restrictions::restore(const Box& box, const Field& before, Field& positions) const {
    const ConstraintOutcome outcome = alternate(
        positions, [&] { return constrain_positions(constraints_, box, before, positions); },
        [&](std::size_t atom) { return before[atom]; });
    place_sites(system_.virtual_sites, box, positions);
    return outcome.failed_atom;
}

ConstraintOutcome Restrictions::project(const Box& box, const Field& positions, Field& field) const {
    return alternate(
        field, [&] { return constrain_velocities(constraints_, box, positions, field); },
        [](std::size_t /*atom*/) { return Vec3d{}; });
}

}  // namespace brisk::minimiser
