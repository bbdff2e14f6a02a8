#include "frontend/gromacs/input/molecule_preparation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "frontend/gromacs/input/sites.h"
#include "frontend/gromacs/units.h"

namespace brisk::gromacs {
namespace {

using Atoms = std::span<const std::int32_t>;
using Values = std::span<const double>;
using Partners = std::vector<std::vector<std::int32_t>>;

void sort_and_thin(std::vector<std::int32_t>& atoms) {
    std::ranges::sort(atoms);
    atoms.erase(std::unique(atoms.begin(), atoms.end()), atoms.end());
}

Partners bound_partners(const MoleculeType& molecule) {
    Partners partners(molecule.atoms.size());
    for (const Terms& terms : molecule.interactions) {
        for (std::size_t term = 0; is_chemical_bond(terms.function) && term < terms.size(); ++term) {
            const Atoms atoms = terms.atoms_of(term);
            partners[atoms[0]].push_back(atoms[1]);
            partners[atoms[1]].push_back(atoms[0]);
        }
    }
    std::ranges::for_each(partners, sort_and_thin);
    return partners;
}

void generate_exclusions(MoleculeDraft& molecule) {
    const Partners partners = bound_partners(molecule);
    std::vector<std::int32_t> reached_from(partners.size(), -1), reached;
    for (std::int32_t atom = 0; atom < std::ssize(partners); ++atom) {
        reached.assign(1, atom);
        reached_from[atom] = atom;
        std::size_t next = 0;
        for (int bonds = 0; bonds < molecule.excluded_bonds && next < reached.size(); ++bonds) {
            for (const std::size_t end = reached.size(); next < end; ++next) {
                for (const std::int32_t partner : partners[reached[next]]) {
                    if (std::exchange(reached_from[partner], atom) != atom) {
                        reached.push_back(partner);
                    }
                }
            }
        }
        std::vector<std::int32_t>& excluded = molecule.exclusions[atom];
        excluded.insert(excluded.end(), reached.begin(), reached.end());
        std::erase(excluded, atom);
        sort_and_thin(excluded);
    }
}

/// GROMACS tells elements by the first letter of an atom's name.
bool is_element(const Atom& atom, char letter) { return equal_but_for_case(atom.name.substr(0, 1), {&letter, 1}); }

std::ptrdiff_t count_hydrogens(const MoleculeType& molecule, Atoms atoms) {
    return std::ranges::count_if(atoms, [&](std::int32_t atom) { return is_element(molecule.atoms[atom], 'H'); });
}

/// Fixes an angle whose arms are both among `bonds` by a constraint between its ends.
void constrain_angles(MoleculeType& molecule, const Terms& bonds, Constrained constrained) {
    std::map<std::pair<std::int32_t, std::int32_t>, double> lengths;
    for (std::size_t bond = 0; bond < bonds.size(); ++bond) {
        lengths.emplace(std::minmax(bonds.atoms_of(bond)[0], bonds.atoms_of(bond)[1]), bonds.parameters_of(bond)[0]);
    }
    const auto constrain = [&](Atoms atoms, Values values) {
        const std::ptrdiff_t hydrogens = count_hydrogens(molecule, atoms);
        const bool is_chosen = constrained == Constrained::all_angles || hydrogens > 1 ||
                               (hydrogens == 1 && is_element(molecule.atoms[atoms[1]], 'O'));
        const auto first = lengths.find(std::minmax(atoms[0], atoms[1]));
        const auto second = lengths.find(std::minmax(atoms[1], atoms[2]));
        if (!is_chosen || first == lengths.end() || second == lengths.end()) {
            return false;
        }
        const double a = first->second, b = second->second;
        const double length = std::sqrt(a * a + b * b - 2 * a * b * std::cos(values[0] * degree));
        molecule.interactions[Function::constraint].add(std::array{atoms[0], atoms[2]}, std::array{length});
        return true;
    };
    for (Terms& angles : molecule.interactions) {
        // The first parameter of a linear angle is no angle, and three atoms in a line cannot be constrained.
        if (is_angle(angles.function) && angles.function != Function::linear_angle) {
            angles.remove_if(constrain);
        }
    }
}

void make_constraints(MoleculeType& molecule, Constrained constrained) {
    for (const Terms& bonds : molecule.interactions) {
        if (is_stiff_bond(bonds.function) && constrained >= Constrained::h_angles) {
            constrain_angles(molecule, bonds, constrained);
        }
    }
    for (Terms& bonds : molecule.interactions) {
        if (is_stiff_bond(bonds.function) && constrained != Constrained::none) {
            bonds.remove_if([&](Atoms atoms, Values values) {
                const bool is_chosen = constrained != Constrained::h_bonds || count_hydrogens(molecule, atoms) > 0;
                if (is_chosen) {
                    molecule.interactions[Function::constraint].add(atoms, values);
                }
                return is_chosen;
            });
        }
    }
}

void repartition(MoleculeType& molecule, double least_mass, Problems& problems) {
    Partners partners = bound_partners(molecule);
    const Terms& waters = molecule.interactions[Function::settle];
    for (std::size_t water = 0; water < waters.size(); ++water) {
        const Atoms atoms = waters.atoms_of(water);
        partners[atoms[1]] = partners[atoms[2]] = {atoms[0]};
    }
    for (std::size_t index = 0; index < molecule.atoms.size(); ++index) {
        Atom& atom = molecule.atoms[index];
        if (atom.mass <= 0 || atom.mass >= least_mass) {
            continue;
        }
        const auto report = [&](Severity severity, std::string_view reason) {
            problems.add(severity, molecule.place,
                         fmt::format("mass-repartition-factor cannot raise atom {} ({}) of {} to a mass of {:g}: {}",
                                     index + 1, atom.name, molecule.name, least_mass, reason));
        };
        if (partners[index].empty()) {
            report(Severity::warning, "it is bound to no atom");
        } else if (partners[index].size() > 1) {
            report(Severity::error, "it is bound to several atoms");
        } else if (Atom& donor = molecule.atoms[partners[index][0]]; donor.mass + atom.mass < 2 * least_mass) {
            report(Severity::error, "the atom that it is bound to would become lighter than that");
        } else {
            donor.mass -= least_mass - std::exchange(atom.mass, least_mass);
        }
    }
}

}  // namespace

MoleculeType prepare_molecule(MoleculeDraft draft, Constrained constrained, Problems& problems) {
    generate_exclusions(draft);
    make_constraints(draft, constrained);
    for (const Terms& terms : draft.interactions) {
        for (std::size_t term = 0; is_site(terms.function) && term < terms.size(); ++term) {
            draft.atoms[terms.atoms_of(term)[0]].is_site = true;
        }
    }
    derive_site_parameters(draft, problems);
    remove_terms_fixed_by_sites(draft);
    remove_idle_terms(draft.interactions);
    return draft;
}

void remove_idle_terms(Interactions& interactions) {
    for (Terms& terms : interactions) {
        const Function function = terms.function;
        if (function == Function::proper_dihedral || function == Function::periodic_improper ||
            function == Function::angle_restraint || function == Function::angle_restraint_z) {
            terms.remove_if([](Atoms, Values values) { return values[1] == 0; });
        } else if ((function >= Function::restraint_bond && function < Function::cmap) ||
                   (function >= Function::position_restraint && function <= Function::dihedral_restraint)) {
            terms.remove_if([](Atoms, Values values) { return std::ranges::count(values, 0.0) == std::ssize(values); });
        }
    }
}

void repartition_masses(std::vector<MoleculeType>& molecules, double factor, Problems& problems) {
    if (factor <= 1) {
        return;
    }
    double lightest = std::numeric_limits<double>::infinity();
    for (const MoleculeType& molecule : molecules) {
        for (const Atom& atom : molecule.atoms) {
            lightest = atom.mass > 0 ? std::min(lightest, atom.mass) : lightest;
        }
    }
    for (MoleculeType& molecule : molecules) {
        repartition(molecule, factor * lightest, problems);
    }
}

}  // namespace brisk::gromacs
