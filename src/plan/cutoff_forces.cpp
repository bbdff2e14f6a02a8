#include "plan/cutoff_forces.h"

#include <algorithm>

#include "plan/type_pair_term.h"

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

/// From a parabola through the force at three depths.
ForceOnset onset_of(const ForceField& force_field, const PairLayer& layer, std::size_t type_pair) {
    const double cutoff = layer.cutoff[type_pair];
    const double scale = cutoff * (layer.acts_on_charges() ? force_field.coulomb_constant : 1);
    const double spacing = 0.01 * cutoff;
    std::array<double, 3> force{};
    for (int k = 0; k < 3; ++k) {
        const double r = cutoff * (1 - 1e-9) - k * spacing;
        force[k] = scale * r * type_pair_term(force_field, layer, type_pair, r).force_over_r;
    }
    const double bend = force[2] - 2 * force[1] + force[0];
    return {force[0], (force[1] - force[0] - bend / 2) / spacing, bend / square(spacing)};
}

void add_pairs(CutoffForces& sums, const ForceOnset& onset, const Population& a, const Population& b,
               bool acts_on_charges) {
    for (std::size_t k = 0; k < onset.size(); ++k) {
        if (acts_on_charges) {
            sums.coulomb[k] += onset[k] * a.charge * b.charge;
            sums.coulomb_magnitudes[k] += std::abs(onset[k]) * a.charge_magnitude * b.charge_magnitude;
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
        for (std::size_t type_pair = 0; type_pair < by_type.size() * by_type.size(); ++type_pair) {
            const std::vector<Population>& firsts = by_type[type_pair / by_type.size()];
            const std::vector<Population>& seconds = by_type[type_pair % by_type.size()];
            if (firsts.empty() || seconds.empty() || layer.cutoff[type_pair] == 0) {
                continue;
            }
            const ForceOnset onset = onset_of(force_field, layer, type_pair);
            for (const Population& a : firsts) {
                for (const Population& b : seconds) {
                    add_pairs(sums[a.kind * kind_count + b.kind], onset, a, b, layer.acts_on_charges());
                }
            }
        }
    }
    return sums;
}

}  // namespace brisk
