#include "plan/long_range/window.h"

#include <complex>
#include <numbers>

#include "plan/long_range/numerics.h"

namespace brisk::long_range {
namespace {

using Complex = std::complex<double>;

/// A function as one polynomial for each cell of its support, in t from -1/2 to 1/2.
using Pieces = Columns;

const std::vector<QuadratureNode>& cell_rule() {
    static const std::vector<QuadratureNode> rule = gauss_legendre(widest_support + 2);
    return rule;
}

/// The mean of a function over the last unit of length, which is one cell wider and one degree higher.
Pieces smooth_over_one_cell(const Pieces& pieces) {
    Pieces smoothed(pieces.size() + 1, Vector(pieces.front().size() + 1));
    for (std::size_t cell = 0; cell < pieces.size(); ++cell) {
        Vector integral{0};
        for (const double coefficient : pieces[cell]) {
            integral.push_back(coefficient / static_cast<double>(integral.size()));
        }
        integral[0] = -horner(integral, -0.5);
        add_multiple(smoothed[cell], 1, integral);
        add_multiple(smoothed[cell + 1], -1, integral);
        smoothed[cell + 1][0] += horner(integral, 0.5);
    }
    return smoothed;
}

/// Scales the weights so that they add up to one. An atom that moves up enters the first cell of its last point.
MeshWindow to_mesh_window(const Pieces& pieces) {
    MeshWindow window{static_cast<int>(pieces.size()), static_cast<int>(pieces.front().size()) - 1};
    double sum = 0;
    for (const Vector& piece : pieces) {
        sum += piece[0];
    }
    for (auto piece = pieces.rbegin(); piece != pieces.rend(); ++piece) {
        for (const double coefficient : *piece) {
            window.coefficients.push_back(coefficient / sum);
        }
    }
    return window;
}

/// The Legendre series of the lowest prolate function, from the operator that commutes with band-limiting.
Vector prolate_series(double bandwidth) {
    constexpr int term_count = 14;
    const double c2 = square(bandwidth);
    Columns matrix(term_count, Vector(term_count));
    for (int k = 0; k < term_count; ++k) {
        const double n = 2 * k;
        matrix[k][k] = n * (n + 1) + c2 * (2 * n * (n + 1) - 1) / ((2 * n - 1) * (2 * n + 3));
        if (k + 1 < term_count) {
            matrix[k][k + 1] = matrix[k + 1][k] =
                c2 * (n + 1) * (n + 2) / ((2 * n + 3) * std::sqrt((2 * n + 1) * (2 * n + 5)));
        }
    }
    const Vector lowest = eigenpairs(matrix).front().vector;
    Vector series(2 * lowest.size() - 1);
    for (std::size_t n = 0; n < series.size(); n += 2) {
        series[n] = lowest[n / 2] * std::sqrt(static_cast<double>(n) + 0.5);
    }
    return series;
}

/// The polynomial in t with `term_count` terms that comes closest to a function over one cell.
template <class Function>
Vector fit_cell(int term_count, const Function& function) {
    Columns powers(term_count);
    Vector values;
    for (const QuadratureNode& node : cell_rule()) {
        const double t = node.position - 0.5;
        double power = std::sqrt(node.weight);
        values.push_back(power * function(t));
        for (Vector& column : powers) {
            column.push_back(power);
            power *= t;
        }
    }
    return least_squares(powers, values);
}

struct Interpolated {
    Complex value, slope;
};

/// What an atom at t gathers of the wave exp(i phase u), over the wave's true value there.
Interpolated interpolate_wave(const MeshWindow& window, double phase, double t) {
    const WindowWeights weights = window_weights(window, t);
    const Complex turn = std::polar(1.0, phase);
    Complex wave = std::polar(1.0, -phase * t);
    Interpolated sum;
    for (int point = 0; point < window.support; ++point) {
        sum.value += weights[point].value * wave;
        sum.slope += weights[point].slope * wave;
        wave *= turn;
    }
    return sum;
}

}  // namespace

WindowWeights window_weights(const MeshWindow& window, double t) {
    WindowWeights weights{};
    const double* coefficients = window.coefficients.data();
    for (int point = 0; point < window.support; ++point, coefficients += window.degree + 1) {
        ValueAndSlope<double> sum{};
        for (int power = window.degree; power >= 0; --power) {
            sum = {sum.value * t + coefficients[power], sum.slope * t + sum.value};
        }
        weights[point] = sum;
    }
    return weights;
}

Window b_spline_window(int order) {
    Pieces pieces{{1}};
    while (std::ssize(pieces) < order) {
        pieces = smooth_over_one_cell(pieces);
    }
    return {to_mesh_window(pieces), true};
}

Window prolate_window(int support, double bandwidth) {
    const Vector series = prolate_series(bandwidth);
    const int cell_count = support - 1;
    Pieces pieces;
    for (int cell = 0; cell < cell_count; ++cell) {
        pieces.push_back(fit_cell(cell_count, [&](double t) {
            const double x = 2 * (cell + 0.5 + t) / cell_count - 1;
            return inner_product(series, legendre_polynomials(static_cast<int>(series.size()) - 1, x));
        }));
    }
    return {to_mesh_window(smooth_over_one_cell(pieces)), false};
}

WindowResponse window_response(const MeshWindow& window, double phase) {
    // The wave itself is the mean over a cell, and its aliases are what varies.
    std::vector<Interpolated> samples;
    Interpolated mean;
    for (const QuadratureNode& node : cell_rule()) {
        const Interpolated& sample = samples.emplace_back(interpolate_wave(window, phase, node.position - 0.5));
        mean.value += node.weight * sample.value;
        mean.slope += node.weight * sample.slope;
    }
    WindowResponse response{std::norm(mean.value), 0, 0};
    for (std::size_t k = 0; k < samples.size(); ++k) {
        const double weight = cell_rule()[k].weight / response.squared_transform;
        response.aliased_weight += weight * std::norm(samples[k].value - mean.value);
        response.aliased_slope += weight * std::norm(samples[k].slope - mean.slope);
    }
    return response;
}

std::vector<double> Window::deconvolution(int size) const {
    // The wave at half the size stays zero. It is its own alias, so it has no direction in a tilted box.
    std::vector<double> factors(size);
    for (int number = 0; 2 * number < size; ++number) {
        const double phase = 2 * std::numbers::pi * number / size;
        if (has_euler_factors) {
            factors[number] = 1 / std::norm(interpolate_wave(shape, phase, -0.5).value);
        } else {
            // Waves with strong aliases are damped.
            const WindowResponse response = window_response(shape, phase);
            factors[number] = 1 / (response.squared_transform * square(1 + response.aliased_weight));
        }
        factors[(size - number) % size] = factors[number];
    }
    return factors;
}

}  // namespace brisk::long_range
