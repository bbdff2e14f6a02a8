#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <type_traits>
#include <vector>

#include "physics/registry.h"

namespace brisk {

template <class Form>
concept Stateless = std::is_empty_v<Form> && std::is_aggregate_v<Form>;

/// Lets variants of forms and modifiers be compared. One that has members needs its own.
template <Stateless Form>
constexpr bool operator==(const Form& /*a*/, const Form& /*b*/) {
    return true;
}

/// One number for each ordered pair of atom types, row by row, or a single number that serves them all.
struct PairColumn {
    std::vector<double> values;

    bool is_uniform() const { return values.size() == 1; }
    /// `type_pair` is type_i * type_count + type_j.
    double operator[](std::size_t type_pair) const { return values[is_uniform() ? 0 : type_pair]; }

    bool operator==(const PairColumn&) const = default;
};

/// One two-body form with its parameters. The pair energy is the sum over layers: van der Waals and Coulomb are one
/// layer each, and different forms for different types are layers whose cut-off is zero elsewhere.
struct PairLayer {
    PairForm form;
    std::vector<PairColumn> parameters;  ///< One column for each Real of the form's Parameters.
    std::optional<PairModifier> modifier;
    std::vector<PairColumn> modifier_parameters;
    PairColumn cutoff;
    std::array<double, 3> special_scale{};  ///< Weights of 1-2, 1-3 and 1-4 pairs.

    /// Leaves special pairs out even if the form is screened. What they do feel is then among the listed terms.
    bool omits_special_pairs = false;
    // ConstantTerms adds these; the back ends leave them out.
    bool has_tail_correction = false;  ///< The unmodified form beyond the cut-off, for a uniform fluid.
    bool has_self_energy = false;      ///< Half of what a charge would have as an excluded pair with itself.

    bool acts_on_charges() const {
        return std::visit([]<class Form>(Form) { return CoulombForm<Form>; }, form);
    }
    bool acts_on_excluded_pairs() const {
        return !omits_special_pairs && std::visit([]<class Form>(Form) { return ScreenedForm<Form>; }, form);
    }

    bool operator==(const PairLayer&) const = default;
};

/// A layer's term for one pair, leaving cut-off and charges to the caller. `source.load(column)` gives that pair's
/// entry and `source.piece(index)` a spline piece. `special_scale` is empty for an ordinary pair.
template <class Real, class Source>
PairTerm<Real> evaluate_layer(const PairLayer& layer, const Distance<Real>& r, const Source& source,
                              const std::optional<Real>& special_scale = std::nullopt) {
    const auto from = [&](const std::vector<PairColumn>& columns) {
        return [&source, &columns](std::size_t index) -> Real { return source.load(columns[index]); };
    };
    PairTerm<Real> term = std::visit(
        [&]<class Form>(Form) {
            return evaluate_form<Form>(r, load_parameters<Form, Real>(from(layer.parameters)), source);
        },
        layer.form);
    if (layer.modifier) {
        term = std::visit(
            [&]<class Modifier>(Modifier) {
                return Modifier::apply(term, r, load_parameters<Modifier, Real>(from(layer.modifier_parameters)));
            },
            *layer.modifier);
    }
    if (special_scale) {
        term = layer.acts_on_excluded_pairs() ? scale_special<true>(term, r, *special_scale)
                                              : scale_special<false>(term, r, *special_scale);
    }
    return term;
}

}  // namespace brisk
