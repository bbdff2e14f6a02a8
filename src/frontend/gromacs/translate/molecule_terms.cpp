#include "frontend/gromacs/translate/molecule_terms.h"

#include <algorithm>
#include <map>

#include "frontend/gromacs/units.h"
#include "model/column_builder.h"
#include "model/instance_builder.h"
#include "physics/bonded/registry.h"

namespace brisk::gromacs {
namespace {

/// The axes along which distance counts, for geometries 1 to 8: a sphere, a cylinder along z, three layers and three
/// cylinders.
constexpr std::array<Vec3d, 8> flat_bottom_axes{
    {{1, 1, 1}, {1, 1, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 1, 1}, {1, 0, 1}, {1, 1, 0}}};

/// Turns the terms of one function into forms.
class Converter {
public:
    explicit Converter(const TermContext& context) : context_(context) {}

    void convert(const Terms& terms, std::vector<MoleculeTerms>& converted) {
        for (std::size_t term = 0; term < terms.size(); ++term) {
            atoms_ = terms.atoms_of(term);
            add_term(terms.function, terms.parameters_of(term));
        }
        for (const auto& [atoms, series] : torsions_) {
            atoms_ = atoms;
            if (series.order() > 3) {
                add<LongFourierDihedral>(series);
            } else if (series.order() > 0 || series.of_cosine[0] != 0) {
                add<ShortFourierDihedral>(series);
            }
        }
        for (auto& [form, builder] : builders_) {
            converted.push_back({terms.function, std::move(builder).finish()});
        }
    }

private:
    template <class Form>
    void add_prepared(const typename Form::template Parameters<double>& parameters) {
        constexpr std::size_t form = form_index<ListedForm, Form>;
        builders_.try_emplace(form, form).first->second.add(atoms_, flatten(parameters));
    }

    template <class Form, class... Arguments>
    void add(const Arguments&... arguments) {
        add_prepared<Form>(Form::prepare(arguments...));
    }

    /// All lines on the same four atoms become one term.
    TorsionSeries& torsion() {
        const std::array forward{atoms_[0], atoms_[1], atoms_[2], atoms_[3]};
        return torsions_[std::min(forward, {atoms_[3], atoms_[2], atoms_[1], atoms_[0]})];
    }

    void add_periodic(double phase, double amplitude, int multiplicity) {
        if (std::abs(multiplicity) > TorsionSeries::highest_order) {
            add<PeriodicDihedral>(phase, amplitude, multiplicity);
        } else {
            torsion().add_periodic(phase, amplitude, multiplicity);
        }
    }

    /// The coefficients are for powers of cos(phi - 180 degrees).
    void add_cosine_powers(std::span<const double> coefficients) {
        for (int power = 0; power < std::ssize(coefficients); ++power) {
            torsion().add_cosine_power(power % 2 == 0 ? coefficients[power] : -coefficients[power], power);
        }
    }

    void add_pair(double c6, double c12, double charge_product) {
        add<ExplicitPair>(c6, c12, context_.coulomb_constant * charge_product);
    }

    void add_term(Function function, std::span<const double> p) {
        switch (function) {
            case Function::bond:
            case Function::harmonic_potential:
                return add<HarmonicBond>(p[0], p[1]);
            case Function::g96_bond:
                return add<SquaredLengthBond>(p[0], p[1]);
            case Function::morse_bond:
                return add<MorseBond>(p[0], p[1], p[2]);
            case Function::cubic_bond:
                return add<PolynomialBond>(p[0], p[1], p[1] * p[2], 0.0);
            case Function::fene_bond:
                return add<FeneBond>(p[0], p[1]);
            case Function::restraint_bond:
                return add<FlatBottomedBond>(p[0], p[1], p[2], p[3]);
            case Function::angle:
                return add<HarmonicAngle>(p[0] * degree, p[1]);
            case Function::g96_angle:
                return add<CosineAngle>(p[0] * degree, p[1]);
            case Function::restricted_angle:
                return add<RestrictedAngle>(p[0] * degree, p[1]);
            case Function::linear_angle:
                return add<LinearAngle>(p[0], p[1]);
            case Function::cross_bond_bond:
                return add<BondBondCross>(p[0], p[1], p[2]);
            case Function::cross_bond_angle:
                return add<BondSpanCross>(p[0], p[1], p[2], p[3]);
            case Function::urey_bradley:
                return add<UreyBradleyAngle>(p[0] * degree, p[1], p[2], p[3]);
            case Function::quartic_angle:
                return add<PolynomialAngle>(p[0] * degree, p[1], p[2], p[3], p[4], p[5]);
            case Function::proper_dihedral:
            case Function::periodic_improper:
                return add_periodic(p[0] * degree, p[1], static_cast<int>(p[2]));
            case Function::ryckaert_bellemans:
            case Function::fourier_dihedral:
                return add_cosine_powers(p);
            case Function::restricted_dihedral:
                return add<RestrictedDihedral>(p[0] * degree, p[1]);
            case Function::bending_torsion:
                return add<BendingTorsion>(p[0], p[1], p[2], p[3], p[4], p[5]);
            case Function::improper_dihedral:
                return add<HarmonicDihedral>(p[0] * degree, p[1]);
            case Function::cmap:
                return add_prepared<TorsionMap>(context_.maps[static_cast<std::size_t>(p[0])]);
            case Function::pair:
                return add_pair(p[0], p[1],
                                context_.fudge_qq * context_.charges[atoms_[0]] * context_.charges[atoms_[1]]);
            case Function::charged_pair:
                return add_pair(p[3], p[4], p[0] * p[1] * p[2]);
            case Function::nonbonded_pair:
                return add_pair(p[2], p[3], p[0] * p[1]);
            case Function::position_restraint:
                return add<PositionRestraint>(Vec3d{p[0], p[1], p[2]});
            case Function::flat_bottom:
                return add<FlatBottomedRestraint>(flat_bottom_axes.at(static_cast<std::size_t>(p[0]) - 1), p[1], p[2]);
            case Function::angle_restraint:
                return add<AngleRestraint>(p[0] * degree, p[1], static_cast<int>(p[2]));
            case Function::angle_restraint_z:
                return add<TiltRestraint>(p[0] * degree, p[1], static_cast<int>(p[2]));
            case Function::dihedral_restraint:
                return add<HarmonicDihedral>(p[0] * degree, p[2], p[1] * degree);
            default:
                return;  // Connections, constraints and sites.
        }
    }

    const TermContext& context_;
    std::span<const std::int32_t> atoms_;
    std::map<std::size_t, InstanceBuilder> builders_;
    std::map<std::array<std::int32_t, 4>, TorsionSeries> torsions_;
};

}  // namespace

std::vector<MoleculeTerms> molecule_terms(const Interactions& interactions, const TermContext& context) {
    std::vector<MoleculeTerms> converted;
    for (const Terms& terms : interactions) {
        Converter(context).convert(terms, converted);
    }
    return converted;
}

}  // namespace brisk::gromacs
