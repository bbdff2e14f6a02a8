#include "plan/long_range/error_model.h"

#include <algorithm>
#include <numbers>

// A far field is that of a smeared charge, whose transform is its form factor. Each wave adds to the squared force
// error its squared form factor, times the structure factor of the charges, times the share of it that the mesh gets
// wrong.

namespace brisk::long_range {
namespace {

using std::numbers::pi;

constexpr int response_count = 32;
constexpr int wave_count = 128;
constexpr double phase_step = 0.5;  ///< Of k times the cut-off.

double phase_at(int wave) { return (wave + 0.5) * phase_step; }

/// The structure factor of a gas of the system's molecules, as far as special pairs tell of them, at multiples of
/// `step`.
Vector molecular_structure_factors(const System& system, const State& state, double cutoff, double step) {
    constexpr std::size_t most_samples = 4000;
    constexpr int bin_count = 256;
    const std::size_t atom_count = system.atom_count();
    Vector products(bin_count + 1);  // Of charges, by distance.
    double squares = 0;
    for (std::size_t sample = 0; sample < std::min(atom_count, most_samples); ++sample) {
        // Steps of the golden ratio do not fall in with the order of atoms in a molecule.
        const double place = std::fmod(static_cast<double>(sample) * std::numbers::phi, 1.0);
        const auto i =
            atom_count > most_samples ? static_cast<std::size_t>(place * static_cast<double>(atom_count)) : sample;
        squares += square(system.charges[i]);
        for (const SpecialPartner& partner : system.special_pairs.of(i)) {
            const Vec3d arm = state.box.shortest_image(state.positions[partner.atom] - state.positions[i]);
            if (const double distance = std::sqrt(squared_length(arm)); distance < cutoff) {
                products[std::lround(distance / cutoff * bin_count)] +=
                    system.charges[i] * system.charges[partner.atom];
            }
        }
    }
    Vector factors(wave_count, 1);
    for (int wave = 0; wave < wave_count && squares > 0; ++wave) {
        for (int bin = 0; bin <= bin_count; ++bin) {
            factors[wave] += products[bin] / squares * sinc(wave * step * bin * cutoff / bin_count);
        }
        factors[wave] = std::max(factors[wave], 0.01);
    }
    return factors;
}

WindowResponse response_at(const SampledWindow& window, double phase) {
    const double position = phase / pi * response_count;
    const int index = std::min(static_cast<int>(position), response_count - 1);
    const WindowResponse& low = window.responses[index];
    const WindowResponse& high = window.responses[index + 1];
    return {0, std::lerp(low.aliased_weight, high.aliased_weight, position - index),
            std::lerp(low.aliased_slope, high.aliased_slope, position - index)};
}

}  // namespace

SampledWindow::SampledWindow(Window window) : Window(std::move(window)) {
    for (int index = 0; index <= response_count; ++index) {
        responses.push_back(window_response(shape, pi * index / response_count));
    }
}

Vec3d mesh_spacings(const Box& box, const Vec3i& size) {
    Vec3d spacings;
    for (int axis = 0; axis < 3; ++axis) {
        Vec3d step;
        step[axis] = 1.0 / size[axis];
        spacings[axis] = std::sqrt(squared_length(box.span(step)));
    }
    return spacings;
}

ErrorModel::ErrorModel(const System& system, const State& state, double cutoff)
    : wave_step_(1 / cutoff),
      structure_factors_(molecular_structure_factors(system, state, cutoff, wave_step_)),
      form_factors_(highest_degree + 1, Vector(wave_count)) {
    for (const QuadratureNode& shell : gauss_legendre(48)) {
        for (int wave = 0; wave < wave_count; ++wave) {
            double term = shell.weight * sinc(phase_at(wave) * shell.position);
            for (int power = 0; power <= highest_degree; ++power) {
                term *= square(shell.position);
                form_factors_[power][wave] += (2 * power + 3) * term;
            }
        }
    }
}

double ErrorModel::structure_factor(double k) const {
    const double position = std::min(k / wave_step_, wave_count - 1.0);
    const int index = std::min(static_cast<int>(position), wave_count - 2);
    return structure_factors_[index] + (position - index) * (structure_factors_[index + 1] - structure_factors_[index]);
}

Vector ErrorModel::wave_weights(const SampledWindow& window, double cutoff, const Vec3d& spacings) const {
    constexpr int direction_count = 12;
    Vector weights(wave_count);
    for (int wave = 0; wave < wave_count; ++wave) {
        const double k = phase_at(wave) / cutoff;
        const double all_wrong = structure_factor(k);
        double wrong = 0;
        for (int axis = 0; axis < 3 && wrong < all_wrong; ++axis) {
            const double h = spacings[axis];
            // Over all directions, the part of k along an edge is spread evenly. Beyond pi / h the mesh lacks the wave.
            const double present = std::min(1.0, pi / (k * h));
            wrong += (1 - present) * all_wrong;
            for (int direction = 0; direction < direction_count; ++direction) {
                const double along = k * present * (direction + 0.5) / direction_count;
                const double squared_across = square(k) - square(along);
                const WindowResponse response = response_at(window, along * h);
                const double alias = std::sqrt(squared_across + square(2 * pi / h - along));
                const double in_spreading = response.aliased_weight * structure_factor(alias);
                const double in_gathering =
                    all_wrong * (response.aliased_slope / square(h) + response.aliased_weight * squared_across) /
                    square(k);
                wrong += std::min(in_spreading + in_gathering, all_wrong) * present / direction_count;
            }
        }
        weights[wave] = std::min(wrong, all_wrong) * phase_step / cutoff;
    }
    return weights;
}

double ErrorModel::error(const Scheme& scheme, const Vec3d& spacings) const {
    const double cutoff = scheme.field.cutoff;
    Vector form_factor(wave_count);
    double squared_error = 0;
    if (scheme.beta > 0) {
        for (int wave = 0; wave < wave_count; ++wave) {
            form_factor[wave] = std::exp(-square(phase_at(wave) / (2 * scheme.beta * cutoff)));
        }
        // Kolafa and Perram's estimate of what is cut off in real space.
        squared_error = std::exp(-2 * square(scheme.beta * cutoff)) / (2 * cutoff) *
                        structure_factor(2 * square(scheme.beta) * cutoff);
    }
    for (std::size_t power = 0; power < scheme.field.g.size(); ++power) {
        add_multiple(form_factor, scheme.field.g[power], form_factors_[power]);
    }
    const Vector weights = wave_weights(*scheme.window, cutoff, spacings);
    for (int wave = 0; wave < wave_count; ++wave) {
        squared_error += weights[wave] * square(form_factor[wave]);
    }
    return std::sqrt(squared_error);
}

Scheme ErrorModel::best_scheme(double cutoff, int degree, int support, const Vec3d& spacings) {
    // The window's band ends where the aliases of the waves that matter begin. The rule is fitted to this model.
    const double widest = std::max({spacings.x, spacings.y, spacings.z});
    const double highest_phase = std::min(1.4 * support * widest / cutoff, pi);
    const double bandwidth = std::round((support - 1) * (2 * pi - highest_phase)) / 2;
    auto known = windows_.find({support, bandwidth});
    if (known == windows_.end()) {
        known = windows_.emplace(std::pair{support, bandwidth}, prolate_window(support, bandwidth)).first;
    }
    const SampledWindow& window = known->second;

    // g is 1 plus any multiples of x^(2 n) - 1.
    const Vector weights = wave_weights(window, cutoff, spacings);
    Columns columns(degree, Vector(wave_count));
    Vector target(wave_count);
    for (int wave = 0; wave < wave_count; ++wave) {
        const double scale = std::sqrt(weights[wave]);
        target[wave] = -scale * form_factors_[0][wave];
        for (int power = 1; power <= degree; ++power) {
            columns[power - 1][wave] = scale * form_factors_[power][wave] + target[wave];
        }
    }
    Vector g{1};
    for (const double coefficient : least_squares(std::move(columns), std::move(target))) {
        g.push_back(coefficient);
        g[0] -= coefficient;
    }
    return {&window, {cutoff, std::move(g)}};
}

}  // namespace brisk::long_range
