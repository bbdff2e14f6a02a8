#include "frontend/gromacs/output/trajectory_output.h"

#include "frontend/gromacs/output/brick.h"
#include "frontend/gromacs/output/schedule.h"
#include "io/trr.h"
#include "io/xtc.h"

namespace brisk::gromacs {
namespace {

/// Those of the first group.
void select_positions(const State& state, const Partition& groups, std::vector<Vec3d>& selection) {
    selection.clear();
    for (std::size_t atom = 0; atom < state.positions.size(); ++atom) {
        if (groups[atom] == 0) {
            selection.push_back(in_brick(state.box, state.positions[atom]));
        }
    }
}

}  // namespace

class FullTrajectory::Part : public Observer {
public:
    Part(FullTrajectory& owner, int interval, Fields fields) : owner_(owner), interval_(interval), fields_(fields) {}

    std::optional<std::int64_t> next_step(std::int64_t step) const override { return next_due(step, {interval_}); }
    Fields fields() const override { return fields_; }

    /// The first part to see a frame writes all that are due.
    void observe(const Frame& frame) override {
        const std::int64_t step = frame.state.step;
        if (std::exchange(owner_.written_step_, step) != step) {
            owner_.write(frame, time_of(owner_.model_.protocol, step), owner_.due_at(step));
        }
    }

private:
    FullTrajectory& owner_;
    int interval_;
    Fields fields_;
};

FullTrajectory::FullTrajectory(const Destination& destination, std::size_t real_size, const Parameters& parameters,
                               const Model& model)
    : model_(model),
      file_(destination),
      real_size_(real_size),
      position_interval_(parameters.nstxout),
      velocity_interval_(is_minimiser(parameters.integrator) ? 0 : parameters.nstvout),
      force_interval_(parameters.nstfout) {
    parts_.push_back(std::make_unique<Part>(*this, position_interval_, Fields{.positions = true}));
    parts_.push_back(std::make_unique<Part>(*this, velocity_interval_, Fields{.velocities = true}));
    parts_.push_back(std::make_unique<Part>(*this, force_interval_, Fields{.forces = true}));
}

std::vector<Observer*> FullTrajectory::observers() const { return {parts_[0].get(), parts_[1].get(), parts_[2].get()}; }

Fields FullTrajectory::due_at(std::int64_t step) const {
    return {.positions = is_due(step, position_interval_),
            .velocities = is_due(step, velocity_interval_),
            .forces = is_due(step, force_interval_)};
}

void FullTrajectory::write(const Frame& frame, double time, Fields parts) {
    if (!parts.positions && !parts.velocities && !parts.forces) {
        return;
    }
    const auto only_if = [](bool is_wanted, std::span<const Vec3d> all) { return is_wanted ? all : all.first(0); };
    const State& state = frame.state;
    select_positions(state, {}, positions_);
    buffer_.clear();
    append_trr_frame(buffer_, {state.step, time, state.box},
                     {model_.system.atom_count(), only_if(parts.positions, positions_),
                      only_if(parts.velocities, state.velocities), only_if(parts.forces, frame.forces)},
                     real_size_);
    file_.write(buffer_.bytes());
}

CompressedTrajectory::CompressedTrajectory(const Destination& destination, const RunInput& input, const Model& model)
    : input_(input), model_(model), file_(destination) {}

std::optional<std::int64_t> CompressedTrajectory::next_step(std::int64_t step) const {
    return next_due(step, {input_.parameters.nstxout_compressed});
}

void CompressedTrajectory::observe(const Frame& frame) {
    const State& state = frame.state;
    select_positions(state, input_.groups.compressed_output, positions_);
    buffer_.clear();
    append_xtc_frame(buffer_, {state.step, time_of(model_.protocol, state.step), state.box}, positions_,
                     input_.parameters.compressed_x_precision);
    file_.write(buffer_.bytes());
}

}  // namespace brisk::gromacs
