#include <gtest/gtest.h>

#include <numbers>
#include <set>

#include "model/instance_builder.h"
#include "physics/bonded/registry.h"
#include "physics/site/registry.h"
#include "plan/site_placement.h"
#include "support/frames.h"
#include "support/listed_examples.h"
#include "support/single.h"

namespace brisk::test {
namespace {

constexpr double pi = std::numbers::pi;

Sample chain_with(const ListedTerms& term) {
    Sample sample = bare_chain();
    sample.system.listed_terms = {term};
    return sample;
}

/// The derivative of the energy by the amount of a change.
template <class Change>
double slope_of_energy(const Sample& sample, const Change& change) {
    constexpr double amount = 1e-6;
    const auto energy_after = [&](double signed_amount) {
        Sample changed = sample;
        change(changed.state, signed_amount);
        return evaluate(changed).totals.potential_energy();
    };
    return (energy_after(amount) - energy_after(-amount)) / (2 * amount);
}

void expect_forces_and_virial_follow_from_energy(const Sample& sample) {
    const Frame frame = evaluate(sample);
    double tolerance = 0;
    for (const Vec3d& force : frame.forces) {
        tolerance = max(tolerance, 1e-7 * sqrt(squared_length(force)));
    }
    ASSERT_GT(tolerance, 0);
    for (std::size_t atom = 0; atom < frame.forces.size(); ++atom) {
        for (int axis = 0; axis < 3; ++axis) {
            const auto shift = [&](State& state, double amount) { state.positions[atom][axis] += amount; };
            EXPECT_NEAR(frame.forces[atom][axis], -slope_of_energy(sample, shift), tolerance) << "atom " << atom;
        }
    }
    const auto virial_by_strain = [&](int moved, int by, double Box::*tilt) {
        return -slope_of_energy(sample, [&](State& state, double amount) {
            (tilt == nullptr ? state.box.lengths[by] : state.box.*tilt) += amount * state.box.lengths[by];
            for (Vec3d& position : state.positions) {
                position[moved] += amount * position[by];
            }
        });
    };
    const Tensor& virial = frame.totals.virial;
    EXPECT_NEAR(virial.xx, virial_by_strain(0, 0, nullptr), tolerance);
    EXPECT_NEAR(virial.yy, virial_by_strain(1, 1, nullptr), tolerance);
    EXPECT_NEAR(virial.zz, virial_by_strain(2, 2, nullptr), tolerance);
    // A term that holds on to the laboratory exerts a torque, and then has no symmetric virial.
    const ListedTerms& first = sample.system.listed_terms.front();
    if (first.anchors.empty() && first.form != form_index<ListedForm, TiltRestraint>) {
        EXPECT_NEAR(virial.xy, virial_by_strain(0, 1, &Box::xy), tolerance);
        EXPECT_NEAR(virial.xz, virial_by_strain(0, 2, &Box::xz), tolerance);
        EXPECT_NEAR(virial.yz, virial_by_strain(1, 2, &Box::yz), tolerance);
    }
}

template <class Real>
struct Tables {
    const ForceField& force_field;

