#include "frontend/gromacs/run/continuation.h"

#include <fmt/core.h>

#include <filesystem>

#include "frontend/gromacs/output/backup.h"
#include "frontend/gromacs/run/stored_state.h"
#include "plan/coupling.h"

namespace brisk::gromacs {
namespace {

constexpr std::int64_t most_parts = 1'000'000'000;

std::string previous_checkpoint(const std::string& path) { return before_extension(path, "_prev"); }
std::string mark_section(std::string_view role) { return fmt::format("outputs/{}", role); }

/// In steps.
double velocity_lag(const Protocol& protocol) { return protocol.leapfrog ? 0.5 : 0; }

bool is_there(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored);
}

bool is_same_file(const std::string& a, const std::string& b) {
    std::error_code ignored;
    return std::filesystem::equivalent(a, b, ignored);
}

}  // namespace

Continuation::Continuation(MdrunOptions& options, bool is_dynamics) : options_(options) {
    const CheckpointOptions& wishes = options.checkpoints;
    if (!wishes.input.empty()) {
        read_earlier();
    }
    if (earlier_ && !is_dynamics) {
        throw Error(fmt::format("{}: only dynamics can go on from a checkpoint; leave out -cpi", earlier_->path()));
    }
    const bool had_parts = earlier_ && earlier_->integer("has_part_names", 0, 1) == 1;
    if (had_parts && wishes.appends == true) {
        throw Error(fmt::format("{}: the run was made with -noappend, so it cannot be appended to", earlier_->path()));
    }
    appends_ = wishes.appends.value_or(!had_parts);
    part_ = earlier_ ? earlier_->integer("part", 1, most_parts) + 1 : 1;
    if (!appends_) {
        auto& [log, energies, trajectory, compressed, configuration] = options.outputs;
        for (std::string* path : {&log, &energies, &trajectory, &compressed, &configuration}) {
            *path = before_extension(*path, fmt::format(".part{:04}", part_));
        }
    }
}

void Continuation::read_earlier() {
    const std::string& path = options_.checkpoints.input;
    const std::string previous = previous_checkpoint(path);
    // One job script serves the first run of a chain and all later ones.
    if (!is_there(path) && !is_there(previous) && options_.checkpoints.appends != true) {
        notes_ += fmt::format("NOTE: there is no checkpoint {}, so the run starts from its beginning\n", path);
        return;
    }
    try {
        earlier_ = Checkpoint::read(path, checkpoint_kind);
    } catch (const Error& error) {
        if (!Problems().attempt([&] { earlier_ = Checkpoint::read(previous, checkpoint_kind); })) {
            throw;
        }
        notes_ += fmt::format("WARNING: {}. The previous checkpoint is used instead\n", error.what());
    }
}

Destination Continuation::destination(std::string_view role, const std::string& path) const {
    if (appended() == nullptr || !appended()->has(mark_section(role))) {
        return {path};
    }
    const Checkpoint::Integers& mark = appended()->integers(mark_section(role), 2);
    // Nothing tells whether a file that was empty then is the same one now, so that is backed up.
    return {path, mark[0] == 0 ? std::nullopt : std::optional(FileMark{mark[0], mark[1]})};
}

void Continuation::check(std::string_view role, const std::string& path) const {
    const std::optional<FileMark> mark = destination(role, path).mark;
    if (!mark) {
        return check_output(path);
    }
    if (!mark->fits(path)) {
        throw Error(
            fmt::format("cannot append to \"{}\": it {} {}; bring back the run's outputs, or use -noappend", path,
                        is_there(path) ? "is not the file that was written up to" : "is missing, but belongs to",
                        appended()->path()));
    }
    const FileLock trial(path);
}

State Continuation::earlier_state(const RunInput& input, const Model& model, const std::string& prefix,
                                  bool& is_complete) const {
    State state = stored_atoms(*earlier_, prefix);
    if (state.positions.size() != model.system.atom_count()) {
        throw Error(fmt::format("{}: the checkpoint has {} atoms, but the input has {}", earlier_->path(),
                                state.positions.size(), model.system.atom_count()));
    }
    state.box.periodic = model.state.box.periodic;
    is_complete = restore_couplings(state, input, model, *earlier_, prefix);
    return state;
}

