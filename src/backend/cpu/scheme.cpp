#include "backend/cpu/scheme.h"

#include "plan/backend.h"

namespace brisk::cpu {

std::string Scheme::description() const {
    if (has_atom_lists) {
        return is_full ? "a full list for each atom" : "a half list for each atom";
    }
    return is_full ? "full lists of 4 x 4 cluster pairs" : "4 x 4 cluster pairs";
}

void require_scheme(const PairScheme& wanted, const ForceField& force_field) {
    using Kind = PairScheme::Kind;
    if (wanted.kind != Kind::automatic && wanted.kind != Kind::atom && wanted.kind != Kind::cluster) {
        throw BackendLimit("the cpu back end has only the atom and cluster schemes");
    }
    if (const Scheme scheme(wanted); (scheme.has_atom_lists || scheme.is_full) &&
                                     !(force_field.embedding_layers.empty() && force_field.three_body_layers.empty())) {
        throw BackendLimit("the cpu back end runs many-body potentials only on half lists of clusters");
    }
}

}  // namespace brisk::cpu
