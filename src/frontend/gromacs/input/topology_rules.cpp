#include "frontend/gromacs/input/topology_rules.h"

#include <fmt/core.h>

#include <algorithm>

#include <map>

namespace brisk::gromacs {
namespace {

/// For each atom, how many times it is built as a site.
std::vector<int> count_constructions(const MoleculeType& molecule) {
    std::vector<int> counts(molecule.atoms.size());
    for (const Terms& terms : molecule.interactions) {
        for (std::size_t term = 0; is_site(terms.function) && term < terms.size(); ++term) {
            const std::int32_t site = terms.atoms_of(term)[0];
            const bool continues =
                terms.function == Function::site_n && term > 0 && terms.atoms_of(term - 1)[0] == site;
            counts[site] += continues ? 0 : 1;
        }
    }
    return counts;
}

/// For each atom that has sites with no other parent, itself and those sites.
std::map<std::int32_t, std::vector<std::int32_t>> coincident_atoms(const MoleculeType& molecule) {
    std::map<std::int32_t, std::vector<std::int32_t>> stacks;
    for (const Function function : {Function::site_1, Function::site_n}) {
        const Terms& terms = molecule.interactions[function];
        for (std::size_t term = 0; term < terms.size(); ++term) {
            if (function == Function::site_1 || terms.parameters_of(term)[0] == 1) {
                const std::int32_t site = terms.atoms_of(term)[0], parent = terms.atoms_of(term)[1];
                stacks.try_emplace(parent, 1, parent).first->second.push_back(site);
            }
        }
    }
    return stacks;
}

void check_molecule(const MoleculeType& molecule, Problems& problems) {
    const auto report = [&](Severity severity, std::size_t atom, std::string_view text) {
        problems.add(severity, molecule.place,
                     fmt::format("atom {} ({}) of {} {}", atom + 1, molecule.atoms[atom].name, molecule.name, text));
    };
    const std::vector<int> constructions = count_constructions(molecule);
    // Shell particles are massless too, and have been reported under their own name.
    const bool may_have_shells = problems.count(Severity::unsupported) > 0;
    for (std::size_t index = 0; index < molecule.atoms.size(); ++index) {
        const Atom& atom = molecule.atoms[index];
        if (constructions[index] != (atom.is_site ? 1 : 0)) {
            report(Severity::error, index,
                   fmt::format("is a virtual site, so it needs one construction, but has {}", constructions[index]));
        } else if (atom.is_site && atom.mass != 0) {
            report(Severity::error, index, fmt::format("is a virtual site, but has a mass of {:g}", atom.mass));
        } else if (!atom.is_site && (atom.mass < 0 || (atom.mass == 0 && !may_have_shells))) {
            report(Severity::error, index, fmt::format("has a mass of {:g}, but is not a virtual site", atom.mass));
        }
    }
    for (const Function function : {Function::constraint, Function::unbonded_constraint, Function::settle}) {
        const Terms& terms = molecule.interactions[function];
        for (const std::int32_t atom : terms.atoms) {
            if (molecule.atoms[atom].is_site) {
                report(Severity::error, atom, "is a virtual site, so it cannot be constrained");
            }
        }
        for (std::size_t term = 0; term < terms.size(); ++term) {
            const auto lengths = terms.parameters_of(term);
            if (function != Function::settle && lengths[0] == 0) {
                report(Severity::unsupported, terms.atoms_of(term)[0],
                       "has a flexible constraint, which is not supported");
            } else if (lengths[0] <= 0 ||
                       (function == Function::settle && !(lengths[1] > 0 && lengths[1] < 2 * lengths[0]))) {
                report(Severity::error, terms.atoms_of(term)[0], "has a constraint of an impossible length");
            }
        }
    }
}

}  // namespace

void keep_distinct_types(Topology& topology, const std::function<LennardJones(int, int)>& parameters) {
    std::vector<int> used;
    std::map<int, std::int32_t> new_types;
    for (const MoleculeType& molecule : topology.molecule_types) {
        for (const Atom& atom : molecule.atoms) {
            if (new_types.emplace(atom.type, 0).second) {
                used.push_back(atom.type);
            }
        }
    }
    std::vector<int> distinct;
    std::map<std::vector<double>, std::int32_t> rows;
    for (const int type : used) {
        std::vector<double> row;
        for (const int other : used) {
            const LennardJones pair = parameters(type, other);
            row.insert(row.end(), {pair.c6, pair.c12});
        }
        const auto [twin, is_new] = rows.emplace(std::move(row), distinct.size());
        new_types[type] = twin->second;
        if (is_new) {
            distinct.push_back(type);
        }
    }
    for (MoleculeType& molecule : topology.molecule_types) {
        for (Atom& atom : molecule.atoms) {
            atom.type = new_types[atom.type];
        }
    }
    topology.type_count = distinct.size();
    for (const int a : distinct) {
        for (const int b : distinct) {
            topology.lennard_jones.push_back(parameters(a, b));
        }
    }
}

void exclude_coincident_sites(Topology& topology) {
    for (MoleculeType& molecule : topology.molecule_types) {
        const auto is_inert = [&](const Atom& a, const Atom& b) {
            return a.charge * b.charge == 0 &&
                   topology.lennard_jones[a.type * topology.type_count + b.type] == LennardJones{};
        };
        for (const auto& stack : coincident_atoms(molecule)) {
            for (const std::int32_t atom : stack.second) {
                std::vector<std::int32_t>& excluded = molecule.exclusions[atom];
                for (const std::int32_t other : stack.second) {
                    if (other != atom && is_inert(molecule.atoms[atom], molecule.atoms[other]) &&
                        !std::ranges::binary_search(excluded, other)) {
                        excluded.insert(std::ranges::lower_bound(excluded, other), other);
                    }
                }
            }
        }
    }
}

void check_topology(const Topology& topology, const std::string& file, Problems& problems) {
    if (topology.atom_count() == 0) {
        problems.add(Severity::error, file, "the system is empty: list its molecules under [ molecules ]");
    }
    for (const MoleculeType& molecule : topology.molecule_types) {
        check_molecule(molecule, problems);
    }
    for (const Terms& terms : topology.intermolecular) {
        const bool is_allowed = !is_chemical_bond(terms.function) && terms.function < Function::constraint &&
                                info(terms.function).atom_count > 1;
        if (terms.size() > 0 && !is_allowed) {
            problems.add(Severity::error, file,
                         fmt::format("[ intermolecular_interactions ] cannot hold terms of the kind \"{}\"; between "
                                     "molecules, a harmonic bond is function 6",
                                     info(terms.function).name));
        }
    }
}

bool has_position_restraints(const MoleculeType& molecule) {
    return molecule.interactions[Function::position_restraint].size() +
               molecule.interactions[Function::flat_bottom].size() >
           0;
}

}  // namespace brisk::gromacs
