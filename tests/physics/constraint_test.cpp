#include <gmock/gmock.h>

#include <set>

#include "physics/constraint/registry.h"
#include "plan/constraint_solver.h"
#include "plan/start_up.h"
#include "support/molecular_frames.h"
#include "support/molecules.h"

namespace brisk::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

ConstraintPlan plan_of(const System& system) { return plan_constraints(system, inverse_masses_of(system, {})); }

/// Plain SHAKE, which shares nothing with the solvers. Returns the sum of arm times impulse.
Tensor iterate(const System& system, const State& state, std::vector<Vec3d>& values, bool of_positions) {
    Tensor virial;
    for (int sweep = 0; sweep < 400; ++sweep) {
        for (const auto& [i, j, length] : system.constraints) {
            const Vec3d arm = state.box.nearest_image(state.positions[j] - state.positions[i]);
            const double error =
                of_positions ? (squared_length(state.box.nearest_image(values[j] - values[i])) - square(length)) / 2
                             : dot(arm, values[j] - values[i]);
            const Vec3d impulse = error / square(length) / (1 / system.masses[i] + 1 / system.masses[j]) * arm;
            values[i] += 1 / system.masses[i] * impulse;
            values[j] -= 1 / system.masses[j] * impulse;
            virial += outer(arm, -impulse);
        }
    }
    return virial;
}

TEST(Constraints, EveryKindMatchesPlainIteration) {
    const auto [system, state] = menagerie({.cells = {5, 5, 5}, .tilt = {1, 2, -1}});
    const ConstraintPlan plan = plan_of(system);
    ASSERT_EQ(plan.clusters.size(), std::variant_size_v<ClusterForm>);
    ASSERT_GT(plan.networks.size(), 2);
    for (const bool of_positions : {true, false}) {
        Random random(1);
        std::vector<Vec3d> values = of_positions ? state.positions : state.velocities;
        for (Vec3d& value : values) {
            value += random.in_cube(of_positions ? 0.012 : 1);
        }
        std::vector<Vec3d> expected = values;
        const Tensor virial = iterate(system, state, expected, of_positions);
        const ConstraintOutcome outcome =
            (of_positions ? constrain_positions : constrain_velocities)(plan, state.box, state.positions, values);
        EXPECT_FALSE(outcome.failed_atom);
        EXPECT_LT(relative_error(values, expected), 1e-10);
        EXPECT_NEAR(outcome.virial.xx, virial.xx, 1e-8);
        EXPECT_NEAR(outcome.virial.yz, virial.yz, 1e-8);
    }
}

TEST(Constraints, BondsOfAColourShareNoAtom) {
    const Sample sample = menagerie({{5, 5, 5}});
    const ConstraintNetworks networks = plan_of(sample.system).networks;
    for (std::size_t network = 0; network < networks.size(); ++network) {
        for (int colour = networks.colour_starts[network]; colour < networks.colour_starts[network + 1]; ++colour) {
            std::set<std::int32_t> seen;
            for (int bond = networks.bond_starts[colour]; bond < networks.bond_starts[colour + 1]; ++bond) {
                for (const std::int32_t place : {networks.bonds[bond].first, networks.bonds[bond].second}) {
                    EXPECT_TRUE(seen.insert(place).second);
                    EXPECT_GE(place, networks.atom_starts[network]);
                    EXPECT_LT(place, networks.atom_starts[network + 1]);
                }
            }
        }
    }
    EXPECT_EQ(plan_of(constrained_coil(50).system).networks.bond_starts.size(), 3);
}

TEST(Constraints, WaterSharesOneRowWhateverTheOrderAndRepeats) {
    Sample sample = water({{2, 2, 2}});
    std::vector<Constraint>& constraints = sample.system.constraints;
    constraints.push_back({constraints[4].second, constraints[4].first, constraints[4].length});
    std::ranges::reverse(constraints);
    const ConstraintPlan plan = plan_of(sample.system);
    ASSERT_EQ(plan.clusters.size(), 1);
    EXPECT_EQ(plan.clusters[0].form, (form_index<ClusterForm, Settle>));
    EXPECT_EQ(plan.clusters[0].size(), 8);
    EXPECT_EQ(plan.clusters[0].parameters.size(), parameter_count<Settle>);
}

TEST(Constraints, NonsenseIsRefused) {
    const auto refusal_of = [](const Constraint& extra, const char* reason) {
        Sample sample = water({{2, 2, 2}});
        sample.system.constraints.push_back(extra);
        EXPECT_THAT([&] { plan_of(sample.system); }, ThrowsMessage<Error>(HasSubstr(reason)));
    };
    refusal_of({0, 1, 0.2}, "atoms 1 and 2 is given twice");
    refusal_of({3, 3, 0.2}, "two different atoms");
    refusal_of({0, 3, 0}, "positive length");
}

TEST(Constraints, FrozenAtomsStayAndTheirPartnersYield) {
    for (const std::set<std::size_t>& frozen : {std::set<std::size_t>{0}, {1}, {1, 2}, {0, 2}, {0, 1, 2}}) {
        auto [system, state] = water({.cells = {1, 1, 1}, .spacing = 2});
        const State start = state;
        Random random(2);
        for (std::size_t atom = 0; atom < 3; ++atom) {
            if (frozen.contains(atom)) {
                system.groups[atom] |= 2;
            } else {
                state.positions[atom] += random.in_cube(0.01);
            }
        }
        constrain_start(system, {.frozen = {2, 2, 2}}, state);
        EXPECT_LT(constraint_error(system, state), 1e-11);
        for (const std::size_t atom : frozen) {
            EXPECT_EQ(state.positions[atom], start.positions[atom]);
            EXPECT_EQ(state.velocities[atom], Vec3d{});
        }
    }
}

TEST(Constraints, StartMendsRoughPositionsAndLeadsFromAConstrainedStep) {
    Sample sample = menagerie({{5, 5, 5}});
    jiggle(sample, 0.015, 1);
    draw_velocities(sample.system, room_temperature, 2, sample.state);
    constrain_start(sample.system, leapfrog(0), sample.state);
    EXPECT_LT(constraint_error(sample.system, sample.state), 1e-10);
    for (std::size_t atom = 0; atom < sample.system.atom_count(); ++atom) {
        sample.state.positions[atom] -= leapfrog(0).time_step * sample.state.velocities[atom];
    }
    EXPECT_LT(constraint_error(sample.system, sample.state), 1e-10);
}

TEST(Constraints, EveryKindReportsAnImpossibleMove) {
    const auto [system, state] = menagerie({{5, 5, 5}});
    const ConstraintPlan plan = plan_of(system);
    std::vector<std::int32_t> victims{plan.networks.atoms[0]};
    for (const FormInstances& clusters : plan.clusters) {
        victims.push_back(clusters.atoms[1]);
    }
    for (const std::int32_t victim : victims) {
        const auto constraint = std::ranges::find_if(
            system.constraints, [&](const Constraint& c) { return c.first == victim || c.second == victim; });
        const Vec3d bond =
            state.box.nearest_image(state.positions[constraint->second] - state.positions[constraint->first]);
        const Vec3d across = cross(bond, {1, 2, 3});
        for (const double distance : {0.6, std::nan("")}) {
            std::vector<Vec3d> moved = state.positions;
            moved[victim] += distance * rsqrt(squared_length(across)) * across;
            EXPECT_TRUE(constrain_positions(plan, state.box, state.positions, moved).failed_atom) << victim;
        }
    }
}

}  // namespace
}  // namespace brisk::test
