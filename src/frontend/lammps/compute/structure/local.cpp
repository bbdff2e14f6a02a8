// Computes with a value for each pair, bond, angle, dihedral or improper whose atoms are all in the group.

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "frontend/lammps/compute/inputs.h"
#include "frontend/lammps/compute/structure/pair_terms.h"
#include "frontend/lammps/compute/table.h"
#include "frontend/lammps/run/runner.h"
#include "frontend/lammps/run/translation.h"
#include "physics/bonded/registry.h"

namespace brisk::lammps {
namespace {

/// Stands for pairs beside the indices into Topology::kinds.
constexpr std::size_t local_pairs = 4;

struct LocalTerm {
    std::array<std::uint32_t, 4> atoms{};
    std::array<Vec3d, 3> arms{};  ///< From each atom to the next.
    int type = 0;
    PairTerm<double> along_arm{};  ///< Of a pair or a bond.
};

/// In order of the atom that LAMMPS keeps them with.
std::vector<LocalTerm> bonded_terms(const Snapshot& now, Groups group, std::size_t kind) {
    const BondedTerms& terms = now.world.topology.kinds[kind];
    const AtomIndex index(now.world.atoms.ids);
    const Box box = now.domain.box();
    std::vector<LocalTerm> found;
    for (std::size_t term = 0; term < terms.size(); ++term) {
        LocalTerm entry{.type = terms.types[term] + 1};
        const std::span atoms = std::span(entry.atoms).first(terms.arity);
        std::ranges::transform(terms.atoms_of(term), atoms.begin(),
                               [&](std::int64_t id) { return index.find(id).value(); });
        for (std::size_t k = 0; k + 1 < atoms.size(); ++k) {
            entry.arms[k] = box.shortest_image(now.positions[atoms[k + 1]] - now.positions[atoms[k]]);
        }
        if (std::ranges::all_of(atoms, [&](std::uint32_t atom) { return now.world.atoms.in(atom, group); })) {
            found.push_back(entry);
        }
    }
    std::ranges::stable_sort(found, {}, [kind](const LocalTerm& entry) { return entry.atoms[kind == 0 ? 0 : 1]; });
    return found;
}

struct SplineTables {
    const ForceField& force_field;

