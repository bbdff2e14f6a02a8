#include "frontend/lammps/pair/analytic_style.h"
#include "frontend/lammps/pair/atomic_scale.h"
#include "model/column_builder.h"

namespace brisk::lammps {

namespace {

template <class Parameters>
std::vector<double> numbers(const Parameters& parameters) {
    const auto flat = flatten(parameters);
    return {flat.begin(), flat.end()};
}

template <class Form>
std::vector<double> prepare_in_order(const FormInput& in) {
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        if constexpr (requires { Form::prepare(in.values[Index]..., in.range); }) {
            return numbers(Form::prepare(in.values[Index]..., in.range));
        } else {
            return numbers(Form::prepare(in.values[Index]...));
        }
    }
    (std::make_index_sequence<Form::coefficients.size()>{});
}

/// A form that declares its name and coefficients is a style as it stands.
template <class Form>
void add_if_regular(std::vector<VanDerWaalsStyle>& styles) {
    if constexpr (requires { Form::name; }) {
        static_assert(Form::coefficients.size() <= Coefficients{}.size());
        styles.push_back({.name = Form::name,
                          .form = Form{},
                          .coefficients = {Form::coefficients.begin(), Form::coefficients.end()},
                          .prepare = prepare_in_order<Form>,
                          // LAMMPS corrects none of these.
                          .has_tail = Form::name != "morse" && Form::name != "soft" && Form::name != "yukawa"});
    }
}

template <class... Forms>
std::vector<VanDerWaalsStyle> regular_styles(std::variant<Forms...> /*registry*/) {
    std::vector<VanDerWaalsStyle> styles;
    (add_if_regular<Forms>(styles), ...);
    return styles;
}

std::vector<double> prepare_expanded(const FormInput& in) {
    // The cut-off is measured from the expanded core.
    in.range.cutoff += in.values[2];
    return numbers(ExpandedLennardJones::prepare(in.values[0], in.values[1], in.values[2]));
}

std::vector<double> prepare_spica(const FormInput& in) {
    const auto [m, n] = spica_powers[static_cast<int>(in.values[0])];
    return numbers(WholePowerMie::prepare(in.values[1], in.values[2], m, n));
}

std::vector<double> prepare_zbl(const FormInput& in) {
    const AtomicScale scale = atomic_scale(in.units);
    return numbers(
        Zbl::prepare(in.values[0], in.values[1], in.units.coulomb_constant * square(scale.charge), scale.angstrom));
}

VanDerWaalsStyle smoothed_lennard_jones(std::string_view name, PairModifier modifier, bool has_inner_cutoff) {
    return {.name = name,
            .form = LennardJones{},
            .coefficients = {well_depth, diameter},
            .prepare = prepare_in_order<LennardJones>,
            .modifier = modifier,
            .has_inner_cutoff = has_inner_cutoff,
            .has_tail = false};
}

VanDerWaalsStyle shifted_force(std::string_view name) {
    VanDerWaalsStyle style = smoothed_lennard_jones(name, ShiftedForce{}, false);
    style.weighting = Weighting::force_only;
    return style;
}

/// The 1-4 coefficients belong to the dihedrals.
VanDerWaalsStyle charmm() {
    VanDerWaalsStyle style = smoothed_lennard_jones("lj/charmm", CharmmSwitch{}, true);
    style.coefficients = {well_depth, diameter, {"epsilon14", Mixing::energy}, {"sigma14", Mixing::length}};
    style.optional_count = 2;
    style.has_pair_cutoffs = false;
    style.default_mixing = MixingRule::arithmetic;
    return style;
}

VanDerWaalsStyle charmm_force_switch() {
    VanDerWaalsStyle style = charmm();
    style.name = "lj/charmmfsw";
    style.form = SteinbachLennardJones{};
    style.prepare = [](const FormInput& in) {
        return numbers(SteinbachLennardJones::prepare(in.values[0], in.values[1], in.range));
    };
    style.modifier.reset();
    style.real_coulomb_constant = 332.0716;
    return style;
}

VanDerWaalsStyle spica(std::string_view name) {
    return {.name = name,
            .form = WholePowerMie{},
            .coefficients = {{"a pair of powers"}, {"epsilon"}, {"sigma"}},
            .prepare = prepare_spica,
            .variants = {"lj9_6", "lj12_4", "lj12_6", "lj12_5"}};
}

std::vector<VanDerWaalsStyle> irregular_styles() {
    return {
        {.name = "buck",
         .form = BornMayer{},
         .coefficients = {{"A"}, {.name = "rho", .must_be_positive = true}, {"C"}},
         .prepare =
             [](const FormInput& in) {
                 return numbers(BornMayer::prepare(in.values[0], in.values[1], 0, in.values[2], 0));
             }},
        {.name = "lj/class2",
         .form = NineSix{},
         .coefficients = {well_depth, diameter},
         .prepare = [](const FormInput& in) { return numbers(NineSix::with_minimum(in.values[0], in.values[1])); },
         .fixed_mixing = MixingRule::sixth_power},
        {.name = "lj/expand",
         .form = ExpandedLennardJones{},
         .coefficients = {well_depth, diameter, {"delta", Mixing::arithmetic}},
         .prepare = prepare_expanded},
        {.name = "morse/r6",
         .form = Morse{},
         .coefficients = {{"D0"}, {"alpha"}, {"r0"}, {"c0"}},
         .prepare =
             [](const FormInput& in) {
                 return numbers(Morse::Parameters<double>{in.values[0], in.values[1], in.values[2], in.values[3]});
             },
         .has_tail = false},
        {.name = "zbl",
         .form = Zbl{},
         .coefficients = {{"Z_i", Mixing::first_type, true}, {"Z_j", Mixing::second_type, true}},
         .prepare = prepare_zbl,
         .modifier = ForceSwitch{},
         .has_inner_cutoff = true,
         .has_pair_cutoffs = false,
         .has_tail = false,
         .weighting = Weighting::nothing},
        charmm(),
        charmm_force_switch(),
        smoothed_lennard_jones("lj/gromacs", ForceSwitch{}, true),
        smoothed_lennard_jones("lj/smooth", CubicEnding{}, true),
        shifted_force("lj/smooth/linear"),
        shifted_force("lj/sf"),
        spica("lj/spica"),
        spica("lj/sdk"),
        spica("cg/cmm"),
    };
}

CoulombFormula bare(const CoulombInput& /*input*/) { return {Coulomb{}, {1}}; }

CoulombFormula damped(const CoulombInput& in) { return {Ewald{}, numbers(Ewald::prepare(in.argument))}; }

CoulombFormula real_space_ewald(const CoulombInput& in) {
    const double beta = in.ewald_beta;
    // The splitting is the user's to choose, and a table grows with its square.
    if (in.options.tabulates_ewald && beta * in.range.cutoff < 10) {
        return {TabulatedCoulomb{}, numbers(tabulate_ewald(in.pieces, beta, in.range.cutoff))};
    }
    return {Ewald{}, numbers(Ewald::prepare(beta))};
}

CoulombFormula reaction_field(const CoulombInput& in) {
    return {ReactionField{}, numbers(ReactionField::prepare(in.argument == 0 ? 0 : 1 / in.argument, in.range))};
}

}  // namespace

