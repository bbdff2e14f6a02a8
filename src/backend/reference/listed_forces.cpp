#include "backend/reference/listed_forces.h"

#include "physics/bonded/registry.h"

namespace brisk::reference {
namespace {

constexpr int most_atoms = 5;
using AnyArms = Arms<double, most_atoms>;
using AnyTerm = ListedTerm<double, most_atoms>;

struct Tables {
    const ForceField& force_field;

    Cubic<double> piece(double index) const { return force_field.spline_pieces.at(static_cast<std::size_t>(index)); }
};

/// A form without its type, so that one loop serves them all.
struct AnyForm {
    std::size_t atom_count, parameter_count;
    AnyTerm (*evaluate)(const AnyArms& arms, const double* row, const Tables& tables);
};

template <class Form>
AnyTerm evaluate_any(const AnyArms& any_arms, const double* row, const Tables& tables) {
    static_assert(Form::atom_count <= most_atoms);
    Arms<double, Form::atom_count> arms;
    std::copy_n(any_arms.begin(), arms.size(), arms.begin());
    const auto term = evaluate_listed<Form, double>(
        arms, load_parameters<Form, double>([&](std::size_t k) { return row[k]; }), tables);
    AnyTerm any_term{.energy = term.energy, .coulomb = term.coulomb};
    std::ranges::copy(term.pulls, any_term.pulls.begin());
    return any_term;
}

SplitEnergy add_terms(const ListedTerms& terms, const Tables& tables, const Box& box, std::span<const Vec3d> positions,
                      Forces& forces) {
    const AnyForm form = visit_form<ListedForm>(terms.form, []<class Form>(Form) {
        return AnyForm{Form::atom_count, parameter_count<Form>, evaluate_any<Form>};
    });
    SplitEnergy sum;
    for (std::size_t index = 0; index < terms.size(); ++index) {
        const std::span atoms = std::span(terms.atoms).subspan(index * form.atom_count, form.atom_count);
        AnyArms arms;
        Vec3d anchor_offset;
        if (!terms.anchors.empty()) {
            const Anchor& anchor = terms.anchors[index];
            anchor_offset = anchor.offset;
            arms[0] = box.shortest_image(positions[atoms[0]] - box.from_fractional(anchor.fraction) - anchor.offset);
        }
        for (std::size_t k = 0; k + 1 < atoms.size(); ++k) {
            arms[k] = box.shortest_image(positions[atoms[k + 1]] - positions[atoms[k]]);
        }
        const AnyTerm term = form.evaluate(arms, &terms.parameters[terms.rows[index] * form.parameter_count], tables);

        Tensor virial;
        if (atoms.size() == 1) {
            forces.on_atom[atoms[0]] += term.pulls[0];
            virial = outer(arms[0] + anchor_offset, term.pulls[0]);
        }
        for (std::size_t k = 0; k + 1 < atoms.size(); ++k) {
            forces.on_atom[atoms[k]] -= term.pulls[k];
            forces.on_atom[atoms[k + 1]] += term.pulls[k];
            virial += outer(arms[k], term.pulls[k]);
        }
        const double share = 1.0 / static_cast<double>(atoms.size());
        for (const std::int32_t atom : atoms) {
            forces.energy[atom] += share * (term.energy + term.coulomb);
            forces.virial[atom] += share * virial;
        }
        sum.other += term.energy;
        sum.coulomb += term.coulomb;
    }
    return sum;
}

}  // namespace

std::vector<SplitEnergy> add_listed_forces(const System& system, const Box& box, std::span<const Vec3d> positions,
                                           Forces& forces) {
    std::vector<SplitEnergy> energies;
    energies.reserve(system.listed_terms.size());
    for (const ListedTerms& terms : system.listed_terms) {
        energies.push_back(add_terms(terms, {system.force_field}, box, positions, forces));
    }
    return energies;
}

}  // namespace brisk::reference
