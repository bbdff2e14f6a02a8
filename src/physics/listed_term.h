#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <variant>

#include "base/vec3.h"
#include "physics/pair_term.h"

namespace brisk {

// A listed form acts on a chain of `atom_count` atoms. It has `Parameters<Real>` like a pair form, and
//     static ListedTerm<Real, atom_count> evaluate(const Arms<Real, atom_count>&, const Parameters<Real>&)
// with the spline tables as a third argument if it needs them.

/// Arm k is the shortest image of x[k + 1] - x[k]. The one arm of a one-atom form runs from its anchor to the atom.
template <class Real, int AtomCount>
using Arms = std::array<Vec3<Real>, std::max(AtomCount - 1, 1)>;

/// A pull is minus the gradient of the energy by its arm. Atom k thus gets pulls[k - 1] - pulls[k], and the virial is
/// the sum of outer(arm, pull). An anchored atom gets its pull, with the virial outer(arm + anchor's offset, pull).
template <class Real, int AtomCount>
struct ListedTerm {
    Real energy;
    Arms<Real, AtomCount> pulls;
    Real coulomb{};  ///< Further energy, which is reported apart.
};

template <class Form, class Real, class Tables>
ListedTerm<Real, Form::atom_count> evaluate_listed(const Arms<Real, Form::atom_count>& arms,
                                                   const typename Form::template Parameters<Real>& parameters,
                                                   const Tables& tables) {
    if constexpr (requires { Form::evaluate(arms, parameters, tables); }) {
        return Form::evaluate(arms, parameters, tables);
    } else {
        return Form::evaluate(arms, parameters);
    }
}

/// The index of `Form` in a variant of forms.
template <class Registry, class Form>
constexpr std::size_t form_index = Registry(std::in_place_type<Form>).index();

/// Calls `visit(Form{})` for the form with that index.
template <class Registry, class Visit>
decltype(auto) visit_form(std::size_t index, Visit&& visit) {
    static constexpr auto forms = []<std::size_t... Index>(std::index_sequence<Index...>) {
        return std::array{Registry(std::in_place_index<Index>)...};
    }
    (std::make_index_sequence<std::variant_size_v<Registry>>{});
    return std::visit(std::forward<Visit>(visit), forms.at(index));
}

}  // namespace brisk
