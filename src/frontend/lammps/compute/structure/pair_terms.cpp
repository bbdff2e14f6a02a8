#include "frontend/lammps/compute/structure/pair_terms.h"

#include <fmt/core.h>

#include "model/system.h"
#include "plan/type_pair_term.h"

namespace brisk::lammps {

void require_pairwise(const System& system, std::string_view compute_style) {
    const ForceField& field = system.force_field;
    if (!system.virtual_sites.empty() || !field.embedding_layers.empty() || !field.three_body_layers.empty()) {
        throw Error(fmt::format("compute {} is not supported with many-body or TIP4P pair styles", compute_style));
    }
}

PairTerm<double> term_between(const Snapshot& now, const System& system, std::size_t atom, const Neighbor& other) {
    const ForceField& field = system.force_field;
    const std::size_t types =
        static_cast<std::size_t>(system.types[atom]) * field.type_count + system.types[other.atom];
    const auto r = Distance<double>::from_squared(other.squared_distance);
    PairTerm<double> sum{};
    for (const PairLayer& layer : field.pair_layers) {
        const double strength =
            layer.acts_on_charges() ? field.coulomb_constant * system.charges[atom] * system.charges[other.atom] : 1;
        if (strength == 0 || r.squared >= square(layer.cutoff[types])) {
            continue;
        }
        PairTerm<double> term = type_pair_term(field, layer, types, r.length);
        if (const int level = other.bonds_apart - 1; level >= 0) {
            term = layer.omits_special_pairs ? scale_special<true>(term, r, now.world.topology.special.coulomb[level])
                   : layer.acts_on_excluded_pairs() ? scale_special<true>(term, r, layer.special_scale[level])
                                                    : scale_special<false>(term, r, layer.special_scale[level]);
        }
        sum = {sum.energy + strength * term.energy, sum.force_over_r + strength * term.force_over_r};
    }
    return sum;
}

}  // namespace brisk::lammps