    Cubic<Real> piece(Single index) const {
        const Cubic<double>& c = force_field.spline_pieces.at(static_cast<std::size_t>(index.value));
        return {c.c0, c.c1, c.c2, c.c3};
    }
};

Vec3d widened(const Vec3<Single>& a) { return {a.x.value, a.y.value, a.z.value}; }

/// The error of the pulls in single precision, relative to them. Both precisions get the same rounded arms.
double single_precision_error(const ListedTerms& term, const std::vector<Vec3d>& arms) {
    const ForceField force_field = bare_chain().system.force_field;
    return visit_form<ListedForm>(term.form, [&]<class Form>(Form) {
        Arms<Single, Form::atom_count> narrow;
        Arms<double, Form::atom_count> wide;
        for (std::size_t k = 0; k < wide.size(); ++k) {
            narrow[k] = vec3_cast<Single>(arms[k]);
            wide[k] = widened(narrow[k]);
        }
        const auto load = [&](std::size_t k) { return term.parameters[k]; };
        const auto rough =
            evaluate_listed<Form, Single>(narrow, load_parameters<Form, Single>(load), Tables<Single>{force_field});
        const auto exact =
            evaluate_listed<Form, double>(wide, load_parameters<Form, double>(load), Tables<double>{force_field});
        double error = 0;
        double size = 0;
        for (std::size_t k = 0; k < wide.size(); ++k) {
            error += squared_length(widened(rough.pulls[k]) - exact.pulls[k]);
            size += squared_length(exact.pulls[k]);
        }
        return sqrt(error / max(size, 1e-30));
    });
}

ListedTerms term_named(const std::string& name) {
    const std::vector<ListedExample> examples = listed_examples();
    return std::ranges::find(examples, name, &ListedExample::name)->term;
}

TEST(ListedForms, EachHasAnExample) {
    std::set<std::size_t> untried;
    for (std::size_t form = 0; form <= form_index<ListedForm, ConstantForce>; ++form) {
        untried.insert(form);
    }
    for (const ListedExample& example : listed_examples()) {
        untried.erase(example.term.form);
    }
    EXPECT_EQ(untried, std::set<std::size_t>());
}

TEST(ListedForms, GiveIndependentEnergies) {
    for (const ListedExample& example : listed_examples()) {
        const Frame frame = evaluate(chain_with(example.term));
        const SplitEnergy& energy = frame.totals.listed.at(0);
        const double tolerance = 2e-5 * max(abs(example.energy.other) + abs(example.energy.coulomb), 1);
        EXPECT_NEAR(energy.other, example.energy.other, tolerance) << example.name;
        EXPECT_NEAR(energy.coulomb, example.energy.coulomb, tolerance) << example.name;
        EXPECT_NEAR(std::accumulate(frame.atom_energies.begin(), frame.atom_energies.end(), 0.0),
                    energy.other + energy.coulomb, 1e-12)
            << example.name;
    }
}

TEST(ListedForms, ForcesAndVirialsFollowFromTheEnergy) {
    for (const ListedExample& example : listed_examples()) {
        SCOPED_TRACE(example.name);
        expect_forces_and_virial_follow_from_energy(chain_with(example.term));
    }
}

TEST(ListedForms, KeepTheirDigitsInSinglePrecision) {
    const std::vector<Vec3d> arms{{0.12, 0.06, -0.05}, {0.05, 0.14, 0.04}, {0.14, 0.03, 0.06}, {0.04, 0.1, 0.11}};
    for (const ListedExample& example : listed_examples()) {
        EXPECT_LT(single_precision_error(example.term, arms), 5e-6) << example.name;
    }
}

TEST(ListedForms, KeepTheirDigitsNearlyStraightAndNearlyPlanar) {
    const Vec3d in{0.1, 0.05, 0.02};
    const Vec3d axis{0.03, 0.12, -0.04};
    const ListedTerms straight{{.form = form_index<ListedForm, HarmonicAngle>, .parameters = {pi, 300}}};
    const ListedTerms planar{{.form = form_index<ListedForm, HarmonicDihedral>, .parameters = {1, 0, 40, 0}}};
    // An angle from its cosine would have no digit left at 0.02 degrees.
    for (const double sign : {1.0, -1.0}) {
        const Vec3d out = sign * in + 3e-3 * cross(in, axis);
        EXPECT_LT(single_precision_error(straight, {in, out}), 2e-3);
        EXPECT_LT(single_precision_error(term_named("harmonic_angle"), {in, out}), 5e-4);
        EXPECT_LT(single_precision_error(planar, {in, axis, out}), 5e-4);
        EXPECT_LT(single_precision_error(term_named("long_fourier_dihedral"), {in, axis, out}), 5e-6);
        EXPECT_LT(single_precision_error(term_named("torsion_map"), {in, axis, out, axis + in}), 5e-6);
    }
}

TEST(ListedForms, AtomsInLineFeelNoSidewaysForce) {
    for (const char* name :
         {"harmonic_angle", "cosine_angle", "long_fourier_dihedral", "harmonic_dihedral", "torsion_map"}) {
        Sample sample = chain_with(term_named(name));
        for (std::size_t atom = 0; atom < 5; ++atom) {
            sample.state.positions[atom] = static_cast<double>(atom) * Vec3d{0.125, 0.0625, 0};
        }
        for (const Vec3d& force : evaluate(sample).forces) {
            EXPECT_LT(squared_length(force), 1e-20) << name;
        }
    }
}

TEST(ListedForms, AnOverstretchedFeneBondNamesItsAtom) {
    Sample sample = chain_with(term_named("fene_bond"));
    sample.state.positions[0].x -= 0.1;
    EXPECT_THROW(evaluate(sample), Error);
}

TEST(ListedForms, ThoseOfExcludedPairsCountAsPairEnergy) {
    Sample sample = chain_with(term_named("explicit_pair"));
    sample.system.energy_group_count = 2;
    sample.system.energy_groups = {0, 1, 1, 1, 1, 1};
    sample.system.listed_terms[0].group_pair = 1;
    const Totals totals = evaluate(sample).totals;
    EXPECT_NEAR(totals.van_der_waals, 1.5339, 1e-4);
    EXPECT_NEAR(totals.coulomb, -58.222, 1e-3);
    EXPECT_EQ(totals.group_pairs.at(1).coulomb, totals.coulomb);
    EXPECT_EQ(totals.potential_energy(), totals.van_der_waals + totals.coulomb);
}

TEST(InstanceBuilder, SharesEqualRows) {
    InstanceBuilder builder(3);
    builder.add(std::array{0, 1}, std::array{0.1, 5.0});
    builder.add(std::array{1, 2}, std::array{0.2, 5.0});
    builder.add(std::array{2, 3}, std::array{0.1, 5.0});
    const FormInstances instances = std::move(builder).finish();
    EXPECT_EQ(instances.atoms, (std::vector{0, 1, 1, 2, 2, 3}));
    EXPECT_EQ(instances.rows, (std::vector{0, 1, 0}));
    EXPECT_EQ(instances.parameters, (std::vector{0.1, 5.0, 0.2, 5.0}));
}

/// The chain's last atom is the site, and a spring ties it to the one before.
Sample chain_with_sites(std::vector<SiteLevel> levels) {
    Sample sample = chain_with({{form_index<ListedForm, HarmonicBond>, {4, 5}, {0}, {0.1, 900}}});
    sample.system.masses[5] = 0;
    sample.system.virtual_sites = std::move(levels);
    return sample;
}

TEST(Sites, LieWhereGromacsPutsThemInAnyImage) {
    for (const SiteExample& example : site_examples()) {
        Sample sample = chain_with_sites({{.constructed = {example.site}}});
        State& state = sample.state;
        state.positions[1] += state.box.span({1, 0, -2});
        state.images[0] = {1, 2, 3};
        place_sites(sample.system.virtual_sites, state.box, state.positions, state.images);
        EXPECT_LT(sqrt(squared_length(state.positions[5] - example.position)), 1e-5) << example.name;
        EXPECT_EQ(state.images[5], state.images[0]);
    }
}

TEST(Sites, ForcesAndVirialsFollowFromTheEnergy) {
    for (const SiteExample& example : site_examples()) {
        SCOPED_TRACE(example.name);
        expect_forces_and_virial_follow_from_energy(chain_with_sites({{.constructed = {example.site}}}));
    }
}

TEST(Sites, MayRestOnOtherSites) {
    const SiteLevel mean{
        .weighted = {.sites = {3}, .starts = {0, 3}, .parents = {2, 4, 0}, .weights = {0.9, 0.6, -0.5}}};
    Sample sample = chain_with_sites({mean, {.constructed = {site_examples().back().site}}});
    sample.system.masses[3] = 0;
    EXPECT_LT(squared_length(evaluate(sample).state.positions[3] - Vec3d{1.363, 1.378, 1.015}), 1e-28);
    expect_forces_and_virial_follow_from_energy(sample);
}

TEST(Sites, KeepTheirDigitsInSinglePrecision) {
    const std::vector<Vec3d> arms{{0.12, 0.06, -0.05}, {0.17, 0.2, -0.01}, {0.31, 0.23, -0.07}};
    const Vec3d force{1, -2, 3};
    for (const SiteExample& example : site_examples()) {
        visit_form<SiteForm>(example.site.form, [&]<class Form>(Form) {
            SiteArms<Single, Form::atom_count> narrow;
            SiteArms<double, Form::atom_count> wide;
            for (std::size_t k = 0; k < wide.size(); ++k) {
                narrow[k] = vec3_cast<Single>(wide[k] = arms[k]);
            }
            const auto load = [&](std::size_t k) { return example.site.parameters[k]; };
            const auto rough = load_parameters<Form, Single>(load);
            const auto exact = load_parameters<Form, double>(load);
            EXPECT_LT(squared_length(widened(Form::place(narrow, rough)) - Form::place(wide, exact)), 1e-14)
                << example.name;
            EXPECT_LT(squared_length(widened(Form::spread(narrow, vec3_cast<Single>(force), rough)[0]) -
                                     Form::spread(wide, force, exact)[0]),
                      1e-10)
                << example.name;
        });
    }
}

}  // namespace
}  // namespace brisk::test
