#pragma once

#include <map>
#include <vector>

#include "backend/cpu/buffer.h"
#include "backend/cpu/program/atom_store.h"
#include "backend/cpu/program/lane_pass.h"
#include "plan/program/program_plan.h"

namespace brisk::cpu {

/// Runs passes over atoms and bodies. Those over atoms wait in a queue until something needs their results, and then go
/// through the atoms together, in one phase.
class PassRunner {
public:
    /// `shared.state` has the step, the box and the program's variables.
    PassRunner(LaneKernel kernel, bool is_single, Team& team, AtomStore& store, const System& system,
               const StepPlan& plan, const SharedValues& shared);

    /// All passes must be made before the first is run.
    LanePass prepare(const Tape& tape);

    void queue(const LanePass& over_atoms);
    bool has_queued_passes() const { return !queue_.empty(); }
    bool has_queued_sums() const { return sum_count_ > 0; }
    /// If new forces come next, the old are not worth storing, and the store must track the atoms.
    void flush(bool precedes_forces = false);
    void run(const LanePass& over_bodies);

    void note_new_lanes() { has_new_lanes_ = true; }
    /// A bound on the moves of atoms since the last call.
    double take_longest_move();

private:
    struct Compiled {
        std::vector<const LanePass*> passes;
        bool keeps_forces;
        LaneCode code;
    };

    /// The atoms or the bodies of a domain.
    struct Labelled {
        std::size_t count = 0;
        std::vector<std::int32_t> places, bodies;
        std::vector<std::int32_t> numbers;  ///< In the whole system; empty if those are the places.
        Buffer<double> labels;

        const std::int32_t* whole_places() const { return (numbers.empty() ? places : numbers).data(); }
        void take_numbers(std::span<const std::int32_t> by_place);
    };

    struct alignas(cache_line) Domain {
        Labelled atoms, bodies;
        Buffer<double> registers, sums;
        std::vector<LaneResult> results;
    };

    void list_members();
    void note_if_shared(Variable variable);
    void enqueue(const LanePass& pass);
    const LaneCode& queued_code(bool keeps_forces);
    void label(Labelled& lanes, std::span<const Variable> labels) const;
    void label_atoms(int domain);
    void run_lanes(Domain& own, const LaneCode& code, const Lanes& lanes) const;
    void collect();
    void clear_queue();
    void sum_bodies(std::span<const Variable> targets);

    LaneKernel kernel_;
    bool is_single_;
    Team& team_;
    AtomStore& store_;
    const System& system_;
    const StepPlan& plan_;
    const StepProgram& program_;
    const SharedValues& shared_;

    std::vector<Variable> labels_;
    std::map<Variable, double> shared_labels_;
    std::vector<Compiled> compiled_;
    bool has_new_lanes_ = true;
    std::vector<Domain> domains_;
    std::vector<const LanePass*> queue_;
    std::vector<std::int64_t> steps_;  ///< For each in the queue.
    std::vector<double> uniforms_;
    std::size_t sum_count_ = 0;
    std::vector<double> values_;
    double longest_move_ = 0;

    std::vector<std::size_t> member_starts_;  ///< For each body, and the end.
    std::vector<std::int32_t> members_;
    Buffer<double> addends_;
};

}  // namespace brisk::cpu
