#include "plan/long_range/choice.h"

#include <algorithm>
#include <limits>
#include <numbers>

#include "plan/long_range/error_probe.h"

namespace brisk::long_range {
namespace {

/// Those of the PolynomialCoulomb forms.
constexpr std::array degrees{4, 5, 8};
constexpr std::array supports{4, 5, 6, 7};
constexpr std::array cutoff_shares{0.75, 0.8, 0.7, 0.85, 0.65, 0.9, 0.6, 0.95, 0.55, 1.0};

// Shares of the stated sum's force error. The model's leaves room for what it misses in a liquid such as water, and the
// measured one for sampling and for a box that grows by a few percent.
constexpr double modelled_share = 0.8;
constexpr double measured_share = 0.9;
// What an atom's energy and virial may be off by, in units of the stated force error times the cut-off. The stated
// sum's own errors are no measure, as they can vanish by chance. In water these come to 0.001 kJ/mol and 4 bar.
constexpr double energy_share = 0.002;
constexpr double virial_share = 0.005;

constexpr int most_attempts = 8;

/// The share of pairs that are listed out to another layer's cut-off in any case, and that cut-off.
struct OtherPairs {
    double share = 0, cutoff = 0;
};

OtherPairs find_other_pairs(const System& system) {
    const std::size_t type_count = system.force_field.type_count;
    Vector shares(type_count);
    for (const std::int32_t type : system.types) {
        shares[type] += 1 / static_cast<double>(system.atom_count());
    }
    OtherPairs others;
    for (std::size_t row = 0; row < square(type_count); ++row) {
        double cutoff = 0;
        for (const PairLayer& layer : system.force_field.pair_layers) {
            if (std::ranges::any_of(layer.parameters, [&](const PairColumn& column) { return column[row] != 0; })) {
                cutoff = max(cutoff, layer.cutoff[row]);
            }
        }
        if (const double share = shares[row / type_count] * shares[row % type_count]; share > 0 && cutoff > 0) {
            others = {others.share + share, max(others.cutoff, cutoff)};
        }
    }
    return others;
}

/// Meshes from coarse to fine.
std::vector<Vec3i> size_ladder(const Box& box, double cutoff, int step) {
    const Vec3d edges = mesh_spacings(box, {1, 1, 1});
    std::vector<Vec3i> sizes;
    for (int rung = 0; rung < 140; ++rung) {
        const double spacing = cutoff / 2 * std::pow(0.985, rung);
        Vec3i size;
        for (int axis = 0; axis < 3; ++axis) {
            // The slack keeps nearly equal edges on the same rung.
            const double least = max(8.0, 0.99 * edges[axis] / spacing);
            size[axis] = step * smooth_size(static_cast<int>(std::ceil(least / step)));
        }
        if (sizes.empty() || sizes.back() != size) {
            sizes.push_back(size);
        }
    }
    return sizes;
}

struct Candidate {
    Scheme scheme;
    Vec3i size;
    double modelled_error;
};

class Search {
public:
    Search(const System& system, const Box& box, const CoulombSum& sum, ErrorModel& model, double charged_count,
           double density)
        : box_(box),
          sum_(sum),
          model_(model),
          charged_count_(charged_count),
          density_(density),
          others_(find_other_pairs(system)),
          sizes_(size_ladder(box, sum.stated.cutoff, sum.costs.size_step)) {}

