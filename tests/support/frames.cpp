#include "support/frames.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace brisk::test {

namespace {

void append(std::vector<double>& numbers, double value) { numbers.push_back(value); }
void append(std::vector<double>& numbers, const Vec3d& v) { numbers.insert(numbers.end(), {v.x, v.y, v.z}); }
void append(std::vector<double>& numbers, const Tensor& t) {
    numbers.insert(numbers.end(), {t.xx, t.yy, t.zz, t.xy, t.xz, t.yz});
}

template <class T>
std::vector<double> numbers_of(const std::vector<T>& values) {
    std::vector<double> numbers;
    for (const T& value : values) {
        append(numbers, value);
    }
    return numbers;
}

double root_mean_square(const std::vector<double>& numbers) {
    double sum = 0;
    for (const double number : numbers) {
        sum += square(number);
    }
    return numbers.empty() ? 0 : std::sqrt(sum / static_cast<double>(numbers.size()));
}

std::vector<double> differences(std::vector<double> actual, const std::vector<double>& expected) {
    for (std::size_t index = 0; index < actual.size(); ++index) {
        actual[index] -= expected.at(index);
    }
    return actual;
}

/// The size of one atom's value. It is at least one, as the terms of a perfect crystal or of a thin gas cancel.
template <class T>
double typical(const std::vector<T>& values) {
    return std::max(root_mean_square(numbers_of(values)), 1.0);
}

template <class T>
void expect_close(const char* what, const std::vector<T>& actual, const std::vector<T>& expected, double tolerance) {
    ASSERT_EQ(actual.size(), expected.size()) << what;
    EXPECT_LE(root_mean_square(differences(numbers_of(actual), numbers_of(expected))), tolerance) << what;
}

}  // namespace

Frame evaluate(Simulation& simulation, const Sample& sample) {
    Recorder recorder(1, every_field);
    State state = sample.state;
    simulation.run(sample.system, state, {}, std::array<Observer*, 1>{&recorder});
    return recorder.frames.at(0);
}

Frame evaluate(const Sample& sample) {
    Simulation reference({.backend = BackendKind::reference});
    return evaluate(reference, sample);
}

double total_energy(const Totals& totals) { return totals.potential_energy() + totals.kinetic_energy(); }

double relative_error(const std::vector<Vec3d>& actual, const std::vector<Vec3d>& expected) {
    return root_mean_square(differences(numbers_of(actual), numbers_of(expected))) /
           root_mean_square(numbers_of(expected));
}

void expect_matches_reference(const System& system, const Frame& frame, Fields fields, Precision precision) {
    SCOPED_TRACE("step " + std::to_string(frame.state.step));
    State state = frame.state;
    state.velocities.resize(system.atom_count());
    const Frame expected = evaluate({system, state});
    const double tolerance = precision == Precision::mixed ? 2e-5 : 1e-10;
    const double energy_tolerance = tolerance * typical(expected.atom_energies);
    const double virial_tolerance = tolerance * typical(expected.atom_virials);

    if (fields.forces) {
        expect_close("forces", frame.forces, expected.forces, tolerance * typical(expected.forces));
    }
    if (fields.atom_energies) {
        expect_close("atom energies", frame.atom_energies, expected.atom_energies, energy_tolerance);
    }
    if (fields.atom_virials) {
        expect_close("atom virials", frame.atom_virials, expected.atom_virials, virial_tolerance);
    }
    if (fields.totals) {
        const auto atoms = static_cast<double>(system.atom_count());
        EXPECT_NEAR(frame.totals.van_der_waals, expected.totals.van_der_waals, atoms * energy_tolerance);
        EXPECT_NEAR(frame.totals.coulomb, expected.totals.coulomb, atoms * energy_tolerance);
        expect_close<Tensor>("virial", {frame.totals.virial}, {expected.totals.virial}, atoms * virial_tolerance);
        if (fields.velocities) {
            expect_close<Tensor>("kinetic tensor", {frame.totals.twice_kinetic}, {expected.totals.twice_kinetic},
                                 tolerance * expected.totals.kinetic_energy());
        }
    }
}

}  // namespace brisk::test
