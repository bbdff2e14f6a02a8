#include "domain/local_job.h"

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

#include "model/step_program.h"

namespace brisk::domain {
namespace {

template <class T>
std::vector<T> column_of(std::span<const AtomRecord> atoms, T AtomRecord::*member, bool is_wanted = true) {
    std::vector<T> values(is_wanted ? atoms.size() : 0);
    for (std::size_t atom = 0; atom < values.size(); ++atom) {
        values[atom] = atoms[atom].*member;
    }
    return values;
}

System system_of(const Blueprint& blueprint, std::span<const AtomRecord> atoms) {
    const System& common = blueprint.system;
    return {.types = column_of(atoms, &AtomRecord::type),
            .masses = column_of(atoms, &AtomRecord::mass),
            .charges = column_of(atoms, &AtomRecord::charge, blueprint.has_charges),
            .groups = column_of(atoms, &AtomRecord::groups),
            .force_field = common.force_field,
            .energy_group_count = common.energy_group_count,
            .energy_groups = column_of(atoms, &AtomRecord::energy_group, common.energy_group_count > 0)};
}

/// Partners that are not there are out of range.
SpecialPairs special_pairs_of(const Piece& own, const Piece& ghosts, AtomFinder& finder) {
    SpecialPairs pairs{.starts = {0}};
    for (const Piece* piece : {&own, &ghosts}) {
        for (std::size_t atom = 0; atom < piece->atoms.size(); ++atom) {
            for (const SpecialPartner& partner : piece->special_partners[atom]) {
                if (const std::int32_t index = finder.find(partner.atom, pairs.starts.size() - 1); index >= 0) {
                    pairs.partners.push_back({index, partner.bonds_apart});
                }
            }
            std::ranges::sort(std::span{pairs.partners}.subspan(pairs.starts.back()), {}, &SpecialPartner::atom);
            pairs.starts.push_back(pairs.partners.size());
        }
    }
    return pairs.empty() ? SpecialPairs{} : pairs;
}

void add_tie(const Tie& tie, std::span<const std::int32_t> atoms, std::span<const double> values, LocalJob& job) {
    const auto add_instance = [&](FormInstances& instances) {
        instances.atoms.insert(instances.atoms.end(), atoms.begin(), atoms.end());
        instances.rows.push_back(tie.row);
    };
    if (tie.kind == Tie::Kind::listed) {
        ListedTerms& terms = job.seen_system.listed_terms[tie.list];
        add_instance(terms);
        if (!values.empty()) {
            terms.anchors.push_back({{values[0], values[1], values[2]}, {values[3], values[4], values[5]}});
        }
    } else if (tie.kind == Tie::Kind::constraint) {
        job.system.constraints.push_back({atoms[0], atoms[1], values[0]});
    } else if (tie.kind == Tie::Kind::constructed_site) {
        add_instance(job.system.virtual_sites[tie.level].constructed[tie.list]);
    } else {
        WeightedSites& sites = job.system.virtual_sites[tie.level].weighted;
        sites.sites.push_back(atoms[0]);
        sites.parents.insert(sites.parents.end(), atoms.begin() + 1, atoms.end());
        sites.weights.insert(sites.weights.end(), values.begin(), values.end());
        sites.starts.push_back(sites.parents.size());
    }
}

void add_ties(const Piece& own, AtomFinder& finder, LocalJob& job) {
    const std::int32_t* member = own.members.values.data();
    std::span<const double> values = own.values.values;
    std::vector<std::int32_t> atoms;
    for (std::size_t atom = 0; atom < own.atoms.size(); ++atom) {
        for (const Tie& tie : own.ties[atom]) {
            atoms.resize(tie.member_count);
            std::ranges::generate(atoms, [&] { return finder.find(*member++, atom); });
            if (std::ranges::min(atoms) < 0) {
                throw std::logic_error("a term reaches past a rank's ghosts");
            }
            add_tie(tie, atoms, values.first(tie.value_count), job);
            values = values.subspan(tie.value_count);
        }
    }
    for (SiteLevel& level : job.system.virtual_sites) {
        std::erase_if(level.constructed, [](const FormInstances& sites) { return sites.size() == 0; });
    }
}

/// Calls `visit(place in Piece::columns, entry of the state)` for each value of the program's columns.
template <class AnyState, class Visit>
void for_each_column_value(const LocalJob& job, const Piece& own, AnyState& state, const Visit& visit) {
    const StepProgram* program = job.plan.protocol.program.get();
    for (std::size_t atom = 0; program != nullptr && atom < own.atoms.size(); ++atom) {
        std::size_t place = own.columns.starts[atom] + job.seen_system.meshes.size();
        for (std::size_t column = 0; column < program->atom_column_count; ++column) {
            visit(place++, state.atom_columns[column * own.atoms.size() + atom]);
        }
        for (std::size_t column = 0; place < own.columns.starts[atom + 1]; ++column) {
            visit(place++, state.body_columns[column * program->body_count + program->body_of_atom[atom]]);
        }
    }
}

void number_bodies(const Piece& own, LocalJob& job) {
    StepProgram program = *job.plan.protocol.program;
    std::unordered_map<std::int32_t, std::int32_t> indices;
    for (const AtomRecord& atom : own.atoms) {
        if (atom.body >= 0 && indices.try_emplace(atom.body, job.body_numbers.size()).second) {
            job.body_numbers.push_back(atom.body);
        }
        program.body_of_atom.push_back(atom.body < 0 ? -1 : indices[atom.body]);
    }
    program.body_count = indices.size();
    job.state.atom_columns.resize(program.atom_column_count * own.atoms.size());
    job.state.body_columns.resize(program.body_column_count * program.body_count);
    job.plan.protocol.program = std::make_shared<const StepProgram>(std::move(program));
}

}  // namespace

LocalJob::LocalJob(const Blueprint& blueprint, const Piece& own, const Piece& ghosts, const State& shared)
    : system(system_of(blueprint, own.atoms)),
      state{shared.step,
            shared.box,
            column_of(own.atoms, &AtomRecord::position),
            column_of(own.atoms, &AtomRecord::image),
            column_of(own.atoms, &AtomRecord::velocity),
            shared.coupling},
      plan(blueprint.plan) {
    std::vector<AtomRecord> seen = own.atoms;
    seen.insert(seen.end(), ghosts.atoms.begin(), ghosts.atoms.end());
    seen_numbers = column_of(seen, &AtomRecord::number);
    AtomFinder finder(seen);

    seen_system = system_of(blueprint, seen);
    seen_system.special_pairs = special_pairs_of(own, ghosts, finder);
    seen_system.listed_terms = blueprint.system.listed_terms;
    seen_system.meshes = blueprint.system.meshes;
    for (std::size_t mesh = 0; mesh < seen_system.meshes.size(); ++mesh) {
        std::vector<double>& strengths = seen_system.meshes[mesh].strengths;
        strengths.resize(seen.size());
        for (std::size_t atom = 0; atom < own.atoms.size(); ++atom) {
            strengths[atom] = own.columns[atom][mesh];
        }
    }
    system.ids = column_of(own.atoms, &AtomRecord::id);
    system.virtual_sites = blueprint.system.virtual_sites;
    add_ties(own, finder, *this);

    plan.protocol.thermostat.bath_of_atom = column_of(own.atoms, &AtomRecord::bath);
    plan.protocol.momentum_removal.group_of_atom = column_of(own.atoms, &AtomRecord::momentum_group);
    if (plan.protocol.program) {
        number_bodies(own, *this);
    }
    for_each_column_value(*this, own, state,
                          [&](std::size_t place, double& value) { value = own.columns.values[place]; });
}

void LocalJob::update(Piece& own, const State& later) const {
    for (std::size_t atom = 0; atom < own.atoms.size(); ++atom) {
        own.atoms[atom].position = later.positions[atom];
        own.atoms[atom].velocity = later.velocities[atom];
        own.atoms[atom].image = later.images[atom];
    }
    for_each_column_value(*this, own, later,
                          [&](std::size_t place, double value) { own.columns.values[place] = value; });
}

}  // namespace brisk::domain