void Continuation::resume(const RunInput& input, Model& model) {
    if (!earlier_) {
        const std::string& start = options_.inputs.trajectory;
        if (start.ends_with(".cpt") && input.parameters.continuation) {
            restore_couplings(model.state, input, model, Checkpoint::read(start, checkpoint_kind));
            if (!model.state.coupling.empty()) {
                model.state.coupling[CouplingPlan::energy_taken] = 0;
            }
        }
        return;
    }
    const std::int64_t first_step = model.state.step;
    bool has_couplings = false;
    model.state = earlier_state(input, model, {}, has_couplings);
    const std::int64_t step = model.state.step;
    // As in GROMACS, -nsteps counts from the checkpoint.
    if (!options_.steps && input.parameters.nsteps >= 0) {
        const std::int64_t last_step = first_step + model.protocol.steps;
        if (step > last_step) {
            throw Error(fmt::format("{}: the checkpoint is at step {}, but the input ends at step {}; raise nsteps",
                                    earlier_->path(), step, last_step));
        }
        model.protocol.steps = last_step - step;
    }
    notes_ +=
        fmt::format("Going on from {} at step {}, {:g} ps\n", earlier_->path(), step, time_of(model.protocol, step));
    if (!has_couplings) {
        notes_ += "NOTE: the checkpoint was made with other couplings, so new thermostats and barostats start afresh\n";
    }
    if (earlier_->real("velocity_lag") != velocity_lag(model.protocol)) {
        notes_ += "NOTE: the checkpoint was made with another integrator, so its velocities are half a step off\n";
    }
}

std::optional<RunAnchor> Continuation::anchor(const RunInput& input, const Model& model) const {
    const bool has_noise = model.protocol.thermostat.kind == brisk::Thermostat::Kind::langevin ||
                           model.protocol.thermostat.kind == brisk::Thermostat::Kind::stochastic_rescaling ||
                           model.protocol.barostat.kind == brisk::Barostat::Kind::stochastic_rescaling;
    if (!earlier_ || !earlier_->has("anchor/hardware") ||
        (has_noise && earlier_->integers("seed", 1)[0] != input.parameters.ld_seed)) {
        return std::nullopt;
    }
    bool has_couplings = false;
    State state = earlier_state(input, model, "anchor/", has_couplings);
    if (!has_couplings || state.step > model.state.step) {
        return std::nullopt;
    }
    return RunAnchor{std::move(state), earlier_->text("anchor/hardware")};
}

void Continuation::back_up_stale_checkpoints() const {
    const std::string& path = options_.checkpoints.output;
    const std::string source = earlier_ ? earlier_->path() : "";
    if (!options_.checkpoints.minutes || is_same_file(path, source)) {
        return;
    }
    for (const std::string& stale : {path, previous_checkpoint(path)}) {
        if (!is_same_file(stale, source)) {
            back_up(stale);
        }
    }
}

Checkpoint Continuation::describe(const State& state, const std::optional<RunAnchor>& anchor, const RunInput& input,
                                  const Model& model) const {
    Checkpoint checkpoint(checkpoint_kind);
    checkpoint.set_integer("part", part_);
    checkpoint.set_integer("has_part_names", appends_ ? 0 : 1);
    checkpoint.set_integer("seed", input.parameters.ld_seed);
    checkpoint.set_real("velocity_lag", velocity_lag(model.protocol));
    store_state(state, input, model, checkpoint);
    if (anchor) {
        store_state(anchor->state, input, model, checkpoint, "anchor/");
        checkpoint.set_text("anchor/hardware", anchor->hardware);
    }
    return checkpoint;
}

void Continuation::add_mark(Checkpoint& checkpoint, std::string_view role, const FileMark& mark) {
    checkpoint.set(mark_section(role), Checkpoint::Integers{mark.size, mark.checksum});
}

std::string Continuation::write(const Checkpoint& checkpoint, std::int64_t step) const {
    const CheckpointOptions& wishes = options_.checkpoints;
    std::string path = before_extension(wishes.output, wishes.is_numbered ? fmt::format("_step{}", step) : "");
    checkpoint.write(path, wishes.is_numbered ? "" : previous_checkpoint(path));
    return path;
}

}  // namespace brisk::gromacs
