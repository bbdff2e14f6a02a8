// Computes of the orientational order of the directions to each atom's neighbours.

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <tuple>
#include <utility>

#include "frontend/lammps/compute/structure/neighbors.h"
#include "frontend/lammps/compute/table.h"
#include "physics/number.h"

namespace brisk::lammps {
namespace {

using Complex = std::complex<double>;

constexpr int highest_degree = 40;

double log_factorial(int n) { return std::lgamma(n + 1.0); }

/// The Wigner 3j symbol of three equal degrees, by Racah's sum.
double wigner_symbol(int l, int m1, int m2) {
    const int m3 = -m1 - m2;
    double log_root = 3 * log_factorial(l) - log_factorial(3 * l + 1);
    for (const int m : {m1, m2, m3}) {
        log_root += log_factorial(l + m) + log_factorial(l - m);
    }
    double sum = 0;
    for (int k = std::max({0, -m1, m2}); k <= std::min({l, l - m1, l + m2}); ++k) {
        const double log_divisor = log_factorial(k) + log_factorial(l - k) + log_factorial(l - m1 - k) +
                                   log_factorial(l + m2 - k) + log_factorial(m1 + k) + log_factorial(k - m2);
        sum += ((k + m3) % 2 == 0 ? 1 : -1) * std::exp(log_root / 2 - log_divisor);
    }
    return sum;
}

/// The spherical harmonics up to a degree, for m from 0 up.
class Harmonics {
public:
    explicit Harmonics(int degree) : degree_(degree), steps_(size()) {
        for (int l = 1; l <= degree; ++l) {
            for (int m = 0; m < l; ++m) {
                const double rise = std::sqrt((4.0 * l * l - 1) / (l * l - m * m));
                steps_[place(l, m)] = {rise, l > m + 1 ? rise / steps_[place(l - 1, m)].first : 0};
            }
            steps_[place(l, l)].first = -std::sqrt(1 + 0.5 / l);
        }
    }

    static std::size_t place(int l, int m) { return l * (l + 1) / 2 + m; }
    std::size_t size() const { return place(degree_ + 1, 0); }

    void add(const Vec3d& direction, std::span<Complex> sums) const {
        double diagonal = 0.5 * std::numbers::inv_sqrtpi, real = 1, imaginary = 0;
        for (int m = 0; m <= degree_; ++m) {
            if (m > 0) {
                diagonal *= steps_[place(m, m)].first;
                std::tie(real, imaginary) = std::pair(real * direction.x - imaginary * direction.y,
                                                      imaginary * direction.x + real * direction.y);
            }
            double value = diagonal, before = 0;
            for (int l = m; l <= degree_; ++l) {
                if (l > m) {
                    const auto [rise, fall] = steps_[place(l, m)];
                    before = std::exchange(value, rise * direction.z * value - fall * before);
                }
                sums[place(l, m)] += Complex(value * real, value * imaginary);
            }
        }
    }

private:
    int degree_;
    std::vector<std::pair<double, double>> steps_;  ///< The factors of the recurrence in l.
};

/// Which neighbours count. An atom with too few gets zero.
struct Shell {
    std::size_t count;  ///< Zero for all within the cut-off.
    double cutoff = 0;  ///< Zero for that of the pair style.

    bool take(std::string_view keyword, Words& words) {
        if (keyword == "nnn") {
            count = words.accept("NULL") ? 0 : words.integer("the number of neighbours (or NULL)", 1, 100'000);
        } else if (keyword == "cutoff") {
            cutoff = words.positive("the cut-off");
        }
        return keyword == "nnn" || keyword == "cutoff";
    }

    template <class Measure>
    Compute::Compile measuring(std::size_t width, Measure measure) const {
        return with_neighbors(
            width, [width, measure, *this](const NeighborSearch& search, const Snapshot& now, Groups group) {
                Table table(now.atom_count(), width);
                const NeighborQuery query{cutoff > 0 ? cutoff : search.pair_cutoff(now), group};
                search.for_each(now, query, [&](std::size_t atom, std::span<Neighbor> neighbors, int) {
                    if (neighbors.size() >= std::max<std::size_t>(count, 1)) {
                        measure(count > 0 ? nearest_of(neighbors, count) : neighbors, table[atom]);
                    }
                });
                return table;
            });
    }
};

struct Steinhardt {
    std::vector<int> degrees{4, 6, 8, 10, 12};
    bool has_cubic = false, has_normalized_cubic = false;
    std::optional<int> spelled_out;
    std::vector<std::vector<double>> symbols;  ///< For each degree, over m1 and m2.

    std::size_t width() const {
        return degrees.size() * (1 + (has_cubic ? 1 : 0) + (has_normalized_cubic ? 1 : 0)) +
               (spelled_out ? 4 * *spelled_out + 2 : 0);
    }

