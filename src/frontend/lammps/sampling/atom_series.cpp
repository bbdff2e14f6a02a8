// Fixes that keep numbers for each atom: ave/atom and store/state. Atoms outside the group get zero.

#include "frontend/lammps/fix/memory.h"
#include "frontend/lammps/restart/kept_state.h"
#include "frontend/lammps/sampling/sampling_fix.h"

namespace brisk::lammps {
namespace {

std::vector<AtomColumn> make_columns(Atoms& atoms, std::size_t count) {
    std::vector<AtomColumn> columns;
    columns.reserve(count);
    for (std::size_t index = 0; index < count; ++index) {
        columns.emplace_back(atoms);
    }
    return columns;
}

/// For a column that the output thread writes, so that no program may take it along.
Quantity kept_on_host(const AtomColumn& column) {
    return atom_quantity(need::nothing, [column](const Snapshot&, std::size_t atom) { return column.values()[atom]; });
}

class AtomAverage : public SamplingFix {
public:
    AtomAverage(const FixName& name, Job& job, Words& words)
        : SamplingFix(name),
          windows_(words),
          names_(take_inputs(job, words, Shape::per_atom, motion_attributes)),
          sums_(make_columns(job.world.atoms, names_.size())),
          results_(make_columns(job.world.atoms, names_.size())) {}

    Needs start(Job& job) override {
        inputs_.clear();
        for (const std::string& name : names_) {
            inputs_.push_back(within_group(group, compile_input({job}, name, Shape::per_atom)));
        }
        windows_.resume(job.world.clock.step);
        return needs_of(inputs_);
    }

    std::optional<std::int64_t> sample_step(std::int64_t step) override { return windows_.sample_step(step); }

    void sample(const Snapshot& now) override {
        const bool is_first = windows_.is_at_start();
        for (std::size_t index = 0; index < inputs_.size(); ++index) {
            const Values values = inputs_[index].evaluate(now);
            const std::span<double> sums = sums_[index].values();
            for (std::size_t atom = 0; atom < sums.size(); ++atom) {
                sums[atom] = (is_first ? 0 : sums[atom]) + values[atom];
            }
        }
        if (windows_.count(now.step)) {
            for (std::size_t index = 0; index < inputs_.size(); ++index) {
                std::ranges::transform(sums_[index].values(), results_[index].values().begin(),
                                       [&](double sum) { return sum / static_cast<double>(windows_.repeat); });
            }
        }
    }

    ComputeOutputs outputs(const Scope& /*scope*/) const override {
        std::vector<Quantity> columns;
        std::ranges::transform(results_, std::back_inserter(columns), kept_on_host);
        return per_atom_outputs(std::move(columns));
    }

private:
    Windows windows_;
    Names names_;
    std::vector<Quantity> inputs_;
    std::vector<AtomColumn> sums_, results_;
};

class StoredState : public SamplingFix {
public:
    StoredState(const FixName& name, Job& job, Words& words)
        : SamplingFix(name),
          every_(words.integer("the interval", 0, Clock::last_step)),
          names_(take_inputs(job, words, Shape::per_atom, atom_property_names())),
          columns_(make_columns(job.world.atoms, names_.size())) {
        while (!words.done()) {
            words.choice("keyword", {"com"});
            is_about_center_ = words.yes_no("com");
        }
        for (std::size_t index = 0; index < names_.size(); ++index) {
            if (!waits_for_run(index)) {
                store_now(job, index);
            }
        }
    }

    void keep(World& /*world*/, KeptState& state) override { has_run_ |= state.columns("value", columns_); }

    Needs start(Job& job) override {
        inputs_.clear();
        for (std::size_t index = 0; index < names_.size(); ++index) {
            if (!has_run_ && waits_for_run(index)) {
                store_now(job, index);
            }
            inputs_.push_back(every_ > 0 ? compile(job, index) : constant(0));
        }
        has_run_ = true;
        first_step_ = job.world.clock.step;
        return needs_of(inputs_);
    }

    std::optional<std::int64_t> sample_step(std::int64_t step) override {
        return every_ > 0 ? std::optional(round_up(std::max(step, first_step_ + 1), every_)) : std::nullopt;
    }

    void sample(const Snapshot& now) override {
        for (std::size_t index = 0; index < inputs_.size(); ++index) {
            store(index, inputs_[index], now);
        }
    }

    ComputeOutputs outputs(const Scope& /*scope*/) const override {
        std::vector<Quantity> columns;
        for (const AtomColumn& column : columns_) {
            columns.push_back(every_ == 0 ? column.quantity() : kept_on_host(column));
        }
        return per_atom_outputs(std::move(columns));
    }

private:
    /// Forces and references are first read when a run starts.
    bool waits_for_run(std::size_t index) const { return is_reference(names_[index]) || names_[index][0] == 'f'; }

    Quantity compile(Job& job, std::size_t index) const { return compile_input({job}, names_[index], Shape::per_atom); }

    void store_now(Job& job, std::size_t index) {
        const Quantity input = compile(job, index);
        store(index, input, snapshot_now(job, input.needs));
    }

    void store(std::size_t index, const Quantity& input, const Snapshot& now) {
        const std::string& name = names_[index];
        const bool is_shifted = is_about_center_ && (name == "xu" || name == "yu" || name == "zu");
        const double origin = is_shifted ? now.motion(group).center()[name[0] - 'x'] : 0;
        const Values values = input.evaluate(now);
        const std::span<double> column = columns_[index].values();
        for (std::size_t atom = 0; atom < column.size(); ++atom) {
            column[atom] = now.world.atoms.in(atom, group) ? values[atom] - origin : 0;
        }
    }

    std::int64_t every_, first_step_ = 0;
    Names names_;
    std::vector<AtomColumn> columns_;
    bool is_about_center_ = false, has_run_ = false;
    std::vector<Quantity> inputs_;
};

}  // namespace

std::unique_ptr<Fix> fix_ave_atom(const FixName& name, Job& job, Words& words) {
    return std::make_unique<AtomAverage>(name, job, words);
}

std::unique_ptr<Fix> fix_store_state(const FixName& name, Job& job, Words& words) {
    return std::make_unique<StoredState>(name, job, words);
}

}  // namespace brisk::lammps