    std::optional<Candidate> cheapest(double allowed_error) const {
        const StatedEwald& stated = sum_.stated;
        double lowest_cost = sum_.wish == SplittingWish::prolate
                                 ? std::numeric_limits<double>::infinity()
                                 : cost(stated.cutoff, sum_.costs.gaussian_terms, stated.order, stated.size);
        std::optional<Candidate> best;
        for (const double share : cutoff_shares) {
            const double cutoff = share * stated.cutoff;
            for (const int support : supports) {
                for (const int degree : degrees) {
                    const auto on = [&](const Vec3i& size) {
                        const Vec3d spacings = mesh_spacings(box_, size);
                        const Scheme scheme = model_.best_scheme(cutoff, degree, support, spacings);
                        return Candidate{scheme, size, model_.error(scheme, spacings)};
                    };
                    const auto fails = [&](const Vec3i& size) { return !(on(size).modelled_error <= allowed_error); };
                    const auto too_dear = std::ranges::partition_point(
                        sizes_, [&](const Vec3i& size) { return cost(cutoff, degree, support, size) < lowest_cost; });
                    if (too_dear != sizes_.begin() && !fails(too_dear[-1])) {
                        best = on(*std::partition_point(sizes_.begin(), too_dear - 1, fails));
                        lowest_cost = cost(cutoff, degree, support, best->size);
                    }
                }
            }
        }
        return best;
    }

private:
    double cost(double cutoff, double degree, int support, const Vec3i& size) const {
        const MeshCosts& costs = sum_.costs;
        const auto pairs_within = [&](double radius) {
            return 2 * std::numbers::pi / 3 * cube(radius * std::cbrt(density_) + costs.pair_margin);
        };
        const double pairs = std::lerp(pairs_within(cutoff), pairs_within(max(cutoff, others_.cutoff)), others_.share);
        const double of_atom = pairs * (costs.pair + degree * costs.polynomial_term) +
                               square(support) * (costs.stencil_row + support * costs.stencil_point);
        const bool is_small = std::max({size.x, size.y, size.z}) <= costs.small_mesh_side;
        return charged_count_ * of_atom + costs.mesh_point * size.x * size.y * size.z +
               (is_small ? 0 : costs.large_mesh);
    }

    const Box& box_;
    const CoulombSum& sum_;
    ErrorModel& model_;
    double charged_count_, density_;
    OtherPairs others_;
    std::vector<Vec3i> sizes_;
};

}  // namespace

std::optional<ProlateChoice> choose_prolate(const System& system, const State& state, std::span<const double> strengths,
                                            const CoulombSum& sum) {
    const StatedEwald& stated = sum.stated;
    ErrorModel model(system, state, stated.cutoff);
    const SampledWindow b_spline(b_spline_window(stated.order));
    const Scheme gaussian{&b_spline, {stated.cutoff}, coulomb_beta(stated.cutoff, stated.tolerance)};
    double allowed_error = modelled_share * model.error(gaussian, mesh_spacings(state.box, stated.size));

    const ErrorProbe probe(system, state, strengths, stated.cutoff, model);
    const SumErrors stated_errors = probe.measure(gaussian, stated.size);
    const double stated_error = stated_errors.force;
    const double allowed_energy = energy_share * stated_error * stated.cutoff;
    const double allowed_virial = max(std::abs(stated_errors.virial), virial_share * stated_error * stated.cutoff);
    const auto charged_count = static_cast<double>(std::ssize(strengths) - std::ranges::count(strengths, 0.0));
    const Search search(system, state.box, sum, model, charged_count, probe.density());

    for (int attempt = 0; attempt < most_attempts && allowed_error > 4 * probe.resolution(); ++attempt) {
        const std::optional<Candidate> candidate = search.cheapest(allowed_error);
        if (!candidate) {
            break;
        }
        const SumErrors errors = probe.measure(candidate->scheme, candidate->size);
        const double force_excess = errors.force / (measured_share * stated_error);
        const double other_excess =
            max(std::abs(errors.energy) / allowed_energy, std::abs(errors.virial) / allowed_virial);
        if (force_excess <= 1 && other_excess <= 1) {
            const double atom_share = std::sqrt(charged_count / static_cast<double>(strengths.size()));
            return ProlateChoice{candidate->scheme.field,
                                 *candidate->scheme.window,
                                 candidate->size,
                                 {atom_share * errors.force, atom_share * stated_error}};
        }
        // Errors of energy and virial change sign from one candidate to the next, so small steps may do.
        const double step = std::max({force_excess, std::sqrt(other_excess), 1.05 + 0.05 * attempt});
        allowed_error = candidate->modelled_error / step;
    }
    return std::nullopt;
}

}  // namespace brisk::long_range
