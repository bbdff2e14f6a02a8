#include "backend/cpu/molecular/integrator.h"

#include <algorithm>

#include "backend/cpu/rank.h"
#include "physics/constraint/registry.h"
#include "plan/constraint_solver.h"
#include "plan/coupling_step.h"

namespace brisk::cpu {
namespace {

std::size_t batch_count(std::size_t units) { return (units + units_per_batch - 1) / units_per_batch; }

std::size_t batch_size(std::size_t units, std::size_t batch) {
    return std::min(units_per_batch, units - batch * units_per_batch);
}

template <class Operation>
bool is(const Stage& stage) {
    return std::holds_alternative<Operation>(stage.operation);
}

std::vector<std::int32_t> unconstrained_atoms(const ConstraintPlan& plan, std::size_t atom_count) {
    std::vector<bool> is_constrained(atom_count);
    const auto mark = [&](std::int32_t atom) { is_constrained[atom] = true; };
    for (const FormInstances& clusters : plan.clusters) {
        std::ranges::for_each(clusters.atoms, mark);
    }
    std::ranges::for_each(plan.networks.atoms, mark);
    std::vector<std::int32_t> atoms;
    for (std::size_t atom = 0; atom < atom_count; ++atom) {
        if (!is_constrained[atom]) {
            atoms.push_back(static_cast<std::int32_t>(atom));
        }
    }
    return atoms;
}

/// The networks that start within a share of the atoms of all.
ConstraintNetworks networks_from(const ConstraintNetworks& all, Span atoms) {
    ConstraintNetworks some;
    for (std::size_t network = 0; network < all.size(); ++network) {
        const std::int32_t first = all.atom_starts[network], end = all.atom_starts[network + 1];
        if (static_cast<std::size_t>(first) - atoms.begin >= atoms.size()) {
            continue;
        }
        const std::int32_t shift = some.atom_starts.back() - first;
        some.atoms.insert(some.atoms.end(), all.atoms.begin() + first, all.atoms.begin() + end);
        some.inverse_masses.insert(some.inverse_masses.end(), all.inverse_masses.begin() + first,
                                   all.inverse_masses.begin() + end);
        some.atom_starts.push_back(end + shift);
        for (std::int32_t colour = all.colour_starts[network]; colour < all.colour_starts[network + 1]; ++colour) {
            for (std::int32_t index = all.bond_starts[colour]; index < all.bond_starts[colour + 1]; ++index) {
                NetworkBond& bond = some.bonds.emplace_back(all.bonds[index]);
                bond.first += shift;
                bond.second += shift;
            }
            some.bond_starts.push_back(static_cast<std::int32_t>(some.bonds.size()));
        }
        some.colour_starts.push_back(static_cast<std::int32_t>(some.bond_starts.size() - 1));
    }
    return some;
}

}  // namespace

template <class Real>
Integrator<Real>::Integrator(const UpdateKernels<Real>& kernels, Team& team, const System& system, const StepPlan& plan,
                             const CouplingPlan& couplings)
    : kernels_(kernels), team_(team), system_(system), plan_(plan), couplings_(couplings), domains_(team.size()) {
    if (plan.before_forces.empty() && (!plan.program || system.constraints.empty())) {
        return;
    }
    const std::vector<double> inverse_masses = inverse_masses_of(system, plan.protocol);
    const ConstraintPlan constraints = plan_constraints(system, inverse_masses);
    const std::vector<std::int32_t> free_atoms = unconstrained_atoms(constraints, system.atom_count());
    team.for_each_domain([&](int domain) {
        Domain& own = domains_[domain];
        const Span share = team.share(free_atoms.size(), domain);
        own.units.push_back(make_units(std::span(free_atoms).subspan(share.begin, share.size()), 1, inverse_masses));
        for (const FormInstances& clusters : constraints.clusters) {
            own.units.push_back(make_clusters(clusters, team.share(clusters.size(), domain), inverse_masses));
        }
        const ConstraintNetworks& networks = constraints.networks;
        own.networks.networks = networks_from(networks, team.share(networks.atoms.size(), domain));
        own.network_atoms = make_units(own.networks.networks.atoms, 1, inverse_masses);
    });
}

template <class Real>
typename Integrator<Real>::Units Integrator<Real>::make_units(std::span<const std::int32_t> atoms,
                                                              std::size_t atom_count,
                                                              std::span<const double> inverse_masses) const {
    Units units{.count = atoms.size() / atom_count, .atom_count = atom_count};
    units.atoms.resize(batch_count(units.count) * atom_count);
    for (std::size_t index = 0; index < units.atoms.size(); ++index) {
        UnitAtoms& place = units.atoms[index];
        for (std::size_t lane = 0; lane < units_per_batch; ++lane) {
            const std::size_t unit = std::min(index / atom_count * units_per_batch + lane, units.count - 1);
            const std::int32_t atom = atoms[unit * atom_count + index % atom_count];
            place.atoms[lane] = atom;
            place.groups[lane] = system_.groups[atom];
            place.inverse_masses[lane] = inverse_masses[atom];
            place.baths[lane] = bath_of(plan_.protocol, atom);
        }
    }
    return units;
}

template <class Real>
typename Integrator<Real>::Units Integrator<Real>::make_clusters(const FormInstances& clusters, Span share,
                                                                 std::span<const double> inverse_masses) const {
    const auto [atom_count, row_length] = visit_form<ClusterForm>(clusters.form, []<class Form>(Form) {
        return std::pair<std::size_t, std::size_t>(Form::atom_count, parameter_count<Form>);
    });
    Units units = make_units(std::span(clusters.atoms).subspan(share.begin * atom_count, share.size() * atom_count),
                             atom_count, inverse_masses);
    units.form = clusters.form;
    units.parameter_count = row_length;
    units.parameters.resize(batch_count(units.count) * row_length * units_per_batch);
    for (std::size_t unit = 0; unit < batch_count(units.count) * units_per_batch; ++unit) {
        const std::size_t row = clusters.rows[share.begin + std::min(unit, units.count - 1)];
        for (std::size_t k = 0; k < row_length; ++k) {
            units.parameters[(unit / units_per_batch * row_length + k) * units_per_batch + unit % units_per_batch] =
                static_cast<Real>(clusters.parameters[row * row_length + k]);
        }
    }
    return units;
}

template <class Real>
UpdateResult Integrator<Real>::run(const UpdateJob& job) {
    plan_legs(job);
    const UnitMoveJob all_stages = move_job(job, job.stages);
    team_.for_each_domain([&](int domain) {
        Domain& own = domains_[domain];
        own.result = {};
        for (const Units& units : own.units) {
            for (std::size_t batch = 0; !units.form && batch < batch_count(units.count); ++batch) {
                move(own, units, batch, all_stages);
            }
            if (units.form) {
                run_clusters(own, units, job);
            }
        }
        run_networks(own, job);
    });
    UpdateResult all;
    for (const Domain& domain : domains_) {
        all.virial += domain.result.virial;
        all.squared_step = std::max(all.squared_step, domain.result.squared_step);
        all.runaway = earlier_atom(all.runaway, domain.result.runaway);
        all.constraint_failed = earlier_atom(all.constraint_failed, domain.result.constraint_failed);
    }
    return all;
}

template <class Real>
void Integrator<Real>::plan_legs(const UpdateJob& job) {
    const std::vector<Bath>& baths = couplings_.thermostat.baths;
    dampings_.resize(couplings_.bath_count());
    thermal_energies_.resize(couplings_.bath_count());
    for (std::size_t bath = 0; bath < baths.size() && std::ranges::any_of(job.stages, is<Friction>); ++bath) {
        dampings_[bath] = couplings_.damping(bath);
        thermal_energies_[bath] = bath_target(baths[bath], couplings_.time_of(job.step));
    }
    noise_ = {couplings_.seed, job.step, dampings_.data(), thermal_energies_.data(),
              team_.rank() != nullptr ? team_.rank()->job().seen_numbers.data() : nullptr};

    legs_.clear();
    auto first = job.stages.begin();
    for (auto stage = first; stage != job.stages.end(); ++stage) {
        if (is<ConstrainPositions>(*stage) || is<ConstrainVelocities>(*stage)) {
            legs_.push_back({move_job(job, {first, stage}), &*stage});
            first = stage + 1;
        }
    }
    legs_.push_back({move_job(job, {first, job.stages.end()}), nullptr});
}

template <class Real>
UnitMoveJob Integrator<Real>::move_job(const UpdateJob& job, std::span<const Stage> stages) const {
    return {.stages = stages.data(),
            .stage_count = stages.size(),
            .starts = job.positions.data(),
            .positions = job.positions.data(),
            .forces = std::ranges::any_of(stages, is<Kick>) ? job.forces.data() : nullptr,
            .noise = std::ranges::any_of(stages, is<Friction>) ? &noise_ : nullptr,
            .new_positions = job.new_positions.data(),
            .velocities = job.velocities.data(),
            .longest_move = plan_.longest_move};
}

template <class Real>
void Integrator<Real>::move(Domain& own, const Units& units, std::size_t batch, const UnitMoveJob& job) const {
    for (std::size_t place = 0; place < units.atom_count; ++place) {
        kernels_.move(job, units.atoms[batch * units.atom_count + place], batch_size(units.count, batch),
                      own.batch.places[place], own.result);
    }
}

template <class Real>
void Integrator<Real>::run_clusters(Domain& own, const Units& units, const UpdateJob& job) const {
    for (std::size_t batch = 0; batch < batch_count(units.count); ++batch) {
        for (const Leg& leg : legs_) {
            UnitMoveJob stages = leg.move;
            stages.reads_batch = &leg != &legs_.front();
            stages.writes_batch = leg.constraint != nullptr;
            move(own, units, batch, stages);
            if (leg.constraint == nullptr) {
                break;
            }
            ClusterJob<Real> clusters{batch_size(units.count, batch), units.atoms[batch * units.atom_count].atoms,
                                      &units.parameters[batch * units.parameter_count * units_per_batch], &job.box};
            if (const auto* stage = std::get_if<ConstrainPositions>(&leg.constraint->operation)) {
                clusters.inverse_time = 1 / stage->time;
                clusters.virial_per_impulse = job.wants_virial ? stage->virial_per_impulse : 0;
                kernels_.constrain_positions[*units.form](clusters, own.batch, own.result);
            } else {
                kernels_.constrain_velocities[*units.form](clusters, own.batch, own.result);
            }
        }
    }
}

template <class Real>
void Integrator<Real>::run_networks(Domain& own, const UpdateJob& job) const {
    if (own.network_atoms.count == 0) {
        return;
    }
    for (const Leg& leg : legs_) {
        UnitMoveJob stages = leg.move;
        stages.positions = &leg == &legs_.front() ? stages.starts : stages.new_positions;
        for (std::size_t batch = 0; batch < batch_count(own.network_atoms.count); ++batch) {
            move(own, own.network_atoms, batch, stages);
        }
        if (leg.constraint != nullptr) {
            constrain_networks(own, *leg.constraint, job);
        }
    }
}

template <class Real>
void Integrator<Real>::constrain_networks(Domain& own, const Stage& stage, const UpdateJob& job) {
    ConstraintOutcome outcome;
    if (const auto* of_positions = std::get_if<ConstrainPositions>(&stage.operation)) {
        const std::vector<std::int32_t>& atoms = own.networks.networks.atoms;
        own.unconstrained.resize(atoms.size());
        std::ranges::transform(atoms, own.unconstrained.begin(), [&](int atom) { return job.new_positions[atom]; });
        outcome = constrain_positions(own.networks, job.box, job.positions, job.new_positions);
        for (std::size_t place = 0; place < atoms.size(); ++place) {
            job.velocities[atoms[place]] +=
                (1 / of_positions->time) * (job.new_positions[atoms[place]] - own.unconstrained[place]);
        }
        own.result.virial += of_positions->virial_per_impulse * outcome.virial;
    } else {
        outcome = constrain_velocities(own.networks, job.box, job.positions, job.velocities);
    }
    if (outcome.failed_atom) {
        own.result.constraint_failed =
            earlier_atom(own.result.constraint_failed, static_cast<std::int32_t>(*outcome.failed_atom));
    }
}

template class Integrator<float>;
template class Integrator<double>;

}  // namespace brisk::cpu