    template <class Visit>
    static void for_each_triple(int l, const Visit& visit) {
        for (int m1 = -l; m1 <= l; ++m1) {
            for (int m2 = std::max(-l, -l - m1); m2 <= std::min(l, l - m1); ++m2) {
                visit(m1, m2);
            }
        }
    }

    void measure(std::span<const Complex> means, std::span<double> row) const {
        const auto q = [&](int l, int m) {
            const Complex value = means[Harmonics::place(l, std::abs(m))];
            return m >= 0 ? value : m % 2 == 0 ? std::conj(value) : -std::conj(value);
        };
        const auto inverse_norm = [&](int l, double order) {
            return order > 1e-6 ? std::sqrt(4 * std::numbers::pi / (2 * l + 1)) / order : 0;
        };
        const std::size_t count = degrees.size();
        for (std::size_t index = 0; index < count; ++index) {
            const int l = degrees[index];
            double squares = 0, cubic = 0;
            for (int m = -l; m <= l; ++m) {
                squares += std::norm(q(l, m));
            }
            row[index] = std::sqrt(4 * std::numbers::pi / (2 * l + 1) * squares);
            if (!symbols.empty()) {
                auto symbol = symbols[index].begin();
                for_each_triple(
                    l, [&](int m1, int m2) { cubic += *symbol++ * (q(l, m1) * q(l, m2) * q(l, -m1 - m2)).real(); });
            }
            if (has_cubic) {
                row[count + index] = cubic / std::sqrt(2 * l + 1);  // As LAMMPS gives it, unlike its manual.
            }
            if (has_normalized_cubic) {
                row[(has_cubic ? 2 : 1) * count + index] = cubic * cube(inverse_norm(l, row[index]));
            }
            for (int m = -l; l == spelled_out && m <= l; ++m) {
                const Complex value = q(l, m) * inverse_norm(l, row[index]);
                std::ranges::copy(std::array{value.real(), value.imag()}, row.end() - std::ptrdiff_t{2} * (l - m + 1));
            }
        }
    }
};

int take_degree(Words& words) { return static_cast<int>(words.integer("the degree", 0, highest_degree)); }

}  // namespace

void compute_orientorder_atom(Job& /*job*/, Words& words, Compute& compute) {
    Shell shell{12};
    Steinhardt order;
    while (!words.done()) {
        const std::string_view keyword =
            words.choice("keyword", {"nnn", "cutoff", "degrees", "wl", "wl/hat", "components", "chunksize"});
        if (keyword == "degrees") {
            order.degrees.resize(words.integer("the number of degrees", 1, highest_degree));
            std::ranges::generate(order.degrees, [&] { return take_degree(words); });
        } else if (keyword == "components") {
            order.spelled_out = take_degree(words);
        } else if (keyword == "chunksize") {
            words.integer("the size", 1);
        } else if (!shell.take(keyword, words)) {
            (keyword == "wl" ? order.has_cubic : order.has_normalized_cubic) = words.yes_no(keyword);
        }
    }
    if (order.spelled_out && std::ranges::count(order.degrees, order.spelled_out) == 0) {
        words.fail_line("the degree of the components must be one of the degrees");
    }
    for (const int l : order.has_cubic || order.has_normalized_cubic ? order.degrees : std::vector<int>{}) {
        std::vector<double>& symbols = order.symbols.emplace_back();
        Steinhardt::for_each_triple(l, [&](int m1, int m2) { symbols.push_back(wigner_symbol(l, m1, m2)); });
    }
    const Harmonics harmonics(std::ranges::max(order.degrees));
    compute.compile = shell.measuring(order.width(), [=](std::span<Neighbor> neighbors, std::span<double> row) {
        std::vector<Complex> means(harmonics.size());
        for (const Neighbor& other : neighbors) {
            harmonics.add(1 / std::sqrt(other.squared_distance) * other.offset, means);
        }
        for (Complex& mean : means) {
            mean /= static_cast<double>(neighbors.size());
        }
        order.measure(means, row);
    });
}

void compute_hexorder_atom(Job& /*job*/, Words& words, Compute& compute) {
    Shell shell{6};
    int degree = 6;
    while (!words.done()) {
        if (!shell.take(words.choice("keyword", {"nnn", "cutoff", "degree"}), words)) {
            degree = take_degree(words);
        }
    }
    compute.compile = shell.measuring(2, [degree](std::span<Neighbor> neighbors, std::span<double> row) {
        for (const Neighbor& other : neighbors) {
            const double angle = degree * std::atan2(-other.offset.y, -other.offset.x);
            row[0] += std::cos(angle) / static_cast<double>(neighbors.size());
            row[1] += std::sin(angle) / static_cast<double>(neighbors.size());
        }
    });
}

}  // namespace brisk::lammps
