#include "support/molecular_frames.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace brisk::test {

namespace {

// Typical sizes for one atom, in the units of molecules.h.
constexpr double typical_energy = 5;
constexpr double typical_virial = 50;
constexpr double typical_move = 0.03;
constexpr double typical_speed = 1;
constexpr double typical_force = 500;

/// No atom may be off by over ten times the tolerance, which holds for the root mean square.
void expect_close(const char* what, const std::vector<Vec3d>& actual, const std::vector<Vec3d>& expected,
                  double tolerance) {
    ASSERT_EQ(actual.size(), expected.size()) << what;
    if (actual.empty()) {
        return;
    }
    const auto error = [&](std::size_t atom) { return squared_length(actual[atom] - expected[atom]); };
    double sum = 0;
    std::size_t worst = 0;
    for (std::size_t atom = 0; atom < actual.size(); ++atom) {
        sum += error(atom);
        worst = error(atom) > error(worst) ? atom : worst;
    }
    EXPECT_LE(max(sqrt(sum / static_cast<double>(actual.size())), sqrt(error(worst)) / 10), tolerance)
        << what << ": atom index " << worst << " is off by " << sqrt(error(worst));
}

void expect_close(const char* what, const Tensor& actual, const Tensor& expected, double tolerance) {
    for (const auto part : {&Tensor::xx, &Tensor::yy, &Tensor::zz, &Tensor::xy, &Tensor::xz, &Tensor::yz}) {
        EXPECT_NEAR(actual.*part, expected.*part, tolerance) << what;
    }
}

void expect_close(const char* what, const std::vector<double>& actual, const std::vector<double>& expected,
                  double tolerance, double typical) {
    ASSERT_EQ(actual.size(), expected.size()) << what;
    for (std::size_t index = 0; index < actual.size(); ++index) {
        EXPECT_NEAR(actual[index], expected[index], tolerance * (abs(expected[index]) + typical))
            << what << " " << index;
    }
}

std::vector<double> numbers_of(const std::vector<SplitEnergy>& energies) {
    std::vector<double> numbers;
    for (const SplitEnergy& energy : energies) {
        numbers.insert(numbers.end(), {energy.other, energy.coulomb});
    }
    return numbers;
}

std::vector<Vec3d> unwrapped_positions(const State& state) {
    std::vector<Vec3d> positions;
    for (std::size_t atom = 0; atom < state.positions.size(); ++atom) {
        positions.push_back(state.box.unwrapped(state.positions[atom], state.images.at(atom)));
    }
    return positions;
}

void expect_same_totals(const System& system, const Totals& actual, const Totals& expected, double tolerance) {
    const auto atoms = static_cast<double>(system.atom_count());
    const double energy = atoms * typical_energy;
    expect_close("van der Waals", {actual.van_der_waals}, {expected.van_der_waals}, tolerance, energy);
    expect_close("Coulomb", {actual.coulomb}, {expected.coulomb}, tolerance, energy);
    expect_close("mesh", actual.meshes, expected.meshes, tolerance, energy);
    expect_close("group pair part", numbers_of(actual.group_pairs), numbers_of(expected.group_pairs), tolerance,
                 energy);
    expect_close("bath", actual.twice_kinetic_by_bath, expected.twice_kinetic_by_bath, tolerance, energy);
    expect_close("coupling energy", {actual.coupling_energy}, {expected.coupling_energy}, tolerance, energy);
    expect_close("kinetic tensor", actual.twice_kinetic, expected.twice_kinetic, tolerance * energy);
    expect_close("virial", actual.virial, expected.virial, tolerance * atoms * typical_virial);
    ASSERT_EQ(actual.listed.size(), expected.listed.size());
    for (std::size_t index = 0; index < actual.listed.size(); ++index) {
        const ListedTerms& terms = system.listed_terms[index];
        SCOPED_TRACE("listed form " + std::to_string(terms.form));
        expect_close("part", numbers_of({actual.listed[index]}), numbers_of({expected.listed[index]}), tolerance,
                     static_cast<double>(terms.size()) * typical_energy);
    }
}

}  // namespace

std::vector<Frame> record(Simulation& simulation, const Sample& sample, const Protocol& protocol, std::int64_t interval,
                          Fields fields) {
    Recorder recorder(interval, fields);
    State state = sample.state;
    simulation.run(sample.system, state, protocol, std::array<Observer*, 1>{&recorder});
    return std::move(recorder.frames);
}

double conserved_energy(const Totals& totals) { return total_energy(totals) + totals.coupling_energy; }

void expect_same_frame(const System& system, const Frame& actual, const Frame& expected, Fields fields,
                       double tolerance) {
    SCOPED_TRACE("step " + std::to_string(expected.state.step));
    ASSERT_EQ(actual.state.step, expected.state.step);
    const auto edges = [](const Box& box) {
        return std::vector{box.span({1, 0, 0}), box.span({0, 1, 0}), box.span({0, 0, 1})};
    };
    expect_close("box edges", edges(actual.state.box), edges(expected.state.box), tolerance * typical_move);
    // Some of them are virials. An error in the others soon shows in the velocities or the box.
    expect_close("coupling variable", actual.state.coupling, expected.state.coupling, tolerance,
                 static_cast<double>(system.atom_count()) * typical_virial);
    if (fields.positions) {
        expect_close("positions", unwrapped_positions(actual.state), unwrapped_positions(expected.state),
                     tolerance * typical_move);
    }
    if (fields.velocities) {
        expect_close("velocities", actual.state.velocities, expected.state.velocities, tolerance * typical_speed);
    }
    if (fields.forces) {
        expect_close("forces", actual.forces, expected.forces, tolerance * typical_force);
    }
    if (fields.totals) {
        expect_same_totals(system, actual.totals, expected.totals, tolerance);
    }
}

double constraint_error(const System& system, const State& state) {
    double largest = 0;
    for (const Constraint& constraint : system.constraints) {
        const Vec3d bond =
            state.box.shortest_image(state.positions[constraint.second] - state.positions[constraint.first]);
        largest = max(largest, abs(sqrt(squared_length(bond)) / constraint.length - 1));
    }
    return largest;
}

}  // namespace brisk::test
