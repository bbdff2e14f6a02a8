#pragma once

#include <compare>
#include <deque>

#include "backend/gpu/molecular/coupler.h"
#include "backend/gpu/molecular/listed_forces.h"
#include "backend/gpu/molecular/mesh_solver.h"
#include "backend/gpu/molecular/pair_forces.h"
#include "backend/gpu/molecular/site_kernels.h"
#include "backend/gpu/molecular/state_transfer.h"
#include "backend/gpu/molecular/updater.h"

namespace brisk::gpu::molecular {

/// What one step does besides the usual.
struct StepKind {
    bool searches = false;
    bool prunes = false;
    bool is_first = false;  ///< After a load, the velocities are already those of the frame.
    bool keeps_state = false;
    bool has_totals = false;
    bool has_atom_values = false;
    bool has_rare_passes = false;
    std::uint8_t due = 0;  ///< A sum of Due.

    auto operator<=>(const StepKind&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 errs
};

/// The buffers and kernels for one system at about one box size, and the launches that make a step of them.
class Pipeline {
public:
    Pipeline(Device& device, ProgramCache& programs, const System& system, const State& state, const StepPlan& plan,
             Precision precision);

    /// Whether `load` can take a state with this box.
    bool suits(const Box& box) const;
    void load(const State& state);

    /// All but its list work.
    StepKind kind_of_step(std::int64_t step, bool is_first, bool is_last, bool wants_totals) const;
    void append_step(Launches& launches, const StepKind& kind) const;

    Control read_control() const { return commons_.control.read<Control>(1).front(); }
    /// Lets a halted device go on, with a search. Returns whether recordings have become invalid.
    bool resume(Control control);
    /// Of lists that miss no pair, from the next search on. Recordings are then invalid.
    void set_skin(double skin);
    void forget_farthest_move();

    /// From the state that was last kept, and the last totals.
    Frame frame(const Control& control, Fields wanted) const;
    /// That at which the next forces are due. It takes the place of the kept one.
    State present_state() const;
    std::vector<ListedPair> listed_pairs() const { return pairs_.pairs_in_range(); }
    PairWork pair_work() const { return {pairs_.evaluated_pairs(), lists_.bytes()}; }

    const ListPlan& list_plan() const { return list_plan_; }

private:
    Commons& prepared(Commons& commons) const;
    PairOutput pair_output(const StepKind& kind) const;
    void append_forces(Launches& launches, const StepKind& kind) const;
    void append_program(Launches& launches, const StepKind& kind) const;
    void append_coupled_update(Launches& launches, const StepKind& kind) const;
    Totals totals_from(std::span<const double> sums) const;

    const System& system_;
    const StepPlan& plan_;
    Box planned_box_;
    ListPlan list_plan_;
    CouplingPlan coupling_;
    ConstraintPlan constraints_;
    Commons commons_;
    PairLists lists_;
    PairForces pairs_;
    std::deque<Mesh> grown_meshes_;
    std::deque<MeshSolver> meshes_;
    Updater updater_;
    ListedForces listed_;
    SiteKernels sites_;
    Coupler coupler_;
    StateTransfer transfer_;
};

}  // namespace brisk::gpu::molecular
