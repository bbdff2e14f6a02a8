#include "plan/cutoff_forces.h"

#include <algorithm>

namespace brisk {
namespace {

/// The atoms of one type and one kind. Each number is a sum over them, divided by the number of all atoms.
struct Population {
    std::size_t kind;
    double share = 0, charge = 0, charge_magnitude = 0;
};

std::vector<std::vector<Population>> populations_by_type(const System& system, const MobilityKinds& mobilities) {
    std::vector<std::vector<Population>> by_type(system.force_field.type_count);
    const double share = 1 / static_cast<double>(system.atom_count());
    for (std::size_t atom = 0; atom < system.atom_count(); ++atom) {
        std::vector<Population>& populations = by_type[system.types[atom]];
        const std::size_t kind = mobilities.kind_of_atom[atom];
        const auto known = std::ranges::find(populations, kind, &Population::kind);
        Population& population = known != populations.end() ? *known : populations.emplace_back(Population{kind});
        const double charge = system.charges.empty() ? 0 : share * system.charges[atom];
        population.share += share;
        population.charge += charge;
        population.charge_magnitude += std::abs(charge);
    }
    return by_type;
}

struct TypePairSource {
    const ForceField& force_field;
    std::size_t type_pair;

    double load(const PairColumn& column) const { return column[type_pair]; }
    Cubic<double> piece(double index) const { return force_field.spline_pieces[static_cast<std::size_t>(index)]; }
};

/// From a parabola through the force at three depths.
ForceOnset onset_of(const PairLayer& layer, const TypePairSource& source) {
    const double cutoff = source.load(layer.cutoff);
    const double spacing = 0.01 * cutoff;
    std::array<double, 3> force{};
    for (int k = 0; k < 3; ++k) {
        const double r = cutoff * (1 - 1e-9) - k * spacing;
        force[k] = cutoff * r * evaluate_layer(layer, Distance<double>::from_squared(r * r), source).force_over_r;
    }
    const double bend = force[2] - 2 * force[1] + force[0];
    return {force[0], (force[1] - force[0] - bend / 2) / spacing, bend / square(spacing)};
}

void add_pairs(CutoffForces& sums, const ForceOnset& onset, const Population& a, const Population& b,
               std::optional<double> coulomb_constant) {
    for (std::size_t k = 0; k < onset.size(); ++k) {
        if (coulomb_constant) {
            const double for_unit_charges = *coulomb_constant * onset[k];
            sums.coulomb[k] += for_unit_charges * a.charge * b.charge;
            sums.coulomb_magnitudes[k] += std::abs(for_unit_charges) * a.charge_magnitude * b.charge_magnitude;
        } else {
            sums.van_der_waals[k] += std::abs(onset[k]) * a.share * b.share;
        }
    }
}

}  // namespace

std::vector<CutoffForces> sum_cutoff_forces(const System& system, const MobilityKinds& mobilities) {
    const ForceField& force_field = system.force_field;
    const std::vector<std::vector<Population>> by_type = populations_by_type(system, mobilities);
    const std::size_t kind_count = mobilities.kinds.size();
    std::vector<CutoffForces> sums(kind_count * kind_count);
    for (const PairLayer& layer : force_field.pair_layers) {
        const auto constant = layer.acts_on_charges() ? std::optional(force_field.coulomb_constant) : std::nullopt;
        for (std::size_t type_pair = 0; type_pair < by_type.size() * by_type.size(); ++type_pair) {
            const std::vector<Population>& firsts = by_type[type_pair / by_type.size()];
            const std::vector<Population>& seconds = by_type[type_pair % by_type.size()];
            if (firsts.empty() || seconds.empty() || layer.cutoff[type_pair] == 0) {
                continue;
            }
            const ForceOnset onset = onset_of(layer, {force_field, type_pair});
            for (const Population& a : firsts) {
                for (const Population& b : seconds) {
                    add_pairs(sums[a.kind * kind_count + b.kind], onset, a, b, constant);
                }
            }
        }
    }
    return sums;
}

}  // namespace brisk
