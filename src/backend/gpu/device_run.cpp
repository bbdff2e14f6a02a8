#include "backend/gpu/device_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "backend/gpu/system_upload.h"

namespace brisk::gpu {
namespace {

constexpr unsigned none = ~0U;
constexpr std::int64_t longest_batch = 1 << 30;
constexpr unsigned most_steps_per_round = 48;
constexpr unsigned most_rounds_per_look = 256;

Tensor tensor_at(const double* values) { return {values[0], values[1], values[2], values[3], values[4], values[5]}; }

}  // namespace

DeviceRun::DeviceRun(Workspace& workspace, ProgramCache& programs, const System& system, const State& state,
                     const StepPlan& plan, Precision precision)
    : workspace_(workspace),
      programs_(programs),
      system_(system),
      plan_(plan),
      precision_(precision),
      box_(state.box),
      step_(state.step) {
    workspace_.reserve(Buffer::control, sizeof(Control));
    lay_out(state);
    if (plan.program) {
        workspace_.program_memory().upload(*plan.protocol.program, system, state, state.images);
    }
    kernels_->step_program(Output::forces);  // Waiting for the compilers is part of the set-up.
    kernels_->step_program(Output::totals);
}

void DeviceRun::lay_out(const State& state) {
    forget_recordings();
    list_.emplace(workspace_, system_, state, plan_, control_.builds);
    kernels_.emplace(workspace_, programs_, system_, plan_, *list_, precision_);
    upload_system(workspace_, system_, state, precision_);
    workspace_.device().launch(list_launch("import_atoms", system_.atom_count()));
    control_.half_in_use = 0;
    control_.geometry = workspace_.settings.geometry;
    control_.strain = 0;
    std::ranges::copy(control_.geometry.inverse_edges, control_.planned_inverse);
    std::ranges::copy(list_->space().coordinate_edges(precision_), control_.coordinate_edges);
}

std::string DeviceRun::method() const {
    const int lanes = list_->format().lanes;
    return lanes > 1 ? fmt::format("per-atom lists with {} threads an atom", lanes) : "per-atom lists";
}

Output DeviceRun::output_for(Fields wanted) const {
    return wanted.atom_energies || wanted.atom_virials ? Output::atom_values
           : wanted.totals || plan_.program            ? Output::totals
                                                       : Output::forces;
}

void DeviceRun::evaluate(Fields wanted) {
    begin_batch(1, false, output_for(wanted));
    finish_batch(output_for(wanted));
    std::ranges::fill(control_.stage_nanoseconds, 0);
}

void DeviceRun::advance(std::int64_t steps, Fields wanted) {
    while (steps > 0) {
        std::int64_t batch = std::min(steps, longest_batch);
        if (kernels_->program()) {
            batch = std::min(batch, kernels_->program()->next_rare(step_ + 1) - step_);
        }
        steps -= batch;
        const Output output = output_for(steps == 0 ? wanted : Fields{});
        begin_batch(batch, true, output);
        finish_batch(output);
        step_ += batch;
    }
}

void DeviceRun::begin_batch(unsigned ticks, bool is_step, Output output) {
    if (output == Output::atom_values &&
        workspace_.reserve(Buffer::atom_values, (sizeof(double) + sizeof(Tensor)) * workspace_.settings.stride)) {
        forget_recordings();
    }
    control_.tick = 0;
    control_.last_tick = ticks - 1;
    control_.quiet_end = output == Output::forces ? ticks : ticks - 1;
    control_.stale_tick = is_step ? none : 0;
    control_.halt_tick = none;
    control_.is_step = is_step ? 1 : 0;
    std::ranges::fill(control_.faulty_atom, none);
    control_.first_step = step_ + control_.is_step;
    upload_control();
    if (is_step) {
        if (!opening_) {
            opening_ = workspace_.device().record(kernels_->opening());
        }
        opening_->replay();
    }
}

void DeviceRun::finish_batch(Output output) {
    while (control_.tick <= control_.last_tick) {
        const unsigned tick_before = control_.tick;
        queue_rounds(control_.last_tick - control_.tick);
        ending(output).replay();
        control_ = workspace_.read<Control>(Buffer::control, 1).front();
        if (list_->adapt(control_, control_.is_step != 0 ? control_.tick - tick_before : 0)) {
            forget_recordings();
        }
        if (control_.halt_tick != none) {
            handle_halt();
        }
    }
}

/// Queues what should be enough for `ticks`, or as much as may pass before the next look.
void DeviceRun::queue_rounds(unsigned ticks) {
    if (ticks == 0) {
        return;
    }
    const double life = std::min<double>(list_->expected_life(), most_steps_per_round);
    // A round that ends before its list does wastes more launches than one that is a little too long.
    const unsigned steps = std::min(ticks, static_cast<unsigned>(1.05 * life + 1.3));
    const unsigned needed = static_cast<unsigned>(std::ceil(ticks / life + 0.5));
    for (unsigned count = std::min({needed, ticks, rounds_per_look_}); count > 0; --count) {
        round(steps).replay();
    }
    rounds_per_look_ = std::min(2 * rounds_per_look_, most_rounds_per_look);
}

Recording& DeviceRun::round(unsigned steps) {
    std::unique_ptr<Recording>& recording = rounds_[steps];
    if (!recording) {
        std::vector<Launch> launches = list_->rebuild_launches(kernels_->list_program());
        for (unsigned step = 0; step < steps; ++step) {
            kernels_->append_tick(launches, Output::forces, step % 2);
        }
        recording = workspace_.device().record(launches);
    }
    return *recording;
}

/// The last tick, if it is due.
Recording& DeviceRun::ending(Output output) {
    std::unique_ptr<Recording>& recording = endings_[{output, control_.is_step != 0}];
    if (!recording) {
        std::vector<Launch> launches = list_->rebuild_launches(kernels_->list_program());
        kernels_->append_tick(launches, output, 0, control_.is_step != 0);
        if (output != Output::forces) {
            launches.push_back(list_launch("sum_totals", std::size_t{total_count} * sort_group));
        }
        launches.push_back(list_launch("stop_clock", 1, 1));
        recording = workspace_.device().record(launches);
    }
    return *recording;
}

void DeviceRun::handle_halt() {
    // Each fault may cause the ones after it. Those of motion belong to the step that has just begun.
    const std::int64_t last_step = step_ + control_.halt_tick - 1 + control_.is_step;
    for (const auto& [fault, kind] : {std::pair{fault_density, AtomFault::Kind::density_past_table},
                                      {fault_force, AtomFault::Kind::non_finite_force},
                                      {fault_runaway, AtomFault::Kind::runaway},
                                      {fault_escape, AtomFault::Kind::out_of_reach}}) {
        if (control_.faulty_atom[fault] != none) {
            throw AtomFault(kind, control_.faulty_atom[fault], fault >= fault_runaway ? last_step + 1 : last_step);
        }
    }
    forget_recordings();
    if (!(control_.strain < workspace_.settings.most_strain)) {
        const State state = snapshot({.positions = true, .velocities = true}).state;
        require_sound_box(state.box, last_step + 1);
        lay_out(state);
        control_.stale_tick = control_.tick;
    } else if (control_.legs_needed > 0) {
        kernels_->make_room_for_legs(std::exchange(control_.legs_needed, 0));
    } else {
        list_->make_room(control_.longest_list);
        control_.stale_tick = control_.tick;
    }
    control_.halt_tick = none;
    upload_control();
}

Frame DeviceRun::snapshot(Fields wanted) {
    const std::size_t atoms = workspace_.settings.atom_count;
    Frame frame{.state = {.step = step_, .box = box_}};
    if (wanted.totals) {
        const double* totals = control_.totals;
        frame.totals = {.van_der_waals = totals[total_van_der_waals],
                        .coulomb = totals[total_coulomb],
                        .virial = tensor_at(totals + total_virial),
                        .twice_kinetic = tensor_at(totals + total_kinetic)};
    }
    if (const StepProgram* program = plan_.protocol.program.get()) {
        take_values(*program, workspace_.read<double>(Buffer::program_values, value_count(*program)), frame.state);
        if (wanted.columns) {
            frame.state.atom_columns =
                workspace_.read<double>(Buffer::atom_columns, atoms * program->atom_column_count);
        }
    }
    if (wanted.positions || wanted.velocities) {
        workspace_.device().launch(list_launch("export_atoms", atoms));
    }
    const std::size_t idle_half = half_offset(workspace_.settings, control_.half_in_use ^ 1);
    if (wanted.positions) {
        frame.state.positions = workspace_.read<Vec3d>(Buffer::positions, atoms, idle_half);
        frame.state.images = workspace_.read<Vec3i>(Buffer::binned, atoms);
    }
    if (wanted.velocities) {
        frame.state.velocities = workspace_.read<Vec3d>(Buffer::velocities, atoms, idle_half);
    }
    if (wanted.forces) {
        frame.forces = workspace_.read<Vec3d>(Buffer::forces, atoms);
    }
    if (wanted.atom_energies) {
        frame.atom_energies = workspace_.read<double>(Buffer::atom_values, atoms);
    }
    if (wanted.atom_virials) {
        frame.atom_virials = workspace_.read<Tensor>(Buffer::atom_values, atoms, atoms * sizeof(double));
    }
    return frame;
}

std::vector<ListedPair> DeviceRun::listed_pairs() {
    const Settings& settings = workspace_.settings;
    const std::size_t places = std::size_t{settings.atom_count} * settings.list_capacity * list_->format().bundle_size;
    if (workspace_.reserve(Buffer::exported_pairs, places * sizeof(ExportedPair))) {
        forget_recordings();
    }
    workspace_.device().launch(list_launch("export_pairs", settings.atom_count));
    std::vector<ListedPair> pairs;
    for (const ExportedPair& pair : workspace_.read<ExportedPair>(Buffer::exported_pairs, places)) {
        if (pair.i >= 0) {
            pairs.push_back({pair.i, pair.j, {pair.separation[0], pair.separation[1], pair.separation[2]}});
        }
    }
    return pairs;
}

BackendStatistics DeviceRun::statistics() const {
    BackendStatistics statistics{
        .list_builds = control_.builds, .skin = list_->skin(), .device_bytes = workspace_.device().bytes_in_use};
    for (const auto& [stage, name] : {std::pair{stage_step, "Forces, update"},
                                      {stage_many_body, "Many-body"},
                                      {stage_search, "Search"},
                                      {stage_sort, "Sorting"}}) {
        if (control_.stage_nanoseconds[stage] > 0) {
            statistics.stages.push_back({name, 1e-9 * static_cast<double>(control_.stage_nanoseconds[stage])});
        }
    }
    return statistics;
}

Launch DeviceRun::list_launch(const char* name, std::size_t threads, std::size_t group_size) const {
    return workspace_.prepare(kernels_->list_program().kernel(name), threads, group_size);
}

void DeviceRun::upload_control() { workspace_.write(Buffer::control, std::span<const Control>{&control_, 1}); }

void DeviceRun::forget_recordings() {
    rounds_.clear();
    endings_.clear();
    opening_.reset();
}

}  // namespace brisk::gpu
