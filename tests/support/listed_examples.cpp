#include "support/listed_examples.h"

#include <numbers>

#include "model/column_builder.h"
#include "model/torsion_map_builder.h"
#include "physics/bonded/registry.h"
#include "physics/site/registry.h"
#include "plan/site_placement.h"

namespace brisk::test {
namespace {

constexpr double degree = std::numbers::pi / 180;
constexpr double coulomb_constant = 138.935458;
constexpr int site_atom = 5;

template <class Registry, class Form>
FormInstances one_instance(std::vector<std::int32_t> atoms,
                           const typename Form::template Parameters<double>& parameters) {
    const auto values = flatten(parameters);
    atoms.resize(Form::atom_count);
    return {form_index<Registry, Form>, atoms, {0}, {values.begin(), values.end()}};
}

template <class Form>
ListedTerms term(const typename Form::template Parameters<double>& parameters,
                 std::vector<std::int32_t> atoms = {0, 1, 2, 3, 4}) {
    ListedTerms terms{one_instance<ListedForm, Form>(std::move(atoms), parameters)};
    if (Form::atom_count == 1) {
        terms.anchors = {{.fraction = {0.2, 0.3, 0.1}, .offset = {0.3, 0.3, 0.4}}};
    }
    return terms;
}

template <class Form, class... Arguments>
ListedTerms prepared(Arguments... arguments) {
    return term<Form>(Form::prepare(arguments...));
}

template <class Form, class... Arguments>
FormInstances site(Arguments... arguments) {
    return one_instance<SiteForm, Form>({site_atom, 0, 1, 2, 3}, Form::prepare(arguments...));
}

TorsionSeries three_periodic_terms() {
    TorsionSeries series;
    series.add_periodic(30 * degree, 4, 1);
    series.add_periodic(180 * degree, 2, 2);
    series.add_periodic(-70 * degree, 3, 3);
    return series;
}

TorsionSeries ryckaert_bellemans_and_sixfold() {
    TorsionSeries series;
    int power = 0;
    for (const double coefficient : {9, 12, -13, -3, 26, -31}) {
        series.add_cosine_power(power % 2 == 0 ? coefficient : -coefficient, power);
        ++power;
    }
    series.add_periodic(40 * degree, 5, 6);
    return series;
}

TorsionCross::Parameters<double> every_torsion_cross_term() {
    return {.bonds = {{{0.12, {10, 20, 30}}, {0.13, {-40, 10, 20}}, {0.17, {30, -20, 10}}}},
            .angles = {{{100 * degree, {1, 2, 3}}, {110 * degree, {-3, 1, 2}}}},
            .both_angles = {9, 105 * degree, 115 * degree},
            .outer_bonds = {900, 0.11, 0.12}};
}

TorsionMap::Parameters<double> append_rough_map(std::vector<Cubic<double>>& pieces) {
    std::vector<double> energies(36);
    for (int k = 0; k < 36; ++k) {
        energies[k] = 5 * std::sin(1.7 * k * k);
    }
    return append_torsion_map(pieces, energies, 6);
}

/// Between two dipoles, which are atoms 0 and 1 and atoms 2 and 3.
ListedTerms thole_dipoles() {
    const double charges = 0.25 * coulomb_constant;
    const double screening = 2.6 * std::pow(0.001 * 0.002, -1.0 / 6);
    return {{form_index<ListedForm, TholePair>,
             {0, 2, 1, 2, 0, 3, 1, 3},
             {0, 1, 1, 0},
             {charges, screening, -charges, screening}}};
}

/// A rotation about a random axis.
Vec3d turned(const Vec3d& vector, const Vec3d& axis) {
    return vector + 2 / (1 + squared_length(axis)) * cross(axis, vector + cross(axis, vector));
}

FormInstances repeated(const FormInstances& first, int first_copy, int stride, int copies) {
    FormInstances all{.form = first.form, .parameters = first.parameters};
    for (int copy = first_copy; copy < copies; copy += stride) {
        all.rows.insert(all.rows.end(), first.rows.begin(), first.rows.end());
        for (const std::int32_t atom : first.atoms) {
            all.atoms.push_back(copy * (site_atom + 1) + atom);
        }
    }
    return all;
}

}  // namespace

std::vector<ListedExample> listed_examples() {
    std::vector<Cubic<double>> pieces;
    return {
        {"harmonic_bond", prepared<HarmonicBond>(0.13, 2000), {0.1736649}},
        {"squared_length_bond", prepared<SquaredLengthBond>(0.13, 50000), {0.1619996}},
        {"morse_bond", prepared<MorseBond>(0.13, 300, 20), {16.10429}},
        {"cubic_bond", prepared<PolynomialBond>(0.13, 2000, -15 * 2000, 0), {0.2786722}},
        {"fene_bond", prepared<FeneBond>(0.2, 400), {5.747717}},
        {"bond_below_flat_bottom", prepared<FlatBottomedBond>(0.2, 0.3, 0.4, 900), {1.452923}},
        {"bond_in_linear_part", prepared<FlatBottomedBond>(0.05, 0.1, 0.12, 900), {0.5972074}},
        {"explicit_pair", prepared<ExplicitPair>(1e-5, 2e-10, -0.06 * coulomb_constant), {1.533924, -58.22205}},
        {"thole_dipoles", thole_dipoles(), {-30.96072}},
        {"harmonic_angle", prepared<HarmonicAngle>(100 * degree, 300), {26.83275}},
        {"cosine_angle", prepared<CosineAngle>(100 * degree, 300), {22.68804}},
        {"restricted_angle", prepared<RestrictedAngle>(100 * degree, 30), {3.319273}},
        {"polynomial_angle", prepared<PolynomialAngle>(100 * degree, 1, 2, 30, -40, 50), {5.786076}},
        {"urey_bradley_angle", prepared<UreyBradleyAngle>(100 * degree, 300, 0.2, 900), {28.60062}},
        {"linear_angle", prepared<LinearAngle>(0.4, 900), {2.637006}},
        {"bond_bond_cross", prepared<BondBondCross>(0.12, 0.17, 900), {-0.3348482}},
        {"bond_span_cross", prepared<BondSpanCross>(0.12, 0.11, 0.2, 900), {3.786642}},
        {"short_fourier_dihedral", prepared<ShortFourierDihedral>(three_periodic_terms()), {1.969595}},
        {"long_fourier_dihedral", prepared<LongFourierDihedral>(ryckaert_bellemans_and_sixfold()), {6.658759}},
        {"periodic_dihedral", prepared<PeriodicDihedral>(40 * degree, 5, 8), {5.265188}},
        {"harmonic_dihedral", prepared<HarmonicDihedral>(150 * degree, 40), {3.547322}},
        {"harmonic_dihedral_across_pi", prepared<HarmonicDihedral>(-150 * degree, 40), {7.838760}},
        {"dihedral_restraint", prepared<HarmonicDihedral>(100 * degree, 40, 20 * degree), {17.85095}},
        {"restricted_dihedral",
         term<RestrictedDihedral>(RestrictedDihedral::prepare(70 * degree, 12), {1, 2, 3, 4}),
         {46.54031}},
        {"bending_torsion",
         term<BendingTorsion>(BendingTorsion::prepare(3, 1, -2, 3, 4, -5), {1, 2, 3, 4}),
         {-2.138055}},
        {"torsion_map", term<TorsionMap>(append_rough_map(pieces)), {2.978829}},
        {"position_restraint", prepared<PositionRestraint>(Vec3d{100, 200, 300}), {18}},
        {"inside_sphere", prepared<FlatBottomedRestraint>(Vec3d{1, 1, 1}, 0.2, 500), {7.583429}},
        {"outside_cylinder", prepared<FlatBottomedRestraint>(Vec3d{1, 1, 0}, -0.4, 500), {7.778636}},
        {"inside_layer", prepared<FlatBottomedRestraint>(Vec3d{0, 1, 0}, 0.1, 500), {2.5}},
        {"angle_restraint", prepared<AngleRestraint>(70 * degree, 20, 2), {27.72210}},
        {"tilt_restraint", prepared<TiltRestraint>(70 * degree, 20, 2), {16.82948}},
        // Forms that GROMACS lacks.
        {"bead_spring_bond", prepared<BeadSpringBond>(0.2, 400, 2, 0.12, 0.02), {4.822824}},
        {"shifted_pair",
         term<ShiftedPair>({ExplicitPair::prepare(1e-5, 2e-10, -0.06 * coulomb_constant), 0.3, 2, 3, 0}),
         {1.833928, -55.79251}},
        {"repulsive_pair", prepared<RepulsivePair>(2, 0.14, 9, 6), {1.231593}},
        {"periodic_angle", prepared<PeriodicAngle>(4, 3, 2, 40 * degree), {1.362709}},
        {"bond_angle_cross", prepared<BondAngleCross>(100 * degree, 200, 300, 0.12, 0.17), {-0.07610748}},
        {"unsigned_dihedral", prepared<UnsignedDihedral>(150 * degree, 40), {3.547319}},
        {"torsion_cross", term<TorsionCross>(every_torsion_cross_term()), {1.647585}},
        {"wilson_improper", prepared<WilsonImproper>(10 * degree, 40), {1.404270}},
        {"inversion", prepared<Inversion>(1, 2, 3), {5.986670}},
        {"angle_angle_cross",
         prepared<AngleAngleCross>(10, 20, 30, std::array{100 * degree, 110 * degree, 60 * degree}),
         {-6.071429}},
        // GROMACS gives a field no energy. This is the work done from the anchor.
        {"constant_force", prepared<ConstantForce>(Vec3d{10, 20, 30}), {-6}},
    };
}

std::vector<SiteExample> site_examples() {
    return {
        {"on_a_line", site<FixedDistanceSite<2>>(0.07), {1.05867, 1.02933, 0.975555}},
        {"in_a_plane", site<FixedDistanceSite<3>>(-0.1, 0.3), {0.922152, 0.941182, 1.02191}},
        {"at_an_angle", site<FixedAngleSite>(110 * degree, 0.1), {0.954660, 1.06223, 1.06381}},
        {"out_of_plane", site<OutOfPlaneSite>(0.3, -0.4, 6), {1.02440, 0.894200, 1.07180}},
        {"in_space", site<FixedDistanceSite<4>>(-0.1, 0.3, 0.2), {0.922778, 0.939294, 1.01875}},
        {"along_a_normal", site<NormalSite>(0.9, 1.2, 0.1), {0.955171, 1.03969, 0.919907}},
    };
}

Sample bare_chain() {
    Sample sample = make_sample(
        cubic_box(3),
        {{1, 1, 1}, {1.12, 1.06, 0.95}, {1.17, 1.2, 0.99}, {1.31, 1.23, 0.93}, {1.35, 1.33, 1.04}, {2, 2, 2}});
    sample.system.force_field.pair_layers.clear();
    append_rough_map(sample.system.force_field.spline_pieces);
    return sample;
}

Sample chains_with_every_form(int copies) {
    const Sample chain = bare_chain();
    const Box box{.origin = {-1, 2, 0}, .lengths = {3, 3.2, 3.4}, .xy = 0.8, .xz = -0.5, .yz = 1};
    Random random(7);
    std::vector<Vec3d> positions;
    std::vector<Anchor> anchors;
    for (int copy = 0; copy < copies; ++copy) {
        const Vec3d fraction = Vec3d{0.5, 0.5, 0.5} + random.in_cube(0.5);
        const Vec3d axis = random.in_cube(2);
        anchors.push_back({fraction, random.in_cube(0.3)});
        for (const Vec3d& position : chain.state.positions) {
            positions.push_back(box.from_fractional(fraction) + turned(position - Vec3d{1, 1, 1}, axis) +
                                random.in_cube(0.005));
        }
    }
    Sample sample = make_sample(box, positions);
    System& system = sample.system;
    system.force_field = chain.system.force_field;
    for (const ListedExample& example : listed_examples()) {
        system.listed_terms.push_back(
            {repeated(example.term, 0, 1, copies), example.term.anchors.empty() ? std::vector<Anchor>() : anchors});
    }
    system.listed_terms.push_back({repeated(term<HarmonicBond>({0.2, 900}, {4, site_atom}), 0, 1, copies)});

    SiteLevel& level = system.virtual_sites.emplace_back();
    const std::vector<SiteExample> sites = site_examples();
    const auto kinds = static_cast<int>(sites.size());
    for (int kind = 0; kind < std::min(kinds, copies); ++kind) {
        level.constructed.push_back(repeated(sites[kind].site, kind, kinds, copies));
    }
    for (int copy = 0; copy < copies; ++copy) {
        system.masses[copy * (site_atom + 1) + site_atom] = 0;
    }
    place_sites(system.virtual_sites, box, sample.state.positions);
    return sample;
}

}  // namespace brisk::test
