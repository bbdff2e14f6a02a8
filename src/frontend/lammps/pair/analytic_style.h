#pragma once

#include "frontend/lammps/pair/pair_style.h"
#include "model/tables.h"
#include "physics/coefficient.h"

namespace brisk::lammps {

using Coefficients = std::array<double, 8>;

/// What a form's parameters follow from, for one pair of types.
struct FormInput {
    const Coefficients& values;
    Range& range;  ///< A style may move it.
    const Units& units;
};

/// What the weights of special_bonds apply to. Pairs with no weight at all are always left out.
enum class Weighting { whole, force_only, nothing };

/// The first half of a name such as lj/cut/coul/debye.
struct VanDerWaalsStyle {
    std::string_view name;
    PairForm form;
    std::vector<Coefficient> coefficients;
    std::vector<double> (*prepare)(const FormInput& input);

    /// Takes the place of pair_modify's shift.
    std::optional<PairModifier> modifier;
    bool has_inner_cutoff = false;
    bool has_pair_cutoffs = true;
    bool has_tail = true;  ///< Whether pair_modify's tail applies.
    MixingRule default_mixing = MixingRule::geometric;
    std::optional<MixingRule> fixed_mixing;  ///< For the coefficients; cut-offs still follow pair_modify.
    Weighting weighting = Weighting::whole;

    /// The words that the first coefficient is one of, if it is not a number; its value is the word's index.
    std::vector<std::string_view> variants;
    /// The last so many coefficients may be left out, and then repeat the first ones.
    std::size_t optional_count = 0;
    /// Replaces the Coulomb constant of real units.
    std::optional<double> real_coulomb_constant;
};

struct CoulombInput {
    double argument;
    Range range;  ///< The style's own, not a pair's.
    const PairOptions& options;
    double ewald_beta;
    SplinePieces& pieces;
};

struct CoulombFormula {
    PairForm form;
    std::vector<double> parameters;
};

/// The second half of such a name.
struct CoulombStyle {
    std::string_view name;
    std::string_view argument;  ///< The name of the number before the cut-offs, if there is one.
    CoulombFormula (*prepare)(const CoulombInput& input);
    std::optional<PairModifier> modifier;
    bool has_inner_cutoff = false;
    bool has_pair_cutoffs = false;
    bool has_self_energy = false;
    bool is_ewald = false;
    bool has_water_site = false;
};

/// For each variant of lj/spica.
inline constexpr std::pair<int, int> spica_powers[] = {{9, 6}, {12, 4}, {12, 6}, {12, 5}};

const std::vector<VanDerWaalsStyle>& van_der_waals_styles();
const std::vector<CoulombStyle>& coulomb_styles();

/// Either part may be null.
std::unique_ptr<PairStyle> make_analytic_style(const VanDerWaalsStyle* van_der_waals, const CoulombStyle* coulomb);

}  // namespace brisk::lammps