const std::vector<VanDerWaalsStyle>& van_der_waals_styles() {
    static const std::vector<VanDerWaalsStyle> styles = [] {
        std::vector<VanDerWaalsStyle> all = regular_styles(PairForm{});
        std::ranges::move(irregular_styles(), std::back_inserter(all));
        return all;
    }();
    return styles;
}

const std::vector<CoulombStyle>& coulomb_styles() {
    static const std::vector<CoulombStyle> styles{
        {.name = "coul/cut", .prepare = bare, .has_pair_cutoffs = true},
        {.name = "coul/debye",
         .argument = "kappa",
         .prepare =
             [](const CoulombInput& in) {
                 return CoulombFormula{Debye{}, {in.argument}};
             },
         .has_pair_cutoffs = true},
        {.name = "coul/charmm",
         .prepare = bare,
         .modifier = CharmmSwitch{.force_is_gradient = false},
         .has_inner_cutoff = true},
        {.name = "coul/charmm/implicit",
         .prepare =
             [](const CoulombInput&) {
                 return CoulombFormula{DistanceDielectric{}, {1}};
             },
         .modifier = CharmmSwitch{},
         .has_inner_cutoff = true},
        {.name = "coul/charmmfsh", .prepare = bare, .modifier = ShiftedForce{}},
        {.name = "coul/gromacs", .prepare = bare, .modifier = ForceSwitch{}, .has_inner_cutoff = true},
        {.name = "coul/long", .prepare = real_space_ewald, .is_ewald = true},
        {.name = "tip4p/long", .prepare = real_space_ewald, .is_ewald = true, .has_water_site = true},
        {.name = "tip4p/cut", .prepare = bare, .has_water_site = true},
        {.name = "coul/dsf",
         .argument = "alpha",
         .prepare = damped,
         .modifier = ShiftedForce{},
         .has_self_energy = true},
        {.name = "coul/wolf",
         .argument = "alpha",
         .prepare = damped,
         .modifier = ShiftedForce{.force_is_gradient = false},
         .has_self_energy = true},
        {.name = "coul/rf", .argument = "the permittivity", .prepare = reaction_field, .has_self_energy = true},
    };
    return styles;
}

}  // namespace brisk::lammps
