#include "backend/gpu/run_kernels.h"

#include <fmt/core.h>

#include <bit>

#include "backend/gpu/traced/traced_physics.h"

namespace brisk::gpu {

RunKernels::RunKernels(Workspace& workspace, ProgramCache& programs, const System& system, const StepPlan& plan,
                       const NeighbourList& list, Precision precision)
    : workspace_(workspace),
      programs_(programs),
      lanes_(list.format().lanes),
      has_embedding_(!system.force_field.embedding_layers.empty()),
      has_three_body_(!system.force_field.three_body_layers.empty()) {
    const std::array<double, 6> edges = list.space().coordinate_edges(precision);
    const TracedPhysics physics = trace_physics(system, plan, precision, {edges.begin(), edges.end()});
    source_ = KernelSource(system, plan, list.space(), precision, list.format(), physics);
    program_ = physics.program;
    list_program_ = programs_.request(source_.lists());
    request_step_programs();

    workspace_.constants = as_reals(std::span{physics.constants}.first(constant_count), precision);
    workspace_.assign(Buffer::all_constants, as_reals(physics.constants, precision));
    workspace_.assign(Buffer::pair_table, as_reals(physics.pair_table, precision));
    workspace_.assign(Buffer::triplet_table, as_reals(physics.triplet_table, precision));
    workspace_.assign(Buffer::stage_numbers, physics.stage_numbers);

    Settings& settings = workspace_.settings;
    settings.seed = plan.protocol.seed;
    workspace_.reserve(Buffer::sorted_forces, program_ ? sizeof(Vec3d) * settings.stride : 0);
    settings.longest_move_squared = square(plan.longest_move);
    settings.partial_count = workspace_.prepare(nullptr, std::size_t{settings.atom_count} * lanes_, step_group).groups *
                             (step_group / search_group);
    workspace_.reserve(Buffer::partial_totals, sizeof(double) * total_count * settings.partial_count);
    workspace_.reserve(Buffer::slopes,
                       real_size(precision) * settings.stride * system.force_field.embedding_layers.size());
    clear_deposits();
}

Program& RunKernels::step_program(Output output) {
    ProgramCache::Entry& entry = step_programs_[static_cast<int>(output)];
    if (!entry.valid()) {
        entry = programs_.request(source_.step(output, leg_room_));
    }
    return *entry.get();
}

void RunKernels::append_tick(std::vector<Launch>& launches, Output output, unsigned slot, bool is_step) {
    const auto add = [&](const char* name, std::size_t threads_per_atom) {
        launches.push_back(workspace_.prepare(step_program(output).kernel(name),
                                              threads_per_atom * workspace_.settings.atom_count, step_group, slot));
    };
    if (has_three_body_) {
        add("add_three_body", 1);
    }
    if (has_embedding_) {
        add("embed_atoms", lanes_);
    }
    add("take_step", lanes_);
    if (program_) {
        append_sequence(launches,
                        output == Output::forces ? Sequence::between
                        : is_step                ? Sequence::closing
                                                 : Sequence::start,
                        output, slot);
        if (output != Output::forces) {
            add("end_batch", 1);
        }
    }
}

std::vector<Launch> RunKernels::opening() {
    std::vector<Launch> launches{workspace_.prepare(step_program(Output::forces).kernel("start_batch"),
                                                    workspace_.settings.atom_count, step_group)};
    if (program_) {
        append_sequence(launches, Sequence::opening, Output::forces, 0);
    }
    return launches;
}

void RunKernels::append_sequence(std::vector<Launch>& launches, Sequence sequence, Output output, unsigned slot) {
    for (const int number : program_->segments_of(sequence)) {
        const bool is_of_atoms = program_->segments[number].scope == Pass::Scope::atoms;
        if (number != fused_segment(*program_)) {
            launches.push_back(workspace_.prepare(step_program(output).kernel(fmt::format("run_segment_{}", number)),
                                                  is_of_atoms ? workspace_.settings.atom_count : 1,
                                                  is_of_atoms ? int{step_group} : int{wide_group}, slot));
        }
    }
}

void RunKernels::make_room_for_legs(unsigned legs) {
    leg_room_ = std::bit_ceil(legs);
    request_step_programs();
    clear_deposits();
}

/// Per-atom output is rare, so that kernel waits until it is wanted.
void RunKernels::request_step_programs() {
    step_programs_ = {programs_.request(source_.step(Output::forces, leg_room_)),
                      programs_.request(source_.step(Output::totals, leg_room_))};
}

void RunKernels::clear_deposits() {
    if (has_embedding_ || has_three_body_) {
        workspace_.assign(Buffer::deposits,
                          std::vector<double>(std::size_t{deposit_count} * workspace_.settings.stride));
    }
}

}  // namespace brisk::gpu
