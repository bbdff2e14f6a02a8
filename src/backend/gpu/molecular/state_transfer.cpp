#include "backend/gpu/molecular/state_transfer.h"

#include <algorithm>
#include <cmath>

#include "backend/gpu/program_memory.h"
#include "plan/site_placement.h"

namespace brisk::gpu::molecular {
namespace {

Cell cell_of(const Box& box, const Vec3d& stretches) {
    const Vec3d a = box.edge_multiples({1, 0, 0});
    const Vec3d b = box.edge_multiples({0, 1, 0});
    const Vec3d c = box.edge_multiples({0, 0, 1});
    return {{box.origin.x, box.origin.y, box.origin.z},
            {box.lengths.x, box.lengths.y, box.lengths.z, box.xy, box.xz, box.yz},
            {a.x, b.y, c.z, b.x, c.x, c.y},
            {stretches.x, stretches.y, stretches.z},
            (box.periodic[0] ? 0U : 1U) | (box.periodic[1] ? 0U : 2U) | (box.periodic[2] ? 0U : 4U)};
}

/// The device never wraps an atom, so a cluster that starts whole stays so.
void join_clusters(const ConstraintPlan& constraints, const Box& box, std::span<Vec3d> positions,
                   std::span<Vec3i> images) {
    for (const FormInstances& clusters : constraints.clusters) {
        const std::size_t size = clusters.atoms.size() / clusters.size();
        for (std::size_t first = 0; first < clusters.atoms.size(); first += size) {
            for (const std::int32_t atom : std::span{clusters.atoms}.subspan(first + 1, size - 1)) {
                Vec3d turns = box.edge_multiples(positions[atom] - positions[clusters.atoms[first]]);
                for (int axis = 0; axis < 3; ++axis) {
                    turns[axis] = box.periodic[axis] ? turns[axis] : 0;
                }
                if (std::max({std::abs(turns.x), std::abs(turns.y), std::abs(turns.z)}) > 0.5) {
                    const Vec3d whole{std::round(turns.x), std::round(turns.y), std::round(turns.z)};
                    positions[atom] -= box.span(whole);
                    images[atom] += vec3_cast<int>(whole);
                }
            }
        }
    }
}

}  // namespace

StateTransfer::StateTransfer(Commons& commons, const System& system, const ConstraintPlan& constraints)
    : commons_(commons), system_(system), constraints_(constraints), module_(commons) {
    for (DeviceBuffer* buffer : {&positions_, &velocities_, &forces_}) {
        buffer->reserve(sizeof(Vec3d) * system.atom_count());
    }
    module_.include("molecular/transfer.cl");
    module_.compile();
}

void StateTransfer::upload(const State& state, const std::vector<double>& variables, const StepProgram* program) {
    std::vector<Vec3d> positions = state.positions;
    images_ = state.images;
    join_clusters(constraints_, state.box, positions, images_);
    place_sites(system_.virtual_sites, state.box, positions, images_);
    positions_.assign(positions);
    velocities_.assign(state.velocities);
    if (program != nullptr) {
        columns_.reserve(sizeof(double) * (state.atom_columns.size() + state.body_columns.size()));
        ProgramMemory{commons_.program_values, commons_.program_sums, commons_.atom_columns, commons_.body_columns}
            .upload(*program, system_, state, images_);
    } else {
        commons_.program_values.assign(variables);
    }

    Control control{.step = state.step - 1, .cell = cell_of(state.box, commons_.folding.stretches)};
    std::ranges::fill(control.faulty_atom, ~0U);
    commons_.control.assign(std::vector{control});
    commons_.sums.clear();
    commons_.device.launch(restoring());
}

Launch StateTransfer::restoring() const {
    return module_.launch("restore_state", commons_.layout.atom_count, brick_group);
}

void StateTransfer::append_keeping(Launches& launches) const {
    const Layout& layout = commons_.layout;
    launches.push_back(module_.launch("keep_state", layout.atom_count, brick_group));
    if (layout.atom_column_count + layout.body_column_count > 0) {
        launches.push_back(module_.launch("keep_columns", layout.atom_count, brick_group));
    }
}

Launch StateTransfer::clearing_atom_values() const {
    commons_.atom_values.reserve((sizeof(double) + sizeof(Tensor)) * commons_.layout.atom_count);
    return module_.launch("clear_atom_values", commons_.layout.atom_count, brick_group);
}

Box StateTransfer::kept_box(const Control& control) {
    const auto& [origin, edges, inverse, stretches, open] = control.kept_cell;
    return {{origin[0], origin[1], origin[2]},
            {edges[0], edges[1], edges[2]},
            edges[3],
            edges[4],
            edges[5],
            {(open & 1) == 0, (open & 2) == 0, (open & 4) == 0}};
}

void StateTransfer::download(Frame& frame, Fields wanted) const {
    State& state = frame.state;
    if (wanted.positions) {
        state.positions = positions_.read<Vec3d>(images_.size());
        state.images = images_;
        for (std::size_t atom = 0; atom < images_.size(); ++atom) {
            state.box.wrap(state.positions[atom], state.images[atom]);
        }
    }
    if (wanted.velocities) {
        state.velocities = velocities_.read<Vec3d>(images_.size());
    }
    if (wanted.columns) {
        const Layout& layout = commons_.layout;
        state.atom_columns = columns_.read<double>(std::size_t{layout.atom_column_count} * layout.atom_count);
        state.body_columns = columns_.read<double>(std::size_t{layout.body_column_count} * layout.body_count,
                                                   sizeof(double) * state.atom_columns.size());
    }
    if (wanted.atom_energies) {
        frame.atom_energies = commons_.atom_values.read<double>(images_.size());
    }
    if (wanted.atom_virials) {
        frame.atom_virials = commons_.atom_values.read<Tensor>(images_.size(), sizeof(double) * images_.size());
    }
    if (wanted.forces) {
        frame.forces = forces_.read<Vec3d>(images_.size());
    }
}

}  // namespace brisk::gpu::molecular
