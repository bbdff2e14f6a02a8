#include "plan/long_range/splitting.h"

#include <numbers>
#include <numeric>

#include "model/tables.h"

namespace brisk::long_range {
namespace {

using std::numbers::pi;

constexpr int table_size = 1024;
/// Beyond this argument x, exp(-x^2) is left out.
constexpr double gaussian_reach = 5;

/// `function(x)` gives a value and its slope, for x from zero to `end`.
template <class Function>
std::vector<Cubic<double>> tabulate(int piece_count, double end, const Function& function) {
    const double step = end / piece_count;
    std::vector<ValueAndSlope<double>> points;
    for (int k = 0; k <= piece_count; ++k) {
        const ValueAndSlope<double> point = function(k * step);
        points.push_back({point.value, point.slope * step});
    }
    std::vector<Cubic<double>> pieces;
    append_hermite(pieces, points);
    return pieces;
}

/// `smooth_term` is a function of z = (beta r)^2, and `transform` one of b = k / (2 beta).
template <class SmoothTerm, class Transform>
Splitting gaussian_splitting(double beta, const SmoothTerm& smooth_term, const Transform& transform) {
    return {tabulate(table_size, square(gaussian_reach), smooth_term),
            table_size * square(beta / gaussian_reach),
            {tabulate(table_size, gaussian_reach, transform), table_size / (2 * beta * gaussian_reach)}};
}

/// Where a falling function comes down to `level`.
template <class Function>
double solve_falling(const Function& function, double level) {
    double low = 0;
    double high = 32;
    for (int halving = 0; halving < 60; ++halving) {
        const double middle = (low + high) / 2;
        (function(middle) > level ? low : high) = middle;
    }
    return low;
}

/// (1 - exp(-z) (1 + z + z^2/2)) / z^3, by a series whose terms do not cancel.
ValueAndSlope<double> smeared_dispersion(double z) {
    ValueAndSlope<double> sum{};
    double term = std::exp(-z) / 6;
    for (int n = 3; term > 1e-17 * sum.value; ++n) {
        sum.value += term;
        sum.slope -= 3 * term / (n + 1);
        term *= z / (n + 1);
    }
    return sum;
}

}  // namespace

Vector PolynomialField::smooth_term() const {
    Vector coefficients{-1 / cutoff};
    for (int power = 1; power <= std::ssize(g); ++power) {
        const double at_cutoff = g[power - 1] / (2 * power * cutoff);
        coefficients.push_back(at_cutoff / std::pow(cutoff, 2 * power));
        coefficients[0] -= at_cutoff;
    }
    return coefficients;
}

double coulomb_beta(double cutoff, double tolerance) {
    return solve_falling([](double x) { return std::erfc(x); }, tolerance) / cutoff;
}

double dispersion_beta(double cutoff, double tolerance) {
    return solve_falling([](double x) { return std::exp(-x * x) * polynomial(x * x, 1.0, 1.0, 0.5); }, tolerance) /
           cutoff;
}

Splitting gaussian_coulomb(double beta) {
    const auto smooth_term = [beta](double z) {
        const ValueAndSlope<double> smeared = smeared_potential(z);
        return ValueAndSlope<double>{-beta * smeared.value, -beta * smeared.slope};
    };
    Splitting splitting = gaussian_splitting(beta, smooth_term, [](double b) {
        const double value = 4 * pi * std::exp(-b * b);
        return ValueAndSlope<double>{value, -2 * b * value};
    });
    splitting.kernel.has_pole = true;
    splitting.near_integral = pi / square(beta);
    return splitting;
}

Splitting gaussian_dispersion(double beta, double sign) {
    const auto smooth_term = [scale = sign * square(cube(beta))](double z) {
        const ValueAndSlope<double> smeared = smeared_dispersion(z);
        return ValueAndSlope<double>{scale * smeared.value, scale * smeared.slope};
    };
    return gaussian_splitting(beta, smooth_term, [scale = -sign * cube(std::sqrt(pi) * beta) / 3](double b) {
        const double gaussian = std::exp(-b * b);
        const double rest = std::sqrt(pi) * b * std::erfc(b) - gaussian;
        return ValueAndSlope<double>{scale * (gaussian + 2 * b * b * rest), scale * 6 * b * rest};
    });
}

Splitting polynomial_coulomb(const PolynomialField& field, double longest_wave_vector) {
    const Vector potential = field.smooth_term();
    const auto smooth_term = [&](double r2) {
        return ValueAndSlope<double>{horner(potential, r2),
                                     horner(field.g, r2 / square(field.cutoff)) / (2 * cube(field.cutoff))};
    };

    // The far field is that of a ball of charge, which holds x^3 g(x^2) within x. These are its shells.
    const double last_phase = longest_wave_vector * field.cutoff;
    std::vector<QuadratureNode> shells = gauss_legendre(16 + static_cast<int>(last_phase / 3));
    Vector density;
    for (int power = 0; power <= field.degree(); ++power) {
        density.push_back((2 * power + 3) * field.g[power]);
    }
    double second_moment = 0;
    for (QuadratureNode& shell : shells) {
        shell.weight *= square(shell.position) * horner(density, square(shell.position));
        shell.position *= field.cutoff;
        second_moment += shell.weight * square(shell.position);
    }
    const auto transform = [&](double k) {
        ValueAndSlope<double> sum{};
        for (const QuadratureNode& shell : shells) {
            const double form_factor = sinc(k * shell.position);
            sum.value += 4 * pi * shell.weight * form_factor;
            sum.slope += k == 0 ? 0 : 4 * pi * shell.weight * (std::cos(k * shell.position) - form_factor) / k;
        }
        return sum;
    };

    // The table goes on past the longest wave vector, since a box may shrink.
    const double end = 1.2 * longest_wave_vector;
    const int piece_count = 1 + static_cast<int>(12 * last_phase);
    return {tabulate(table_size, square(field.cutoff), smooth_term),
            table_size / square(field.cutoff),
            {tabulate(piece_count, end, transform), piece_count / end, true},
            2 * pi / 3 * second_moment};
}

Vec3d wave_vector(const Box& box, const Vec3d& numbers) {
    const double x = numbers.x / box.lengths.x;
    const double y = (numbers.y - box.xy * x) / box.lengths.y;
    return 2 * pi * Vec3d{x, y, (numbers.z - box.xz * x - box.yz * y) / box.lengths.z};
}

double longest_wave_vector(const Box& box, const Vec3i& size) {
    double longest = 0;
    for (const double x : {-0.5, 0.5}) {
        for (const double y : {-0.5, 0.5}) {
            longest = max(longest, squared_length(wave_vector(box, {x * size.x, y * size.y, 0.5 * size.z})));
        }
    }
    return std::sqrt(longest);
}

int smooth_size(int least) {
    for (int size = least;; ++size) {
        int rest = size;
        for (const int factor : {2, 3, 5, 7}) {
            while (rest % factor == 0) {
                rest /= factor;
            }
        }
        if (rest == 1) {
            return size;
        }
    }
}

Mesh make_mesh(const Splitting& splitting, const Window& window, const Vec3i& size, std::vector<double> strengths) {
    const double net_strength = std::accumulate(strengths.begin(), strengths.end(), 0.0);
    return {.part = splitting.kernel.has_pole ? Mesh::Part::coulomb : Mesh::Part::dispersion,
            .size = size,
            .window = window.shape,
            .deconvolution = {window.deconvolution(size.x), window.deconvolution(size.y), window.deconvolution(size.z)},
            .kernel = splitting.kernel,
            .strengths = std::move(strengths),
            .self_energy = splitting.smooth_term.front().c0 / 2,
            .net_energy_times_volume = -square(net_strength) * splitting.near_integral / 2};
}

}  // namespace brisk::long_range
