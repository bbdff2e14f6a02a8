#pragma once

#include <string>

#include "model/force_field.h"
#include "plan/pair_scheme.h"

namespace brisk::cpu {

/// The PairSchemes that this back end has. The fastest is the default.
struct Scheme {
    explicit Scheme(const PairScheme& wanted = {})
        : has_atom_lists(wanted.kind == PairScheme::Kind::atom), is_full(wanted.lists == PairScheme::Lists::full) {}

    std::string description() const;

    bool has_atom_lists;
    bool is_full;  ///< Each pair is in the rows of both its atoms, and acts only on the row's.
};

/// Throws BackendLimit unless this back end has the scheme for such a force field.
void require_scheme(const PairScheme& wanted, const ForceField& force_field);

}  // namespace brisk::cpu
