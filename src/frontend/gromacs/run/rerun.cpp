#include <fmt/core.h>

#include <filesystem>

#include "frontend/gromacs/input/coordinates.h"
#include "frontend/gromacs/output/energy_output.h"
#include "frontend/gromacs/output/trajectory_output.h"
#include "frontend/gromacs/run/job.h"
#include "io/trajectory_reader.h"
#include "plan/site_placement.h"

namespace brisk::gromacs {
namespace {

/// The frames of a binary or a text file. Those of the latter that state no step or time get their index.
class FrameSource {
public:
    explicit FrameSource(const std::string& path) {
        if (path.ends_with(".xtc") || path.ends_with(".trr")) {
            binary_.emplace(path);
        } else {
            text_.emplace(path);
        }
    }

    std::optional<TrajectoryFrame> next() {
        if (binary_) {
            return binary_->next();
        }
        std::optional<CoordinateFrame> frame = text_ ? text_->next() : std::nullopt;
        if (!frame) {
            return std::nullopt;
        }
        const std::int64_t step = frame->step.value_or(index_);
        ++index_;
        return TrajectoryFrame{
            {step, frame->time.value_or(step), frame->box}, std::move(frame->positions), std::move(frame->velocities)};
    }

private:
    std::optional<TrajectoryReader> binary_;
    std::optional<CoordinateReader> text_;
    std::int64_t index_ = 0;
};

/// Only for the choice of back end.
std::int64_t expected_frames(const std::string& path, const System& system) {
    constexpr std::size_t usual_bytes_per_atom = 8;
    std::error_code unknown;
    const std::uintmax_t bytes = std::filesystem::file_size(path, unknown);
    return unknown ? 1 : static_cast<std::int64_t>(1 + bytes / (usual_bytes_per_atom * system.atom_count()));
}

void adopt(TrajectoryFrame& frame, const Job& job) {
    State& state = job.model.state;
    const std::size_t atoms = job.model.system.atom_count();
    if (frame.positions.size() != atoms) {
        throw Error(fmt::format("{}: the frame of step {} has {} atoms, but the topology has {}", job.options.rerun,
                                frame.step, frame.positions.size(), atoms));
    }
    frame.box.periodic = state.box.periodic;
    if (frame.box.lengths.x > 0 && frame.box.lengths.y > 0 && frame.box.lengths.z > 0) {
        state.box = frame.box;
    } else if (state.box.periodic[0]) {
        throw Error(fmt::format("{}: the frame of step {} has no box", job.options.rerun, frame.step));
    }
    state.step = frame.step;
    state.positions = std::move(frame.positions);
    state.images.assign(atoms, {});
    state.velocities = std::move(frame.velocities);
    state.velocities.resize(atoms);
    place_sites(job.model.system.virtual_sites, state.box, state.positions);
}

}  // namespace

void run_again(const Job& job) {
    const MdrunOptions& options = job.options;
    Model& model = job.model;
    model.system.constraints.clear();

    FrameSource source(options.rerun);
    EnergyOutput energies({options.outputs.energies}, job.real_size(), job.input, model, RunKind::rerun, job.log);
    std::optional<FullTrajectory> full;
    if (wants_full_trajectory(job.input.parameters)) {
        full.emplace(Destination{options.outputs.trajectory}, job.real_size(), job.input.parameters, model);
    }
    std::optional<Evaluator> evaluator;
    std::int64_t count = 0;
    for (std::optional<TrajectoryFrame> frame; !job.stop.is_met() && (frame = source.next());) {
        if (frame->positions.empty()) {
            continue;
        }
        adopt(*frame, job);
        if (!evaluator) {
            evaluator.emplace(
                job.simulation.evaluator(model.system, model.state, expected_frames(options.rerun, model.system)));
            job.announce_hardware(evaluator->description());
        }
        const Fields due = full ? full->due_at(frame->step) : Fields{};
        Frame result = evaluator->evaluate(model.state, {.totals = true, .forces = due.forces});
        ++count;
        result.state = model.state;
        energies.record(result, frame->time, job.input.parameters.nstlog > 0);
        if (full) {
            full->write(result, frame->time, due);
        }
    }
    if (job.stop.is_met()) {
        job.log.announce(job.stop.reason() + '\n');
    } else if (count == 0) {
        throw Error(fmt::format("{}: there is no frame with positions", options.rerun));
    }
    energies.close();
    if (full) {
        full->close();
    }
    job.log.announce(fmt::format("Computed the energies of {} frame{}\n", count, count == 1 ? "" : "s"));
}

}  // namespace brisk::gromacs
