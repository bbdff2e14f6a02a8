#include "domain/piece.h"

#include <algorithm>
#include <numeric>
#include <queue>

#include "model/step_program.h"

namespace brisk::domain {
namespace {

using Members = std::span<const std::int32_t>;
using Values = std::span<const double>;

Members members_of(const FormInstances& instances, std::size_t index) {
    const std::size_t count = instances.atoms.size() / instances.size();
    return Members(instances.atoms).subspan(index * count, count);
}

template <class Visit>
void for_each_site(const SiteLevel& sites, std::int32_t level, const Visit& visit) {
    for (std::int32_t list = 0; list < std::ssize(sites.constructed); ++list) {
        const FormInstances& instances = sites.constructed[list];
        for (std::size_t index = 0; index < instances.size(); ++index) {
            visit(Tie{Tie::Kind::constructed_site, list, level, instances.rows[index]}, members_of(instances, index),
                  {});
        }
    }
    const WeightedSites& weighted = sites.weighted;
    for (std::size_t index = 0; index < weighted.sites.size(); ++index) {
        const std::size_t first = weighted.starts[index], count = weighted.starts[index + 1] - first;
        std::vector<std::int32_t> members{weighted.sites[index]};
        std::ranges::copy(Members(weighted.parents).subspan(first, count), std::back_inserter(members));
        visit(Tie{Tie::Kind::weighted_site, 0, level}, members, Values(weighted.weights).subspan(first, count));
    }
}

/// Calls `visit(tie without its counts, members, values)`.
template <class Visit>
void for_each_tie(const System& system, const Visit& visit) {
    for (std::int32_t list = 0; list < std::ssize(system.listed_terms); ++list) {
        const ListedTerms& terms = system.listed_terms[list];
        for (std::size_t index = 0; index < terms.size(); ++index) {
            const auto [fraction, offset] = terms.anchors.empty() ? Anchor{} : terms.anchors[index];
            const std::array anchor{fraction.x, fraction.y, fraction.z, offset.x, offset.y, offset.z};
            visit(Tie{Tie::Kind::listed, list, 0, terms.rows[index]}, members_of(terms, index),
                  terms.anchors.empty() ? Values{} : anchor);
        }
    }
    for (const Constraint& constraint : system.constraints) {
        visit(Tie{Tie::Kind::constraint}, std::array{constraint.first, constraint.second}, {&constraint.length, 1});
    }
    for (std::int32_t level = 0; level < std::ssize(system.virtual_sites); ++level) {
        for_each_site(system.virtual_sites[level], level, visit);
    }
}

std::vector<std::int32_t> find_leaders(const System& system, const StepProgram& program) {
    std::vector<std::int32_t> leaders(system.atom_count());
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader_of = [&](std::int32_t atom) {
        while (leaders[atom] != atom) {
            atom = leaders[atom] = leaders[leaders[atom]];
        }
        return atom;
    };
    const auto join = [&](std::int32_t a, std::int32_t b) {
        const auto [first, second] = std::minmax({leader_of(a), leader_of(b)});
        leaders[second] = first;
    };
    for_each_tie(system, [&](const Tie& tie, Members members, Values /*values*/) {
        for (std::size_t index = 1; tie.kind != Tie::Kind::listed && index < members.size(); ++index) {
            join(members[0], members[index]);
        }
    });
    std::vector<std::int32_t> last_of_body(program.body_count, -1);
    for (std::int32_t atom = 0; atom < std::ssize(program.body_of_atom); ++atom) {
        if (const std::int32_t body = program.body_of_atom[atom]; body >= 0) {
            join(atom, last_of_body[body] < 0 ? atom : last_of_body[body]);
            last_of_body[body] = atom;
        }
    }
    for (std::int32_t& leader : leaders) {
        leader = leaders[leader];
    }
    return leaders;
}

template <class T>
T entry_or(const std::vector<T>& values, std::size_t atom, T otherwise = {}) {
    return values.empty() ? otherwise : values[atom];
}

}  // namespace

void Piece::append_ghost(const Piece& from, std::size_t atom) {
    atoms.push_back(from.atoms[atom]);
    special_partners.append(from.special_partners[atom]);
}

void Piece::append(const Piece& from, std::size_t atom) {
    append_ghost(from, atom);
    columns.append(from.columns[atom]);
    ties.append(from.ties[atom]);
    members.append(from.members[atom]);
    values.append(from.values[atom]);
}

Blueprint blueprint_of(const System& system, const StepPlan& plan) {
    Blueprint blueprint{{.force_field = system.force_field, .energy_group_count = system.energy_group_count},
                        plan,
                        !system.charges.empty()};
    const auto emptied = [](const FormInstances& instances) {
        return FormInstances{.form = instances.form, .parameters = instances.parameters};
    };
    for (const ListedTerms& terms : system.listed_terms) {
        blueprint.system.listed_terms.push_back({emptied(terms), {}, terms.is_rigid, terms.group_pair});
    }
    for (const SiteLevel& level : system.virtual_sites) {
        std::ranges::transform(level.constructed,
                               std::back_inserter(blueprint.system.virtual_sites.emplace_back().constructed), emptied);
    }
    for (Mesh mesh : system.meshes) {
        mesh.strengths = {};
        blueprint.system.meshes.push_back(std::move(mesh));
    }
    Protocol& protocol = blueprint.plan.protocol;
    protocol.thermostat.bath_of_atom = protocol.momentum_removal.group_of_atom = {};
    if (const StepProgram* program = plan.protocol.program.get()) {
        protocol.program = std::make_shared<StepProgram>(StepProgram{.global_count = program->global_count,
                                                                     .atom_column_count = program->atom_column_count,
                                                                     .body_column_count = program->body_column_count});
    }
    blueprint.plan.is_molecular = true;
    return blueprint;
}

Piece piece_of(const System& system, const State& state, const Protocol& protocol) {
    const StepProgram no_program;
    const StepProgram& program = protocol.program ? *protocol.program : no_program;
    const std::size_t count = system.atom_count();
    const std::vector<std::int32_t> leaders = find_leaders(system, program);
    Piece piece;
    piece.atoms.reserve(count);
    std::vector<double> columns;
    for (std::size_t atom = 0; atom < count; ++atom) {
        const std::int32_t body = entry_or(program.body_of_atom, atom, -1);
        piece.atoms.push_back(
            {static_cast<std::int32_t>(atom), leaders[atom], system.types[atom], body, system.groups[atom],
             entry_or(system.energy_groups, atom), entry_or(protocol.thermostat.bath_of_atom, atom),
             entry_or(protocol.momentum_removal.group_of_atom, atom), entry_or(system.ids, atom), system.masses[atom],
             entry_or(system.charges, atom), state.positions[atom], state.velocities[atom], state.images[atom]});
        columns.clear();
        for (const Mesh& mesh : system.meshes) {
            columns.push_back(mesh.strengths[atom]);
        }
        for (std::size_t column = 0; column < program.atom_column_count; ++column) {
            columns.push_back(state.atom_columns[column * count + atom]);
        }
        for (std::size_t column = 0; body >= 0 && column < program.body_column_count; ++column) {
            columns.push_back(state.body_columns[column * program.body_count + body]);
        }
        piece.columns.append(columns);
        piece.special_partners.append(system.special_pairs.of(atom));
    }
    piece.ties = Rows<Tie>::gather(count, [&](const auto& add) {
        for_each_tie(system, [&](Tie tie, Members members, Values values) {
            tie.member_count = static_cast<std::int32_t>(members.size());
            tie.value_count = static_cast<std::int32_t>(values.size());
            add(members[0], {&tie, 1});
        });
    });
    piece.members = Rows<std::int32_t>::gather(count, [&](const auto& add) {
        for_each_tie(system, [&](const Tie& /*tie*/, Members members, Values /*values*/) { add(members[0], members); });
    });
    piece.values = Rows<double>::gather(count, [&](const auto& add) {
        for_each_tie(system, [&](const Tie& /*tie*/, Members members, Values values) { add(members[0], values); });
    });
    return piece;
}

Piece merge(const std::vector<Piece>& pieces) {
    using Head = std::pair<std::int32_t, std::size_t>;  // The next number of a piece, and that piece.
    std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
    std::size_t count = 0;
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        count += pieces[index].atoms.size();
        if (!pieces[index].atoms.empty()) {
            heads.emplace(pieces[index].atoms[0].number, index);
        }
    }
    Piece merged;
    merged.atoms.reserve(count);
    std::vector<std::size_t> taken(pieces.size());
    while (!heads.empty()) {
        const std::size_t index = heads.top().second;
        heads.pop();
        merged.append(pieces[index], taken[index]++);
        if (taken[index] < pieces[index].atoms.size()) {
            heads.emplace(pieces[index].atoms[taken[index]].number, index);
        }
    }
    return merged;
}

std::int32_t AtomFinder::find(std::int32_t number, std::size_t near) {
    if (const std::size_t guess = near + (number - atoms_[near].number);
        guess < atoms_.size() && atoms_[guess].number == number) {
        return static_cast<std::int32_t>(guess);
    }
    if (by_number_.empty()) {
        for (const AtomRecord& atom : atoms_) {
            by_number_.emplace_back(atom.number, by_number_.size());
        }
        std::ranges::stable_sort(by_number_);
    }
    const auto found = std::ranges::lower_bound(by_number_, std::pair(number, 0));
    return found != by_number_.end() && found->first == number ? found->second : -1;
}

}  // namespace brisk::domain
