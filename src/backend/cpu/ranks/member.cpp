#include "backend/cpu/ranks/member.h"

#include <algorithm>

#include "backend/cpu/molecular/list_lives.h"
#include "backend/cpu/molecular/ordered_state.h"
#include "base/stopwatch.h"
#include "domain/messages.h"
#include "model/step_program.h"
#include "plan/coupling.h"

namespace brisk::cpu {
namespace {

using domain::broadcast;
using domain::collect;
using domain::pack;
using domain::unpack;

constexpr Fields whole_state{.positions = true, .velocities = true, .columns = true};

State wrapped_with_sites(const System& system, const State& state) {
    State wrapped = with_sites_placed(system, state);
    for (std::size_t atom = 0; atom < wrapped.positions.size(); ++atom) {
        wrapped.box.wrap(wrapped.positions[atom], wrapped.images[atom]);
    }
    wrapped.atom_columns = state.atom_columns;
    wrapped.body_columns = state.body_columns;
    return wrapped;
}

/// Puts some columns of one rank's atoms or bodies in their places among those of all.
template <class T>
void place_columns(const std::vector<T>& part, std::span<const std::int32_t> numbers, std::size_t count,
                   std::vector<T>& whole) {
    const std::size_t columns = numbers.empty() ? 0 : part.size() / numbers.size();
    whole.resize(std::max(whole.size(), columns * count));
    for (std::size_t column = 0; column < columns; ++column) {
        for (std::size_t index = 0; index < numbers.size(); ++index) {
            whole[column * count + numbers[index]] = part[column * numbers.size() + index];
        }
    }
}

}  // namespace

Member::Member(Communicator& ranks, const Terms& terms, const Whole* whole)
    : ranks_(ranks), terms_(terms), local_(terms.threads, terms.instruction_set) {
    std::string blueprint, shared;
    domain::Piece piece;
    double reach = 0;
    std::vector<Vec3d> inverse_group_masses;
    if (whole != nullptr) {
        const auto& [system, state, plan] = *whole;
        const State start = wrapped_with_sites(system, state);
        blueprint = pack(domain::blueprint_of(system, plan));
        shared = pack(State{.step = state.step, .box = state.box, .coupling = state.coupling});
        piece = domain::piece_of(system, start, plan.protocol);
        reach = domain::reach_of_terms(system, start.box, start.positions);
        inverse_group_masses = CouplingPlan(system, plan).inverse_group_masses;
        atom_count_ = system.atom_count();
        body_count_ = plan.protocol.program ? plan.protocol.program->body_count : 0;
        first_body_columns_ = state.body_columns;
    }
    blueprint = broadcast(ranks, blueprint);
    shared = broadcast(ranks, shared);
    subdomain_.emplace(ranks, unpack<domain::Blueprint>(blueprint), std::move(piece), unpack<State>(shared), reach);
    inverse_group_masses.resize(subdomain_->job().plan.protocol.momentum_removal.group_count);
    ranks.sum(std::span{inverse_group_masses});
    rank_.emplace(Rank{ranks, *subdomain_, terms.lives, std::move(inverse_group_masses)});
    start_stepper();
}

void Member::start_stepper() {
    const domain::LocalJob& job = subdomain_->job();
    if (job.state.box.volume() < shrunken_volume * terms_.volume) {
        rank_->lives.reset();
    }
    local_.load(job.system, job.state, job.plan, terms_.precision, &*rank_);
}

void Member::redistribute_if_due() {
    if (!subdomain_->ghosts().is_spent()) {
        return;
    }
    const Stopwatch clock;
    const State state = local_.snapshot(whole_state).state;
    BackendStatistics so_far = local_.statistics();
    add_statistics(so_far, earlier_);
    earlier_ = std::move(so_far);
    local_.unload();
    subdomain_->redistribute(state);
    start_stepper();
    redistribution_seconds_ += clock.seconds();
}

bool Member::try_reload(const State* whole) {
    const auto state = unpack<State>(broadcast(ranks_, whole != nullptr ? pack(*whole) : ""));
    if (!local_.try_reload(subdomain_->part_of(state))) {
        return false;
    }
    redistribute_if_due();
    return true;
}

void Member::evaluate(Fields wanted) {
    local_.evaluate(wanted);
    earlier_ = {};
    redistribution_seconds_ = 0;
    traffic_at_start_ = ranks_.traffic();
}

void Member::advance(std::int64_t steps, Fields wanted) {
    for (std::int64_t taken = 1; taken <= steps; ++taken) {
        local_.stepper().open_step(taken == steps);
        redistribute_if_due();
        local_.stepper().close_step(taken == steps ? std::optional(wanted) : std::nullopt);
    }
}

Frame Member::snapshot(Fields wanted) {
    const Frame own = local_.snapshot(wanted);
    Frame whole{{.step = own.state.step, .box = own.state.box, .coupling = own.state.coupling}, own.totals};
    if (!(wanted.positions || wanted.velocities || wanted.forces || wanted.atom_energies || wanted.atom_virials ||
          wanted.columns)) {
        return whole;
    }
    const domain::LocalJob& job = subdomain_->job();
    std::vector<std::int32_t> own_numbers = job.seen_numbers;
    own_numbers.resize(job.system.atom_count());
    const auto atoms = collect(ranks_, std::move(own_numbers));
    const auto bodies = collect(ranks_, job.body_numbers);
    const std::vector<std::string> parts = collect(ranks_, pack(own));
    if (wanted.columns) {
        whole.state.body_columns = first_body_columns_;
    }
    for (int other = 0; ranks_.rank() == 0 && other < ranks_.size(); ++other) {
        const auto part = unpack<Frame>(parts[other]);
        const auto place = [&](const auto& from, auto& to) { place_columns(from, atoms[other], atom_count_, to); };
        place(part.state.positions, whole.state.positions);
        place(part.state.images, whole.state.images);
        place(part.state.velocities, whole.state.velocities);
        place(part.state.atom_columns, whole.state.atom_columns);
        place(part.forces, whole.forces);
        place(part.atom_energies, whole.atom_energies);
        place(part.atom_virials, whole.atom_virials);
        place_columns(part.state.body_columns, bodies[other], body_count_, whole.state.body_columns);
    }
    return whole;
}

std::vector<ListedPair> Member::listed_pairs() {
    const std::span<const domain::Duty> duties = subdomain_->ghosts().duties();
    std::vector<ListedPair> own, all;
    for (const ListedPair& pair : local_.listed_pairs()) {
        // Three-body layers list a pair for each of its atoms.
        if (subdomain_->job().system.force_field.three_body_layers.empty() ||
            takes_pair(duties[pair.i], duties[pair.j])) {
            own.push_back({number_of(pair.i), number_of(pair.j), pair.separation});
        }
    }
    for (const std::vector<ListedPair>& pairs : collect(ranks_, std::move(own))) {
        all.insert(all.end(), pairs.begin(), pairs.end());
    }
    return all;
}

PairWork Member::pair_work() { return ranks_.sum_of(local_.pair_work()); }

BackendStatistics Member::statistics() const {
    BackendStatistics sum = local_.statistics();
    add_statistics(sum, earlier_);
    sum.stages.push_back({"Redistribution", redistribution_seconds_});
    sum.bytes_sent = ranks_.traffic().bytes - traffic_at_start_.bytes;
    sum.messages_sent = ranks_.traffic().messages - traffic_at_start_.messages;
    return sum;
}

}  // namespace brisk::cpu
