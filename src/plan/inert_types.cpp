#include "plan/inert_types.h"

#include <algorithm>

#include "plan/type_pair_term.h"

namespace brisk {
namespace {

/// A formula that is exactly zero both far inside and near its cut-off is zero throughout. A table need not be.
bool acts(const ForceField& force_field, const PairLayer& layer, std::size_t type_pair) {
    const double cutoff = layer.cutoff[type_pair];
    const auto acts_at = [&](double share) {
        const PairTerm<double> term = type_pair_term(force_field, layer, type_pair, share * cutoff);
        return term.energy != 0 || term.force_over_r != 0;
    };
    return cutoff > 0 &&
           (std::holds_alternative<Tabulated>(layer.form) || std::ranges::any_of(std::array{0.01, 0.3, 0.97}, acts_at));
}

}  // namespace

std::vector<bool> inert_types(const ForceField& force_field) {
    const std::size_t type_count = force_field.type_count;
    std::vector<bool> inert(type_count, force_field.embedding_layers.empty() && force_field.three_body_layers.empty());
    for (const PairLayer& layer : force_field.pair_layers) {
        if (layer.acts_on_charges()) {
            continue;
        }
        for (std::size_t i = 0; i < type_count; ++i) {
            for (std::size_t j = 0; j < type_count && inert[i]; ++j) {
                inert[i] = !acts(force_field, layer, i * type_count + j);
            }
        }
    }
    return inert;
}

}  // namespace brisk
