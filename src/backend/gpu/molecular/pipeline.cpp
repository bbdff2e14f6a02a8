#include "backend/gpu/molecular/pipeline.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "backend/gpu/molecular/atom_order.h"
#include "backend/gpu/program_memory.h"
#include "backend/gpu/summation.h"
#include "plan/long_range/mesh_growth.h"
#include "plan/step_traits.h"

namespace brisk::gpu::molecular {
namespace {

/// Past this change of volume, bricks and lists are planned anew.
constexpr double widest_volume_ratio = 1.4;

void lay_out_sums(Layout& layout, const System& system, const CouplingPlan& coupling) {
    layout.energy_group_count = system.energy_group_count;
    layout.bath_count = coupling.bath_count();
    layout.momentum_group_count = coupling.momentum_removal.group_count;
    layout.variable_count = coupling.variable_count();
    // Those that traced couplings read come first, so that their text is the same for many systems.
    layout.sum_kinetic = fixed_sum_count;
    layout.sum_momentum = layout.sum_kinetic + 2 * 6 * layout.bath_count;
    layout.sum_listed = layout.sum_momentum + 3 * (layout.momentum_group_count + 1);
    layout.sum_meshes = layout.sum_listed + 2 * system.listed_terms.size();
    layout.sum_group_pairs = layout.sum_meshes + system.meshes.size();
    layout.sum_count = layout.sum_group_pairs + 2 * square(layout.energy_group_count);
}

}  // namespace

Pipeline::Pipeline(Device& device, ProgramCache& programs, const System& system, const State& state,
                   const StepPlan& plan, Precision precision)
    : system_(system),
      plan_(plan),
      planned_box_(state.box),
      list_plan_(system, state, plan, device.resident_threads()),
      coupling_(system, plan),
      constraints_(plan.before_forces.empty() && !(plan.program && plan.program->has_holds)
                       ? ConstraintPlan{}
                       : plan_constraints(system, inverse_masses_of(system, plan.protocol))),
      commons_(device, programs, precision),
      lists_(prepared(commons_), system, list_plan_),
      pairs_(commons_, system, list_plan_, lists_),
      updater_(commons_, plan, constraints_),
      listed_(commons_, system),
      sites_(commons_, system),
      coupler_(commons_, coupling_, plan.protocol.leapfrog),
      transfer_(commons_, system, constraints_) {
    for (unsigned number = 0; number < system.meshes.size(); ++number) {
        const Mesh& mesh = grown_meshes_.emplace_back(grown_to(state.box, system.meshes[number]));
        meshes_.emplace_back(commons_, system, mesh, number, list_plan_.density * state.box.volume());
    }
    upload_atoms(commons_, system, plan.protocol, coupling_, list_plan_.inert_types);
    if (changes_box(plan)) {
        pairs_.prepare(pair_output({.has_totals = true}));
    }
    load(state);
}

/// Settles all that the kernels' texts depend on.
Commons& Pipeline::prepared(Commons& commons) const {
    const Protocol& protocol = plan_.protocol;
    commons.is_tilted = planned_box_.is_tilted() || may_tilt(plan_);
    commons.periodic_axes = periodic_bits(planned_box_);
    commons.image_bits = list_plan_.grid.image_bits;
    commons.folding = list_plan_.grid.folding;
    commons.has_exact_lists = list_plan_.is_exact;
    commons.is_reproducible = plan_.is_reproducible;
    commons.summation = summation_text(system_, plan_);

    Layout& layout = commons.layout;
    layout.type_count = system_.force_field.type_count;
    layout.longest_move_squared = square(plan_.longest_move);
    layout.time_step = protocol.time_step;
    layout.time_at_step_zero = protocol.time_at_step_zero;
    layout.seed = protocol.seed;
    order_atoms(commons, system_, constraints_);
    list_plan_.lay_out(layout);
    lay_out_sums(layout, system_, coupling_);
    if (const StepProgram* program = protocol.program.get()) {
        layout.variable_count = value_count(*program);
        layout.body_count = program->body_count;
        layout.atom_column_count = program->atom_column_count;
        layout.body_column_count = program->body_column_count;
    }
    commons.sums.reserve(sizeof(double) * sum_copies * layout.sum_count);
    commons.closed_sums.reserve_zeros(sizeof(double) * (layout.sum_count + layout.variable_count));
    return commons;
}

bool Pipeline::suits(const Box& box) const {
    const Vec3d heights = box.heights();
    const Vec3d& least = list_plan_.grid.least_heights;
    return (commons_.is_tilted || !box.is_tilted()) && box.periodic == planned_box_.periodic && heights.x >= least.x &&
           heights.y >= least.y && heights.z >= least.z &&
           std::ranges::none_of(grown_meshes_, [&](const Mesh& mesh) { return has_outgrown(box, mesh); }) &&
           std::abs(std::log(box.volume() / planned_box_.volume())) < std::log(widest_volume_ratio);
}

void Pipeline::load(const State& state) {
    transfer_.upload(state, coupling_.variables_of(state), plan_.protocol.program.get());
    for (const MeshSolver& mesh : meshes_) {
        commons_.device.launch(mesh.tabulation());
    }
}

void Pipeline::append_step(Launches& launches, const StepKind& kind) const {
    append_forces(launches, kind);
    if (plan_.program) {
        append_program(launches, kind);
    } else if (kind.is_first || kind.keeps_state || kind.has_totals || kind.due != 0) {
        append_coupled_update(launches, kind);
    } else {
        updater_.append(launches, Updater::after_and_before, false);
    }
    sites_.append_placing(launches);
    if (kind.keeps_state) {
        launches.push_back(transfer_.clock_stopping());
    }
}

PairOutput Pipeline::pair_output(const StepKind& kind) const {
    if (kind.has_atom_values) {
        return output_atom_values;
    }
    const bool needs_energy = kind.keeps_state || (plan_.program && plan_.program->reads_potential_energy);
    return !kind.has_totals ? output_forces : needs_energy ? output_totals : output_virial;
}

void Pipeline::append_forces(Launches& launches, const StepKind& kind) const {
    if (kind.has_atom_values) {
        launches.push_back(transfer_.clearing_atom_values());
    }
    const std::size_t first = launches.size();
    if (kind.searches) {
        lists_.append_search(launches);
    }
    if (kind.prunes) {
        lists_.append_pruning(launches);
    }
    pairs_.append(launches, pair_output(kind), kind.prunes);
    for (const MeshSolver& mesh : meshes_) {
        if (plan_.program && plan_.program->changes_box && !kind.has_totals) {
            launches.push_back(mesh.tabulation());
            launches.back().branch = mesh_branch;
        }
        mesh.append(launches, kind.has_totals);
    }
    listed_.append(launches, kind.has_totals || kind.keeps_state || needs_rigid_terms(plan_), kind.has_totals);
    sites_.append_spreading(launches, kind.has_totals);
    launches[first].joins = true;
}

void Pipeline::append_program(Launches& launches, const StepKind& kind) const {
    const ProgramCode& code = *updater_.program();
    if (!kind.is_first && !kind.keeps_state && !kind.has_rare_passes) {
        updater_.append(launches, Sequence::between, kind.has_totals);
        return;
    }
    updater_.append(launches, kind.is_first ? Sequence::start : Sequence::closing, kind.has_totals);
    if (kind.keeps_state) {
        transfer_.append_keeping(launches);
        if (kind.has_totals) {
            launches.push_back(coupler_.measuring(true));
            launches.push_back(coupler_.coupling(code.reads_totals ? due_adding : 0));
        }
    }
    updater_.append(launches, Sequence::opening, false);
}

StepKind Pipeline::kind_of_step(std::int64_t step, bool is_first, bool is_last, bool wants_totals) const {
    const DueCouplings due = coupling_.due_at(step);
    const bool is_read =
        plan_.program && (is_first ? updater_.program()->reads_totals : plan_.program->reads_totals_of(step));
    return {.is_first = is_first,
            .keeps_state = is_last,
            .has_totals = (is_last && wants_totals) || due.barostat || is_read,
            .has_rare_passes = plan_.program && !updater_.program()->is_plain(step),
            .due = static_cast<std::uint8_t>((due.thermostat ? due_thermostat : 0) | (due.barostat ? due_barostat : 0) |
                                             (due.momentum_removal ? due_momentum : 0))};
}

State Pipeline::present_state() const {
    Launches launches;
    transfer_.append_keeping(launches);
    for (const Launch& launch : launches) {
        commons_.device.launch(launch);
    }
    return frame(read_control(), {.positions = true, .velocities = true, .columns = true}).state;
}

/// The update in the pieces that StepPlan describes.
void Pipeline::append_coupled_update(Launches& launches, const StepKind& kind) const {
    const bool leapfrog = plan_.protocol.leapfrog;
    const bool measures = kind.has_totals || kind.due != 0;
    const unsigned box_change = (kind.due & due_barostat) != 0 ? rescale_positions : 0;
    const auto couple = [&](unsigned also) {
        if (measures) {
            launches.push_back(coupler_.measuring(true));
            launches.push_back(coupler_.coupling(kind.due));
        }
        if (kind.due != 0) {
            launches.push_back(coupler_.rescaling(rescale_velocities | also));
        }
    };

    if (!kind.is_first && !plan_.after_forces.empty()) {
        updater_.append(launches, Updater::after, false);
    }
    const bool needs_trial =
        kind.has_totals && !leapfrog && !system_.constraints.empty() && !plan_.before_forces.empty();
    if (kind.keeps_state || needs_trial) {
        transfer_.append_keeping(launches);
    }
    if (needs_trial) {
        updater_.append(launches, Updater::trial, true);
        launches.push_back(transfer_.restoring());
    }
    if (leapfrog) {
        if (kind.has_totals) {
            launches.push_back(coupler_.measuring(false));
        }
        updater_.append(launches, Updater::before, kind.has_totals);
        couple(box_change);
    } else {
        couple(0);
        updater_.append(launches, Updater::before, false);
        if (box_change != 0) {
            launches.push_back(coupler_.rescaling(box_change));
        }
    }
    for (std::size_t mesh = 0; mesh < meshes_.size() && box_change != 0; ++mesh) {
        launches.push_back(meshes_[mesh].tabulation());
    }
}

bool Pipeline::resume(Control control) {
    const bool overflowed = (control.requests & halt_overflow) != 0;
    if (overflowed) {
        lists_.make_room(control);
    }
    control.requests = control.halted = 0;
    commons_.control.assign(std::vector{control});
    commons_.sums.clear();
    return overflowed;
}

void Pipeline::set_skin(double skin) {
    list_plan_.outer_skin = list_plan_.inner_skin = skin;
    list_plan_.lay_out(commons_.layout);
}

void Pipeline::forget_farthest_move() {
    commons_.control.write<unsigned>(std::array{0U}, offsetof(Control, farthest_move));
}

Frame Pipeline::frame(const Control& control, Fields wanted) const {
    const Layout& layout = commons_.layout;
    Frame frame{.state = {.box = StateTransfer::kept_box(control)}};
    if (wanted.totals || layout.variable_count > 0) {
        const std::vector<double> numbers = commons_.closed_sums.read<double>(layout.sum_count + layout.variable_count);
        frame.state.coupling.assign(numbers.begin() + layout.sum_count, numbers.end());
        if (plan_.program) {
            take_values(*plan_.protocol.program, std::span{numbers}.subspan(layout.sum_count), frame.state);
        }
        frame.totals = wanted.totals ? totals_from(numbers) : Totals{};
    }
    transfer_.download(frame, wanted);
    return frame;
}

Totals Pipeline::totals_from(std::span<const double> sums) const {
    const Layout& layout = commons_.layout;
    const auto at = [&](std::size_t index) { return sums[index]; };
    const auto split = [&](std::size_t index) { return SplitEnergy{sums[index], sums[index + 1]}; };
    const double* virial = &sums[sum_virial];
    Totals totals{.van_der_waals = sums[sum_van_der_waals],
                  .coulomb = sums[sum_coulomb],
                  .virial = {virial[0], virial[1], virial[2], virial[3], virial[4], virial[5]}};
    for (std::size_t bath = 0; bath < layout.bath_count; ++bath) {
        const Tensor kinetic = kinetic_of_step<double>(layout, plan_.protocol.leapfrog, bath, at);
        totals.twice_kinetic += kinetic;
        totals.twice_kinetic_by_bath.push_back(kinetic.trace());
    }
    totals.twice_kinetic_by_bath.resize(coupling_.thermostat.baths.size());
    for (std::size_t list = 0; list < system_.listed_terms.size(); ++list) {
        totals.listed.push_back(split(layout.sum_listed + 2 * list));
    }
    totals.meshes.assign(sums.begin() + layout.sum_meshes, sums.begin() + layout.sum_group_pairs);

    const std::size_t groups = layout.energy_group_count;
    totals.group_pairs.resize(groups * groups);
    if (groups > 0) {
        totals.group_pairs.front() = {totals.van_der_waals, totals.coulomb};
    }
    for (std::size_t pair = 1; pair < groups * groups; ++pair) {
        const SplitEnergy energy = split(layout.sum_group_pairs + 2 * pair);
        SplitEnergy& sum = totals.group_pairs[std::min(pair, pair % groups * groups + pair / groups)];
        sum = {sum.other + energy.other, sum.coulomb + energy.coulomb};
        totals.group_pairs.front().other -= energy.other;
        totals.group_pairs.front().coulomb -= energy.coulomb;
    }
    return totals;
}

}  // namespace brisk::gpu::molecular
