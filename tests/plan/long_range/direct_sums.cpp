#include "plan/long_range/direct_sums.h"

#include <algorithm>
#include <complex>
#include <numbers>
#include <numeric>
#include <set>

namespace brisk::test {
namespace {

using std::numbers::inv_sqrtpi;
using std::numbers::pi;

/// Sums end where the argument x of exp(-x^2) reaches this.
constexpr double reach = 4.6;

double length_of(const Vec3d& v) { return std::sqrt(squared_length(v)); }

template <class Visit>
void for_each_triple(const Vec3d& most, const Visit& visit) {
    const Vec3i n = vec3_cast<int>(most);
    for (int x = -n.x; x <= n.x; ++x) {
        for (int y = -n.y; y <= n.y; ++y) {
            for (int z = -n.z; z <= n.z; ++z) {
                visit(vec3_cast<double>(Vec3i{x, y, z}));
            }
        }
    }
}

/// `term(i, j, r, is_excluded)` gives the energy and the force over r. An atom is excluded from itself.
template <class Term>
DirectSum sum_images(const Sample& sample, double radius, bool along_z, const Term& term) {
    const Box& box = sample.state.box;
    const std::vector<Vec3d>& x = sample.state.positions;
    const Vec3d heights = box.heights();
    const Vec3d most{radius / heights.x + 0.6, radius / heights.y + 0.6, along_z ? radius / heights.z + 0.6 : 0};
    DirectSum sum{0, std::vector<Vec3d>(x.size())};
    for (std::size_t i = 0; i < x.size(); ++i) {
        for (std::size_t j = i; j < x.size(); ++j) {
            const auto partners = sample.system.special_pairs.of(i);
            const bool is_special = i == j || std::ranges::count(partners, j, &SpecialPartner::atom) > 0;
            const Vec3d nearest = is_special ? box.shortest_image(x[i] - x[j]) : box.nearest_image(x[i] - x[j]);
            for_each_triple(most, [&](const Vec3d& image) {
                const Vec3d arm = nearest + box.span(image);
                const bool is_excluded = is_special && image == Vec3d{};
                if (is_excluded || squared_length(arm) < square(radius)) {
                    const PairTerm<double> pair = term(i, j, length_of(arm), is_excluded);
                    sum.energy += (i == j ? 0.5 : 1) * pair.energy;
                    sum.forces[i] += pair.force_over_r * arm;
                    sum.forces[j] -= pair.force_over_r * arm;
                }
            });
        }
    }
    return sum;
}

DirectSum real_space(const Sample& sample, double beta, bool along_z) {
    const std::vector<double>& q = sample.system.charges;
    return sum_images(sample, reach / beta, along_z, [&](std::size_t i, std::size_t j, double r, bool is_excluded) {
        if (r == 0) {
            return PairTerm<double>{-2 * inv_sqrtpi * beta * q[i] * q[j], 0};
        }
        const double energy = (std::erfc(beta * r) - (is_excluded ? 1 : 0)) / r;
        const double force = (energy + 2 * inv_sqrtpi * beta * std::exp(-square(beta * r))) / (r * r);
        return PairTerm<double>{q[i] * q[j] * energy, q[i] * q[j] * force};
    });
}

template <class Visit>
void for_each_wave(const Box& box, double longest, bool along_z, const Visit& visit) {
    const Vec3d a = box.span({1, 0, 0}), b = box.span({0, 1, 0}), c = box.span({0, 0, 1});
    for_each_triple(
        longest / (2 * pi) * Vec3d{length_of(a), length_of(b), along_z ? length_of(c) : 0}, [&](const Vec3d& m) {
            const Vec3d k = 2 * pi / box.volume() * (m.x * cross(b, c) + m.y * cross(c, a) + m.z * cross(a, b));
            if (m != Vec3d{} && length_of(k) < longest) {
                visit(k);
            }
        });
}

}  // namespace

DirectSum ewald_sum(const Sample& sample) {
    const Box& box = sample.state.box;
    const std::vector<Vec3d>& x = sample.state.positions;
    const std::vector<double>& q = sample.system.charges;
    const double beta = 5 / std::cbrt(box.volume());
    DirectSum sum = real_space(sample, beta, true);
    std::vector<std::complex<double>> terms(x.size());
    for_each_wave(box, 2 * beta * reach, true, [&](const Vec3d& k) {
        std::complex<double> density;
        for (std::size_t i = 0; i < x.size(); ++i) {
            density += terms[i] = q[i] * std::polar(1.0, dot(k, x[i]));
        }
        const double weight =
            4 * pi * std::exp(-squared_length(k) / square(2 * beta)) / (squared_length(k) * box.volume());
        sum.energy += weight * std::norm(density) / 2;
        for (std::size_t i = 0; i < x.size(); ++i) {
            sum.forces[i] += weight * (terms[i] * std::conj(density)).imag() * k;
        }
    });
    sum.energy -= pi * square(std::accumulate(q.begin(), q.end(), 0.0) / beta) / (2 * box.volume());
    return sum;
}

DirectSum slab_sum(const Sample& sample) {
    const Box& box = sample.state.box;
    const std::vector<Vec3d>& x = sample.state.positions;
    const double area = box.lengths.x * box.lengths.y;
    const double beta = 3 / std::sqrt(area);
    DirectSum sum = real_space(sample, beta, false);
    for (std::size_t i = 0; i < x.size(); ++i) {
        for (std::size_t j = 0; j < x.size(); ++j) {
            const double strength = pi / area * sample.system.charges[i] * sample.system.charges[j];
            const Vec3d arm = x[i] - x[j];
            const double z = arm.z;
            sum.energy -= strength * (z * std::erf(beta * z) + inv_sqrtpi * std::exp(-square(beta * z)) / beta);
            sum.forces[i].z += 2 * strength * std::erf(beta * z);
            for_each_wave(box, 2 * beta * reach, false, [&](const Vec3d& wave) {
                const double k = length_of(wave);
                const double above = std::exp(k * z) * std::erfc(k / (2 * beta) + beta * z);
                const double below = std::exp(-k * z) * std::erfc(k / (2 * beta) - beta * z);
                sum.energy += strength * std::cos(dot(wave, arm)) * (above + below) / (2 * k);
                sum.forces[i] += strength * std::sin(dot(wave, arm)) * (above + below) / k * wave;
                sum.forces[i].z -= strength * std::cos(dot(wave, arm)) * (above - below);
            });
        }
    }
    return sum;
}

DirectSum dispersion_beyond(const Sample& sample, double cutoff, const std::function<double(int, int)>& c6) {
    const double volume = sample.state.box.volume();
    const double radius = 8 * std::cbrt(volume);
    const std::vector<std::int32_t>& types = sample.system.types;
    DirectSum sum = sum_images(sample, radius, true, [&](std::size_t i, std::size_t j, double r, bool is_excluded) {
        const double energy = is_excluded || r < cutoff ? 0 : -c6(types[i], types[j]) / cube(r * r);
        return PairTerm<double>{energy, energy == 0 ? 0 : 6 * energy / (r * r)};
    });
    for (const std::int32_t a : types) {
        for (const std::int32_t b : types) {
            sum.energy -= 2 * pi / 3 * c6(a, b) / (volume * cube(radius));
        }
    }
    return sum;
}

Sample point_charges(const Box& box, std::vector<Vec3d> positions, std::vector<double> charges) {
    Sample sample = make_sample(box, std::move(positions));
    sample.system.force_field.pair_layers.clear();
    sample.system.charges = std::move(charges);
    return sample;
}

Sample water_lattice(int side, bool disorder) {
    constexpr double spacing = 0.31;
    Random random(5);
    std::vector<Vec3d> positions;
    std::vector<double> charges;
    std::vector<std::pair<int, int>> pairs;
    for (int molecule = 0; molecule < cube(side); ++molecule) {
        const Vec3i site{molecule % side, molecule / side % side, molecule / (side * side)};
        const Vec3d oxygen = spacing * vec3_cast<double>(site) + random.in_cube(disorder ? 0.1 : 0);
        const Vec3d along = disorder ? random.in_cube(1) : Vec3d{1, 2, 3};
        const Vec3d across = cross(along, disorder ? random.in_cube(1) : Vec3d{1, 0, 0});
        const Vec3d middle = oxygen + 0.0577 / length_of(along) * along;
        const Vec3d half = 0.0816 / length_of(across) * across;
        positions.insert(positions.end(), {oxygen, middle + half, middle - half});
        charges.insert(charges.end(), {-0.8, 0.4, 0.4});
        const int first = 3 * molecule;
        pairs.insert(pairs.end(), {{first, first + 1}, {first, first + 2}, {first + 1, first + 2}});
    }
    Sample sample = point_charges(cubic_box(side * spacing), positions, charges);
    exclude(sample, pairs);
    return sample;
}

void exclude(Sample& sample, const std::vector<std::pair<int, int>>& pairs) {
    std::vector<std::set<int>> partners(sample.system.atom_count());
    for (const auto& [i, j] : pairs) {
        partners[i].insert(j);
        partners[j].insert(i);
    }
    SpecialPairs special{.starts = {0}};
    for (const std::set<int>& of_atom : partners) {
        for (const int partner : of_atom) {
            special.partners.push_back({partner, 1});
        }
        special.starts.push_back(special.partners.size());
    }
    sample.system.special_pairs = special;
}

}  // namespace brisk::test
