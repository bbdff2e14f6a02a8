#include <gtest/gtest.h>

#include <functional>

#include "base/error.h"
#include "plan/coupling_step.h"

namespace brisk {
namespace {

constexpr double time_step = 0.002;
constexpr double degrees = 3000;
constexpr double compressibility = 1e-3;

CouplingPlan plan_for(const Thermostat& thermostat, const Barostat& barostat = {}) {
    return {System{}, {.protocol = {.time_step = time_step, .thermostat = thermostat, .barostat = barostat}}};
}

Thermostat thermostat_of(Thermostat::Kind kind, double time_constant, double thermal_energy = 2) {
    return {.kind = kind, .interval = 5, .baths = {{degrees, time_constant, {{0, thermal_energy}}}}};
}

/// The kinetic energy's excess over the target, as a share, when nothing else acts on it.
double excess_heat_after(const CouplingPlan& plan, double duration, double excess) {
    std::vector<double> variables = plan.variables_of({});
    CouplingSums<double> sums = plan.empty_sums();
    double& twice_kinetic = sums.twice_kinetic_by_bath[0].xx = 2 * degrees * (1 + excess);
    for (std::int64_t step = 0; step < std::lround(duration / time_step); ++step) {
        twice_kinetic *= square(plan.act(step, {}, sums, variables).factors[0]);
    }
    EXPECT_NEAR(twice_kinetic / 2 + plan.energy({.coupling = variables}), degrees * (1 + excess), 1e-8);
    return twice_kinetic / (2 * degrees) - 1;
}

TEST(Coupling, TimeConstantsAreTimesOfDecayOrPeriods) {
    EXPECT_NEAR(excess_heat_after(plan_for(thermostat_of(Thermostat::Kind::berendsen, 2)), 2, 0.1), 0.1 / exp(1), 2e-4);
    EXPECT_NEAR(excess_heat_after(plan_for(thermostat_of(Thermostat::Kind::stochastic_rescaling, 2)), 2, 20),
                20 / exp(1), 0.3);
    // Kinetic energy alone has half the heat capacity of a harmonic solid, for which the time constant is the period.
    const CouplingPlan chain = plan_for(thermostat_of(Thermostat::Kind::nose_hoover, sqrt(2)));
    EXPECT_NEAR(excess_heat_after(chain, 0.5, 1e-3), -1e-3, 1e-5);
    EXPECT_NEAR(excess_heat_after(chain, 1, 1e-3), 1e-3, 1e-5);
    EXPECT_NEAR(plan_for(thermostat_of(Thermostat::Kind::langevin, 2)).damping(0), 1 - exp(-1e-3), 1e-15);
}

TEST(Coupling, BathsAtRestOrAtZeroStayFinite) {
    for (const auto kind :
         {Thermostat::Kind::berendsen, Thermostat::Kind::stochastic_rescaling, Thermostat::Kind::nose_hoover}) {
        EXPECT_EQ(excess_heat_after(plan_for(thermostat_of(kind, 1)), 0.1, -1), -1);
        EXPECT_LE(excess_heat_after(plan_for(thermostat_of(kind, 1, 0)), 0.1, 0), 0);
    }
}

TEST(Coupling, TargetsFollowTheirSchedule) {
    Bath bath{.targets = {{1, 10}, {3, 20}, {3, 5}, {4, 7}}};
    for (const auto& [time, target] : {std::pair{0.0, 10.0}, {2.0, 15.0}, {3.0, 5.0}, {3.5, 6.0}, {6.0, 7.0}}) {
        EXPECT_DOUBLE_EQ(bath_target(bath, time), target) << time;
    }
    bath.repeats = true;
    EXPECT_DOUBLE_EQ(bath_target(bath, 10.0), 15);
}

Barostat barostat_of(Barostat::Kind kind, Barostat::Shape shape) {
    return {kind, shape, 2, 2.0, {}, compressibility * Tensor{1, 1, 1}};
}

Box box_after(const Barostat& barostat, double duration, const std::function<Tensor(const Box&)>& pressure) {
    const CouplingPlan plan = plan_for({}, barostat);
    State state{.box = {.lengths = {3, 3, 3}}};
    state.coupling = plan.variables_of(state);
    CouplingSums<double> sums = plan.empty_sums();
    for (std::int64_t step = 0; step < std::lround(duration / time_step); ++step) {
        sums.virial = state.box.volume() * pressure(state.box);
        state.box = rescaled_box(state.box, plan.act(step, state.box, sums, state.coupling).position_strain);
    }
    return state.box;
}

TEST(Coupling, BarostatsRelaxOrOscillateInTheirTimeConstant) {
    constexpr double rest_volume = 27.027;
    const auto liquid = [](const Box& box) {
        return log(rest_volume / box.volume()) / compressibility * Tensor{1, 1, 1};
    };
    for (const auto shape :
         {Barostat::Shape::isotropic, Barostat::Shape::semi_isotropic, Barostat::Shape::anisotropic}) {
        const auto offset_after = [&](Barostat::Kind kind, double duration) {
            return (box_after(barostat_of(kind, shape), duration, liquid).volume() - rest_volume) / (27 - rest_volume);
        };
        EXPECT_NEAR(offset_after(Barostat::Kind::berendsen, 2), exp(-1), 1e-3);
        EXPECT_NEAR(offset_after(Barostat::Kind::stochastic_rescaling, 2), exp(-1), 1e-3);
        EXPECT_NEAR(offset_after(Barostat::Kind::parrinello_rahman, 1), -1, 1e-2);
        EXPECT_NEAR(offset_after(Barostat::Kind::parrinello_rahman, 2), 1, 1e-2);
    }
}

TEST(Coupling, ShapesAnswerTheirOwnPartOfThePressure) {
    const auto solid = [](const Box& box) {
        const Vec3d& edge = box.lengths;
        return 3e4 * Tensor{log(3.1 / edge.x), log(2.9 / edge.y), log(3.2 / edge.z), 0.01 - box.xy / edge.y};
    };
    Barostat barostat = barostat_of(Barostat::Kind::stochastic_rescaling, Barostat::Shape::anisotropic);
    barostat.compressibility.xy = compressibility;
    const Box relaxed = box_after(barostat, 5, solid);
    EXPECT_LT(squared_length(relaxed.lengths - Vec3d{3.1, 2.9, 3.2}), 1e-14);
    EXPECT_NEAR(relaxed.xy, 0.029, 1e-7);

    barostat.shape = Barostat::Shape::semi_isotropic;
    barostat.compressibility.zz = 0;
    const Box flat = box_after(barostat, 5, solid);
    EXPECT_LT(squared_length(flat.lengths - Vec3d{sqrt(3.1 * 2.9), sqrt(3.1 * 2.9), 3}), 1e-14);
    EXPECT_EQ(flat.xy, 0);

    for (const auto kind : {Barostat::Kind::berendsen, Barostat::Kind::stochastic_rescaling}) {
        barostat = barostat_of(kind, Barostat::Shape::surface_tension);
        barostat.pressure = {200, 200, 50};
        const Box film = box_after(barostat, 5, solid);
        const Tensor pressure = solid(film);
        EXPECT_NEAR(pressure.zz, 50, 1e-3);
        EXPECT_NEAR(film.lengths.z * (pressure.zz - (pressure.xx + pressure.yy) / 2), 200, 1e-3);
    }
}

TEST(Coupling, InverseStrainUndoesAStrain) {
    const Triangular<double> strain{0.1, -0.2, 0.3, 0.4, -0.5, 0.6};
    const Vec3d point{1, 2, 3};
    const Vec3d moved = point + strain * point;
    EXPECT_LT(squared_length(moved + inverse_strain(strain) * moved - point), 1e-28);

    const Box box{{}, {3, 4, 5}, 1, -1, 2};
    EXPECT_LT(squared_length(rescaled_box(box, strain).to_fractional(moved) - box.to_fractional(point)), 1e-28);
}

TEST(Coupling, VariablesOfOtherCouplingsAreRefused) {
    EXPECT_THROW(plan_for(thermostat_of(Thermostat::Kind::nose_hoover, 1)).variables_of({.coupling = {1, 2, 3}}),
                 Error);
}

}  // namespace
}  // namespace brisk
