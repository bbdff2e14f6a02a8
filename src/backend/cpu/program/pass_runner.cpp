#include "backend/cpu/program/pass_runner.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "backend/cpu/rank.h"

namespace brisk::cpu {

PassRunner::PassRunner(LaneKernel kernel, bool is_single, Team& team, AtomStore& store, const System& system,
                       const StepPlan& plan, const SharedValues& shared)
    : kernel_(kernel),
      is_single_(is_single),
      team_(team),
      store_(store),
      system_(system),
      plan_(plan),
      program_(*plan.protocol.program),
      shared_(shared),
      domains_(team.size()) {
    list_members();
    for (int domain = 0; domain < team.size(); ++domain) {
        const Span share = team.share(program_.body_count, domain);
        Labelled& bodies = domains_[domain].bodies;
        bodies.places.resize(share.size());
        std::iota(bodies.places.begin(), bodies.places.end(), static_cast<std::int32_t>(share.begin));
        label(bodies, {});
        if (team.rank() != nullptr) {
            bodies.take_numbers(team.rank()->job().body_numbers);
        }
    }
}

void PassRunner::Labelled::take_numbers(std::span<const std::int32_t> by_place) {
    numbers = places;
    for (std::int32_t& number : numbers) {
        number = number == no_atom ? no_atom : by_place[number];
    }
}

void PassRunner::list_members() {
    member_starts_.resize(program_.body_count + 1);
    for (const std::int32_t body : program_.body_of_atom) {
        if (body >= 0) {
            ++member_starts_[body];
        }
    }
    std::partial_sum(member_starts_.begin(), member_starts_.end(), member_starts_.begin());
    members_.resize(member_starts_.back());
    for (std::size_t atom = program_.body_of_atom.size(); atom-- > 0;) {
        if (const std::int32_t body = program_.body_of_atom[atom]; body >= 0) {
            members_[--member_starts_[body]] = static_cast<std::int32_t>(atom);
        }
    }
}

void PassRunner::note_if_shared(Variable variable) {
    const bool is_property = variable.kind >= Variable::Kind::mass && variable.kind <= Variable::Kind::membership;
    // Ranks must run the same passes, whatever their atoms have in common.
    if (!is_property || team_.rank() != nullptr || system_.atom_count() == 0 || shared_labels_.contains(variable)) {
        return;
    }
    const double first = property_of(variable, system_, 0);
    for (std::size_t atom = 1; atom < system_.atom_count(); ++atom) {
        if (property_of(variable, system_, atom) != first) {
            return;
        }
    }
    shared_labels_[variable] = first;
}

LanePass PassRunner::prepare(const Tape& tape) {
    for (const Tape::Instruction& each : tape.instructions) {
        if (each.operation == Operation::variable) {
            note_if_shared(each.variable);
        }
    }
    LanePass pass(tape, shared_labels_, labels_);
    addends_.reset(std::max(addends_.size(), pass.body_sums.size() * system_.atom_count()));
    return pass;
}

void PassRunner::enqueue(const LanePass& pass) {
    queue_.push_back(&pass);
    steps_.push_back(shared_.state.step);
    sum_count_ += pass.global_sums.size();
    pass.uniform_part.evaluate(values_, [&](Variable variable) { return shared_.read(variable); });
    for (const Tape::Result& uniform : pass.uniform_part.assignments) {
        uniforms_.push_back(values_[uniform.place]);
    }
}

void PassRunner::clear_queue() {
    queue_.clear();
    steps_.clear();
    uniforms_.clear();
    sum_count_ = 0;
}

void PassRunner::queue(const LanePass& over_atoms) {
    if (over_atoms.tape.instructions.empty()) {
        return;
    }
    enqueue(over_atoms);
    if (!over_atoms.body_sums.empty()) {
        flush();
        sum_bodies(over_atoms.body_sums);
    }
}

const LaneCode& PassRunner::queued_code(bool keeps_forces) {
    const auto known = std::ranges::find_if(
        compiled_, [&](const Compiled& each) { return each.keeps_forces == keeps_forces && each.passes == queue_; });
    return known != compiled_.end()
               ? known->code
               : compiled_.emplace_back(Compiled{queue_, keeps_forces, {queue_, labels_, keeps_forces}}).code;
}

void PassRunner::label(Labelled& lanes, std::span<const Variable> labels) const {
    lanes.count = lanes.places.size();
    const std::size_t stride = (lanes.count + lanes_per_block - 1) / lanes_per_block * lanes_per_block;
    lanes.places.resize(stride, no_atom);
    lanes.labels.reset((labels.size() + 1) * stride);
    double* column = lanes.labels.data();
    const auto add_column = [&](const auto& value_of) {
        column = std::ranges::transform(lanes.places, column, [&](std::int32_t place) -> double {
                     return place == no_atom ? 0 : value_of(place);
                 }).out;
    };
    add_column([](std::int32_t) { return 1; });
    for (const Variable variable : labels) {
        if (variable.kind == Variable::Kind::image) {
            add_column([&, &images = store_.images()](std::int32_t atom) {
                return images[atom][static_cast<int>(variable.index)];
            });
        } else {
            add_column([&](std::int32_t atom) { return property_of(variable, system_, atom); });
        }
    }
}

void PassRunner::label_atoms(int domain) {
    Labelled& atoms = domains_[domain].atoms;
    store_.list_atoms(domain, atoms.places);
    label(atoms, labels_);
    if (team_.rank() != nullptr) {
        atoms.take_numbers(team_.rank()->job().seen_numbers);
    }
    atoms.bodies.assign(program_.body_column_count > 0 ? atoms.places.size() : 0, -1);
    for (std::size_t lane = 0; lane < atoms.bodies.size() && program_.body_count > 0; ++lane) {
        atoms.bodies[lane] = atoms.places[lane] == no_atom ? -1 : program_.body_of_atom[atoms.places[lane]];
    }
}

void PassRunner::run_lanes(Domain& own, const LaneCode& code, const Lanes& lanes) const {
    if (own.registers.size() < code.register_count * lanes_per_block) {
        own.registers.assign_zeros(code.register_count * lanes_per_block);
    }
    own.sums.reset(sum_count_);
    own.results.assign(queue_.size(), {});
    kernel_({code.instructions.data(), code.instructions.size(), uniforms_.data(), uniforms_.size(), sum_count_,
             is_single_, plan_.protocol.seed, steps_.data(), plan_.longest_move},
            lanes, own.registers.data(), own.sums.data(), own.results.data());
}

void PassRunner::flush(bool precedes_forces) {
    const LaneCode& code = queued_code(!precedes_forces);
    State& state = shared_.state;
    team_.for_each_domain([&](int domain) {
        const AtomArrays arrays = store_.open(domain);
        if (has_new_lanes_) {
            label_atoms(domain);
        }
        const Labelled& atoms = domains_[domain].atoms;
        run_lanes(domains_[domain], code,
                  {atoms.count, arrays, atoms.places.data(), atoms.whole_places(), store_.is_in_order(),
                   atoms.bodies.data(), atoms.labels.data(), atoms.places.size(), state.atom_columns.data(),
                   addends_.data(), system_.atom_count(), state.body_columns.data(), program_.body_count});
        if (precedes_forces) {
            store_.track(domain);
        }
    });
    has_new_lanes_ = false;
    collect();
    clear_queue();
}

void PassRunner::run(const LanePass& over_bodies) {
    if (over_bodies.tape.instructions.empty()) {
        return;
    }
    if (has_queued_passes()) {
        flush();
    }
    enqueue(over_bodies);
    const LaneCode& code = queued_code(true);
    team_.for_each_domain([&](int domain) {
        const Labelled& bodies = domains_[domain].bodies;
        run_lanes(domains_[domain], code,
                  {.count = bodies.count,
                   .places = bodies.places.data(),
                   .numbers = bodies.whole_places(),
                   .are_in_order = true,
                   .labels = bodies.labels.data(),
                   .columns = shared_.state.body_columns.data(),
                   .column_stride = program_.body_count});
    });
    collect();
    clear_queue();
}

void PassRunner::collect() {
    for (std::size_t index = 0; index < queue_.size(); ++index) {
        LaneResult all;
        for (const Domain& domain : domains_) {
            const LaneResult& part = domain.results[index];
            all = {std::max(all.squared_step, part.squared_step), earlier_atom(all.runaway, part.runaway),
                   earlier_atom(all.non_finite_force, part.non_finite_force)};
        }
        if (all.non_finite_force != no_atom) {
            throw AtomFault(AtomFault::Kind::non_finite_force, all.non_finite_force, steps_[index]);
        }
        if (all.runaway != no_atom) {
            store_.require_finite_forces(steps_[index] - 1);
            throw AtomFault(AtomFault::Kind::runaway, all.runaway, steps_[index]);
        }
        longest_move_ += std::sqrt(all.squared_step);
    }
    values_.assign(sum_count_, 0);
    for (const Domain& domain : domains_) {
        std::transform(values_.begin(), values_.end(), domain.sums.data(), values_.begin(), std::plus());
    }
    add_over_ranks(team_, values_);
    const double* total = values_.data();
    for (const LanePass* pass : queue_) {
        for (const Variable target : pass->global_sums) {
            shared_.write(target, *total++);
        }
    }
}

void PassRunner::sum_bodies(std::span<const Variable> targets) {
    team_.for_each_domain([&](int domain) {
        const Span share = team_.share(program_.body_count, domain);
        for (std::size_t index = 0; index < targets.size(); ++index) {
            const double* addends = addends_.data() + index * system_.atom_count();
            double* sums = shared_.state.body_columns.data() + targets[index].index * program_.body_count;
            for (std::size_t body = share.begin; body < share.end; ++body) {
                double sum = 0;
                for (std::size_t member = member_starts_[body]; member < member_starts_[body + 1]; ++member) {
                    sum += addends[members_[member]];
                }
                sums[body] = sum;
            }
        }
    });
}

double PassRunner::take_longest_move() { return std::exchange(longest_move_, 0); }

}  // namespace brisk::cpu
