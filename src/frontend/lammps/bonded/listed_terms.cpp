#include "frontend/lammps/bonded/listed_terms.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "frontend/lammps/bonded/bonded_style.h"
#include "frontend/lammps/bonded/end_pairs.h"
#include "frontend/lammps/bonded/torsion_maps.h"
#include "frontend/lammps/state/world.h"
#include "model/system.h"
#include "model/torsion_map_builder.h"

namespace brisk::lammps {
namespace {

Recipe recipe_of(const BondedTerms& terms, int type, const Units& units) {
    Recipe recipe{units};
    const auto missing = [&](std::string_view keyword) {
        return Error(fmt::format("{0}_coeff {1}{2}{3} is missing for {0}_style {4}", terms.name, type + 1,
                                 keyword.empty() ? "" : " ", keyword, terms.style));
    };
    if (terms.coefficients.empty() || terms.coefficients[type].style.empty()) {
        throw missing("");
    }
    const BondedCoefficients& given = terms.coefficients[type];
    const BondedStyle* style = find_style(terms, given.style);
    if (style == nullptr) {
        return recipe;
    }
    std::vector<double> values;
    for (std::size_t set = 0; set < given.sets.size(); ++set) {
        if (!given.sets[set]) {
            throw missing(set == 0 ? "" : style->cross_terms[set - 1].keyword);
        }
        std::ranges::copy(given.sets[set].value(), std::back_inserter(values));
    }
    style->prepare(values, recipe);
    for (const Recipe::Piece& piece : recipe.pieces) {
        if (!std::ranges::all_of(piece.parameters, [](double number) { return std::isfinite(number); })) {
            throw Error(fmt::format("{}_coeff {} gives no finite energy", terms.name, type + 1));
        }
    }
    return recipe;
}

/// The lists of one kind of terms, one for each form.
class Lists {
public:
    /// Where a piece of a recipe goes.
    struct Target {
        ListedTerms* list;
        std::int32_t row;
        std::vector<int> slots;

        void add(std::span<const std::int32_t> atoms) const {
            for (const int slot : slots) {
                list->atoms.push_back(atoms[slot]);
            }
            list->rows.push_back(row);
        }
    };

    Target target_of(const Recipe::Piece& piece) {
        ListedTerms& list = by_form_[piece.form];
        list.form = piece.form;
        const auto row = static_cast<std::int32_t>(list.parameters.size() / piece.parameters.size());
        std::ranges::copy(piece.parameters, std::back_inserter(list.parameters));
        return {&list, row, piece.slots};
    }

    void move_into(System& system) {
        for (auto& entry : by_form_) {
            system.listed_terms.push_back(std::move(entry.second));
        }
    }

private:
    std::map<std::size_t, ListedTerms> by_form_;
};

std::array<std::int32_t, 5> find_atoms(const BondedTerms& terms, std::size_t term, const AtomIndex& index) {
    std::array<std::int32_t, 5> atoms{};
    std::ranges::transform(terms.atoms_of(term), atoms.begin(),
                           [&](std::int64_t id) { return static_cast<std::int32_t>(index.find(id).value()); });
    return atoms;
}

/// Finds the bonds and angles that constraints make rigid.
class Constrained {
public:
    explicit Constrained(std::span<const Constraint> constraints) {
        for (const Constraint& constraint : constraints) {
            pairs_.emplace_back(std::minmax(constraint.first, constraint.second));
        }
        std::ranges::sort(pairs_);
    }

    bool hold(std::span<const std::int32_t> atoms) const {
        return atoms.size() < 4 && has(atoms.front(), atoms.back()) &&
               (atoms.size() == 2 || (has(atoms[0], atoms[1]) && has(atoms[1], atoms[2])));
    }

private:
    using Pair = std::pair<std::int32_t, std::int32_t>;

    bool has(std::int32_t a, std::int32_t b) const {
        return std::ranges::binary_search(pairs_, Pair(std::minmax(a, b)));
    }

    std::vector<Pair> pairs_;
};

void add_kind(const Job& job, std::size_t kind, const AtomIndex& index, const Constrained& constrained,
              System& system) {
    struct Plan {
        Recipe recipe;
        std::vector<Lists::Target> targets;
    };
    const BondedTerms& terms = job.world.topology.kinds[kind];
    if (terms.style == "none" || terms.style == "zero") {
        return;
    }
    Lists lists;
    EndPairs end_pairs(job, system.force_field.coulomb_constant);
    std::vector<std::optional<Plan>> plans(terms.type_count);
    for (std::size_t term = 0; term < terms.size(); ++term) {
        const std::array atoms = find_atoms(terms, term, index);
        if (terms.is_off(term) || constrained.hold(std::span(atoms).first(terms.arity))) {
            continue;
        }
        std::optional<Plan>& plan = plans[terms.types[term]];
        if (!plan) {
            plan.emplace(Plan{recipe_of(terms, terms.types[term], job.world.units)});
            for (const Recipe::Piece& piece : plan->recipe.pieces) {
                plan->targets.push_back(lists.target_of(piece));
            }
        }
        for (const Lists::Target& target : plan->targets) {
            target.add(atoms);
        }
        end_pairs.add(plan->recipe, {atoms[0], atoms[terms.arity - 1]});
    }
    lists.move_into(system);
    std::move(end_pairs).move_into(system);
}

void add_torsion_maps(const Topology& topology, const AtomIndex& index, System& system) {
    const BondedTerms& terms = topology.cross_terms;
    if (topology.torsion_maps.empty()) {
        return;
    }
    Lists lists;
    std::vector<std::optional<Lists::Target>> targets(terms.type_count);
    for (std::size_t term = 0; term < terms.size(); ++term) {
        std::optional<Lists::Target>& target = targets[terms.types[term]];
        if (!target) {
            const std::span grid =
                std::span(topology.torsion_maps).subspan(terms.types[term] * torsion_map_size, torsion_map_size);
            const auto row = flatten(append_torsion_map(system.force_field.spline_pieces, grid, torsion_map_side));
            target = lists.target_of({form_index<ListedForm, TorsionMap>, {0, 1, 2, 3, 4}, {row.begin(), row.end()}});
        }
        target->add(find_atoms(terms, term, index));
    }
    lists.move_into(system);
}

}  // namespace

std::vector<std::size_t> add_bonded_terms(const Job& job, System& system) {
    const World& world = job.world;
    std::vector<std::size_t> kinds;
    if (!world.atoms.style.is_molecular()) {
        return kinds;
    }
    const AtomIndex index(world.atoms.ids);
    const Constrained constrained(system.constraints);
    for (std::size_t kind = 0; kind < world.topology.kinds.size(); ++kind) {
        add_kind(job, kind, index, constrained, system);
        kinds.resize(system.listed_terms.size(), kind);
    }
    add_torsion_maps(world.topology, index, system);
    kinds.resize(system.listed_terms.size(), torsion_map_kind);
    return kinds;
}

}  // namespace brisk::lammps
