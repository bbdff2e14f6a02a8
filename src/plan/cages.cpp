#include "plan/cages.h"

#include <algorithm>

#include "plan/coarse_grid.h"
#include "plan/type_pair_term.h"

namespace brisk {
namespace {

/// As a share of the cut-off. What lies further out hardly bends the energy.
constexpr double reach_share = 0.7;

/// What the pair layers do to one end of a dumb-bell.
struct End {
    std::int32_t atom;
    Vec3d outward;  ///< Of unit length, or zero.
    double outward_force = 0;
    double outward_curvature = 0;
    double laplacian = 0;
};

double force_over_r(const System& system, std::size_t i, std::size_t j, double r) {
    const ForceField& force_field = system.force_field;
    const std::size_t type_pair = static_cast<std::size_t>(system.types[i]) * force_field.type_count + system.types[j];
    double sum = 0;
    for (const PairLayer& layer : force_field.pair_layers) {
        if (r < layer.cutoff[type_pair]) {
            const double scale =
                layer.acts_on_charges() ? force_field.coulomb_constant * system.charges[i] * system.charges[j] : 1;
            sum += scale * type_pair_term(force_field, layer, type_pair, r).force_over_r;
        }
    }
    return sum;
}

void add_neighbour(const System& system, std::int32_t neighbour, const Vec3d& separation, double reach, End& end) {
    const double r2 = squared_length(separation);
    if (r2 >= square(reach) || r2 == 0 ||
        std::ranges::count(system.special_pairs.of(end.atom), neighbour, &SpecialPartner::atom) > 0) {
        return;
    }
    constexpr double nudge = 1e-6;
    // A sharp edge would cut neutral molecules in two.
    const double fade = square(1 - square(r2 / square(reach)));
    const double here = fade * force_over_r(system, end.atom, neighbour, sqrt(r2));
    const double rise = (fade * force_over_r(system, end.atom, neighbour, sqrt(r2) * (1 - nudge)) - here) / nudge;
    const double along = dot(separation, end.outward);
    end.outward_force += here * along;
    end.outward_curvature += rise * square(along) / r2 - here;
    end.laplacian += rise - 3 * here;
}

void add_neighbours(const System& system, const State& state, std::vector<End>& ends) {
    const double reach = reach_share * system.force_field.cutoff();
    const CoarseGrid grid(state, reach);
    std::vector<std::uint32_t> list_of_cell(grid.size());
    std::vector<std::vector<End*>> lists(1);
    for (End& end : ends) {
        for (int k = 0; k < 27; ++k) {
            std::uint32_t& list =
                list_of_cell[grid.index_of(state.positions[end.atom], {k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1})];
            if (list == 0) {
                list = lists.size();
                lists.emplace_back();
            }
            if (lists[list].empty() || lists[list].back() != &end) {
                lists[list].push_back(&end);
            }
        }
    }
    for (std::int32_t atom = 0; atom < std::ssize(state.positions); ++atom) {
        const Vec3d& position = state.positions[atom];
        for (End* end : lists[list_of_cell[grid.index_of(position)]]) {
            add_neighbour(system, atom, state.box.nearest_image(state.positions[end->atom] - position), reach, *end);
        }
    }
}

Vec3d bond_of(const DumbBell& bell, const State& state) {
    return state.box.shortest_image(state.positions[bell.atom] - state.positions[bell.partner]);
}

/// Gives squared frequencies. A lone atom has one end.
Cage cage_of(std::span<const End> ends, double length, const std::vector<double>& masses) {
    double mass = 0;
    for (const End& end : ends) {
        mass += masses[end.atom];
    }
    double stiffness = 0;
    double turning_stiffness = 0;
    double inertia = 0;
    for (const End& end : ends) {
        const double arm = length * (1 - masses[end.atom] / mass);
        stiffness += end.laplacian / 3;
        turning_stiffness += arm * (end.outward_force + arm * (end.laplacian - end.outward_curvature) / 2);
        inertia += masses[end.atom] * square(arm);
    }
    // In this order a NaN gives zero.
    return {max(0.0, stiffness / mass), max(0.0, turning_stiffness / inertia)};
}

double root_of_median(std::vector<Cage>& squares, double Cage::*part) {
    if (squares.empty()) {
        return 0;
    }
    const auto middle = squares.begin() + (std::ssize(squares) - 1) / 2;
    std::ranges::nth_element(squares, middle, {}, part);
    return sqrt((*middle).*part);
}

}  // namespace

std::vector<Cage> typical_cages(const System& system, const State& state, std::span<const std::vector<DumbBell>> sets) {
    std::vector<End> ends;
    for (const std::vector<DumbBell>& samples : sets) {
        for (const DumbBell& bell : samples) {
            const Vec3d bond = bond_of(bell, state);
            const Vec3d outward = bond == Vec3d{} ? bond : rsqrt(squared_length(bond)) * bond;
            ends.push_back({bell.atom, outward});
            if (bell.partner != bell.atom) {
                ends.push_back({bell.partner, -outward});
            }
        }
    }
    add_neighbours(system, state, ends);

    std::vector<Cage> cages;
    std::span<const End> rest = ends;
    for (const std::vector<DumbBell>& samples : sets) {
        std::vector<Cage> squares;
        for (const DumbBell& bell : samples) {
            const std::size_t count = bell.partner != bell.atom ? 2 : 1;
            squares.push_back(cage_of(rest.first(count), sqrt(squared_length(bond_of(bell, state))), system.masses));
            rest = rest.subspan(count);
        }
        cages.push_back({root_of_median(squares, &Cage::shaking), root_of_median(squares, &Cage::rocking)});
    }
    return cages;
}

}  // namespace brisk