    Cubic<double> piece(double index) const { return force_field.spline_pieces[static_cast<std::size_t>(index)]; }
};

PairTerm<double> listed_pair_term(const System& system, const ListedTerms& list, std::size_t instance,
                                  const Vec3d& arm) {
    return visit_form<ListedForm>(list.form, [&]<class Form>(Form) {
        if constexpr (Form::atom_count == 2) {
            const double* const row = &list.parameters[list.rows[instance] * parameter_count<Form>];
            const auto parameters = load_parameters<Form, double>([&](std::size_t k) { return row[k]; });
            const auto term = evaluate_listed<Form, double>({arm}, parameters, SplineTables{system.force_field});
            return PairTerm<double>{term.energy, dot(term.pulls[0], arm) / squared_length(arm)};
        } else {
            return PairTerm<double>{};
        }
    });
}

void add_bond_forces(std::span<LocalTerm> bonds, const System& system, const Translation& translation) {
    std::map<std::pair<std::int32_t, std::int32_t>, LocalTerm*> by_atoms;
    for (LocalTerm& bond : bonds) {
        by_atoms[{bond.atoms[0], bond.atoms[1]}] = &bond;
    }
    for (std::size_t index = 0; index < system.listed_terms.size(); ++index) {
        const ListedTerms& list = system.listed_terms[index];
        for (std::size_t instance = 0; translation.kind_of(index) == 0U && instance < list.size(); ++instance) {
            if (const auto found = by_atoms.find({list.atoms[2 * instance], list.atoms[2 * instance + 1]});
                found != by_atoms.end()) {
                PairTerm<double>& sum = found->second->along_arm;
                const PairTerm<double> term = listed_pair_term(system, list, instance, found->second->arms[0]);
                sum = {sum.energy + term.energy, sum.force_over_r + term.force_over_r};
            }
        }
    }
}

std::vector<LocalTerm> pairs_in_range(const NeighborSearch& search, const Snapshot& now, Groups group,
                                      bool with_forces) {
    const System& system = search.system(now);
    const ForceField& field = system.force_field;
    if (with_forces) {
        require_pairwise(system, "pair/local");
    }
    const bool has_one_range = !field.embedding_layers.empty() || !field.three_body_layers.empty();
    std::vector<std::vector<LocalTerm>> by_atom(now.atom_count());
    search.for_each(
        now, {search.pair_cutoff(now), group, group, true}, [&](std::size_t atom, std::span<Neighbor> neighbors, int) {
            for (const Neighbor& other : neighbors) {
                const std::size_t types =
                    static_cast<std::size_t>(system.types[atom]) * field.type_count + system.types[other.atom];
                const auto reaches = [&](const PairLayer& layer) {
                    return other.squared_distance < square(layer.cutoff[types]);
                };
                if (has_one_range || std::ranges::any_of(field.pair_layers, reaches)) {
                    const bool is_rising = atom <= other.atom;
                    const auto own = static_cast<std::uint32_t>(atom);
                    by_atom[atom].push_back(
                        {.atoms = {std::min(own, other.atom), std::max(own, other.atom)},
                         .arms = {is_rising ? other.offset : -other.offset},
                         .along_arm = with_forces ? term_between(now, system, atom, other) : PairTerm<double>{}});
                }
            }
        });
    std::vector<LocalTerm> pairs;
    for (const std::vector<LocalTerm>& own : by_atom) {
        pairs.insert(pairs.end(), own.begin(), own.end());
    }
    std::ranges::stable_sort(pairs, {}, &LocalTerm::atoms);
    return pairs;
}

double length_of(const Vec3d& vector) { return std::sqrt(squared_length(vector)); }

double in_degrees(double sine, double cosine) { return std::atan2(sine, cosine) * 180 / std::numbers::pi; }

double torsion_angle(const LocalTerm& term) {
    const auto& [a, b, c] = term.arms;
    return in_degrees(length_of(b) * dot(a, cross(b, c)), dot(cross(a, b), cross(b, c)));
}

using LocalValue = std::function<double(const LocalTerm&, const Atoms&)>;

LocalValue local_value(std::string_view name) {
    if (name == "dist") {
        return [](const LocalTerm& term, const Atoms&) { return length_of(term.arms[0]); };
    }
    if (name == "eng" || name == "engpot") {
        return [](const LocalTerm& term, const Atoms&) { return term.along_arm.energy; };
    }
    if (name == "force") {
        return
            [](const LocalTerm& term, const Atoms&) { return term.along_arm.force_over_r * length_of(term.arms[0]); };
    }
    if (name.size() == 2) {
        return [is_force = name[0] == 'f', axis = name[1] - 'x'](const LocalTerm& term, const Atoms&) {
            return (is_force ? -term.along_arm.force_over_r : -1) * term.arms[0][axis];
        };
    }
    if (name == "theta") {
        return [](const LocalTerm& term, const Atoms&) {
            return in_degrees(length_of(cross(term.arms[0], term.arms[1])), -dot(term.arms[0], term.arms[1]));
        };
    }
    if (name == "phi" || name == "chi") {
        return [has_sign = name == "phi"](const LocalTerm& term, const Atoms&) {
            return has_sign ? torsion_angle(term) : std::abs(torsion_angle(term));
        };
    }
    if (name.ends_with("type")) {
        return [](const LocalTerm& term, const Atoms&) { return term.type; };
    }
    return [is_type = name.starts_with("ptype"), place = name.back() - '1'](const LocalTerm& term, const Atoms& atoms) {
        return static_cast<double>(is_type ? atoms.types[term.atoms[place]] + 1 : atoms.ids[term.atoms[place]]);
    };
}

void take_local_values(Job& job, Words& words, Compute& compute, std::size_t kind,
                       std::initializer_list<std::string_view> names) {
    if (kind != local_pairs) {
        job.world.require_bonded_kind(kind);
    }
    std::vector<LocalValue> values;
    bool with_forces = false;
    do {
        const std::string_view name = words.choice("value", names);
        with_forces |= name.starts_with("eng") || name.starts_with('f');
        values.push_back(local_value(name));
    } while (!words.done());
    compute.splits_coulomb = kind == local_pairs;
    compute.compile = [=](const Scope& scope, const Compute& self) {
        const auto make = [=, group = self.group, search = NeighborSearch(scope.job),
                           &runner = scope.job.runner](const Snapshot& now) {
            std::vector<LocalTerm> terms =
                kind == local_pairs ? pairs_in_range(search, now, group, with_forces) : bonded_terms(now, group, kind);
            if (kind == 0 && with_forces) {
                add_bond_forces(terms, search.system(now), runner.translation());
            }
            Table table(terms.size(), values.size());
            for (std::size_t row = 0; row < terms.size(); ++row) {
                std::ranges::transform(values, table[row].begin(),
                                       [&](const LocalValue& value) { return value(terms[row], now.world.atoms); });
            }
            return table;
        };
        return ComputeOutputs{.local =
                                  Tabulation{self, NeighborSearch::needs, make}.columns(Shape::vector, values.size())};
    };
}

}  // namespace

void compute_pair_local(Job& job, Words& words, Compute& compute) {
    take_local_values(job, words, compute, local_pairs, {"dist", "dx", "dy", "dz", "eng", "force", "fx", "fy", "fz"});
}

void compute_bond_local(Job& job, Words& words, Compute& compute) {
    take_local_values(job, words, compute, 0, {"dist", "dx", "dy", "dz", "engpot", "force", "fx", "fy", "fz"});
}

void compute_angle_local(Job& job, Words& words, Compute& compute) {
    take_local_values(job, words, compute, 1, {"theta"});
}

void compute_dihedral_local(Job& job, Words& words, Compute& compute) {
    take_local_values(job, words, compute, 2, {"phi"});
}

void compute_improper_local(Job& job, Words& words, Compute& compute) {
    take_local_values(job, words, compute, 3, {"chi"});
}

void compute_property_local(Job& job, Words& words, Compute& compute) {
    const std::string_view first = words.peek();
    if (first.starts_with('b')) {
        take_local_values(job, words, compute, 0, {"batom1", "batom2", "btype"});
    } else if (first.starts_with('a')) {
        take_local_values(job, words, compute, 1, {"aatom1", "aatom2", "aatom3", "atype"});
    } else if (first.starts_with('d')) {
        take_local_values(job, words, compute, 2, {"datom1", "datom2", "datom3", "datom4", "dtype"});
    } else if (first.starts_with('i')) {
        take_local_values(job, words, compute, 3, {"iatom1", "iatom2", "iatom3", "iatom4", "itype"});
    } else {
        take_local_values(job, words, compute, local_pairs, {"patom1", "patom2", "ptype1", "ptype2"});
    }
}

}  // namespace brisk::lammps
