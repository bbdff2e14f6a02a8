#include <algorithm>
#include <optional>

#include "backend/reference/forces.h"

namespace brisk::reference {
namespace {

/// 1, 2 or 3 for a special pair, else 0.
int bonds_apart(const System& system, const Box& box, const ListedPair& pair) {
    for (const SpecialPartner& partner : system.special_pairs.of(pair.i)) {
        if (partner.atom == pair.j && box.nearest_image(pair.separation) == pair.separation) {
            return partner.bonds_apart;
        }
    }
    return 0;
}

void add_to_group_pair(const System& system, const ListedPair& pair, const SplitEnergy& energy, Totals& sums) {
    if (system.energy_group_count > 0) {
        const auto [low, high] = std::minmax(system.energy_groups[pair.i], system.energy_groups[pair.j]);
        SplitEnergy& sum = sums.group_pairs[low * system.energy_group_count + high];
        sum.other += energy.other;
        sum.coulomb += energy.coulomb;
    }
}

}  // namespace

void add_pair_forces(const System& system, const Box& box, std::span<const ListedPair> pairs, Forces& forces) {
    forces.sums.group_pairs.resize(square(system.energy_group_count));
    for (const ListedPair& pair : pairs) {
        const PairSource source(system, pair);
        const auto r = Distance<double>::from_squared(squared_length(pair.separation));
        const int bonds = bonds_apart(system, box, pair);
        for (const PairLayer& layer : system.force_field.pair_layers) {
            if (!source.reaches(layer.cutoff, pair.separation)) {
                continue;
            }
            const auto scale = bonds > 0 ? std::optional(layer.special_scale[bonds - 1]) : std::nullopt;
            const PairTerm<double> term = evaluate_layer(layer, r, source, scale);
            if (layer.acts_on_charges()) {
                const double charges =
                    system.force_field.coulomb_constant * system.charges[pair.i] * system.charges[pair.j];
                forces.add_half_pair(pair, {charges * term.energy, charges * term.force_over_r}, forces.sums.coulomb);
                add_to_group_pair(system, pair, {.coulomb = charges * term.energy / 2}, forces.sums);
            } else {
                forces.add_half_pair(pair, term, forces.sums.van_der_waals);
                add_to_group_pair(system, pair, {.other = term.energy / 2}, forces.sums);
            }
        }
    }
}

}  // namespace brisk::reference
