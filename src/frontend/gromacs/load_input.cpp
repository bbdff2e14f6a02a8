#include "frontend/gromacs/load_input.h"

#include <fmt/core.h>

#include "frontend/gromacs/input/mdp.h"
#include "frontend/gromacs/run/stored_state.h"
#include "frontend/gromacs/translate/model.h"
#include "io/trajectory_reader.h"

namespace brisk::gromacs {
namespace {

std::string counted(std::size_t count, std::string_view thing) {
    return count == 0 ? "" : fmt::format("{} {}{}", count, thing, count > 1 ? "s" : "");
}

}  // namespace

Configuration starting_frame(const std::string& path, std::optional<double> time) {
    if (path.ends_with(".cpt")) {
        State state = stored_atoms(Checkpoint::read(path, checkpoint_kind));
        return {state.box, std::move(state.positions), std::move(state.velocities)};
    }
    TrajectoryReader reader(path);
    std::optional<TrajectoryFrame> chosen;
    const auto is_reached = [&] { return time && chosen && chosen->time >= *time * (1 - 1e-6); };
    while (!(is_reached() && !chosen->velocities.empty())) {
        std::optional<TrajectoryFrame> frame = reader.next();
        if (!frame) {
            break;
        }
        const bool is_poorer = chosen && frame->velocities.empty() && (is_reached() || !chosen->velocities.empty());
        if (!frame->positions.empty() && !is_poorer) {
            chosen = std::move(frame);
        }
    }
    if (!chosen || (time && !is_reached())) {
        throw Error(fmt::format("{}: there is no frame to start from{}", path,
                                time ? fmt::format(" at {} ps or later", *time) : ""));
    }
    return {chosen->box, std::move(chosen->positions), std::move(chosen->velocities)};
}

std::optional<RunInput> load_input(const InputFiles& files, Problems& problems) {
    std::optional<RunInput> input;
    if (files.run_input.empty()) {
        TextInputs text{files.parameters, files.coordinates, files.topology, files.index, files.restraints};
        if (!files.trajectory.empty()) {
            problems.attempt([&] { text.frame = starting_frame(files.trajectory, files.time); });
        }
        input = read_text_inputs(std::move(text), problems);
        if (Problems known; !input) {
            known.attempt([&] {
                const Mdp mdp = read_mdp(files.parameters, known);
                check_support(mdp.parameters, mdp.places, problems);
            });
        }
    } else {
        input = read_tpr(files.run_input, problems);
    }
    if (input) {
        check_support(input->parameters, input->places, problems);
        check_support(input->topology, problems);
    }
    return problems.count(Severity::error) == 0 ? std::move(input) : std::nullopt;
}

std::string describe(const Problems& problems) {
    constexpr std::array<std::string_view, 4> labels{"NOTE", "WARNING", "UNSUPPORTED", "ERROR"};
    std::string text;
    for (std::size_t grade = 0; grade < labels.size(); ++grade) {
        const auto severity = static_cast<Severity>(grade);
        for (const Problem& problem : problems.list()) {
            text += problem.severity == severity ? fmt::format("{}: {}\n", labels[grade], problem.message) : "";
        }
        if (problems.count(severity) > Problems::most_kept) {
            text += fmt::format("{}: and {} more\n", labels[grade], problems.count(severity) - Problems::most_kept);
        }
    }
    return text;
}

std::string count_obstacles(const Problems& problems) {
    const std::string errors = counted(problems.count(Severity::error), "error");
    const std::string options = counted(problems.count(Severity::unsupported), "unsupported option");
    return errors + (errors.empty() || options.empty() ? "" : " and ") + options;
}

}  // namespace brisk::gromacs
