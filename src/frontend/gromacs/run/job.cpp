#include "frontend/gromacs/run/job.h"

#include <fmt/core.h>

#include <thread>

#include "frontend/gromacs/output/brick.h"
#include "frontend/gromacs/output/configuration_file.h"
#include "frontend/gromacs/output/whole_molecules.h"

namespace brisk::gromacs {

std::string Job::write_state(bool is_finished) const {
    // Job scripts take the plain name as the sign that a run is complete.
    std::string path =
        before_extension(options.outputs.configuration, is_finished ? "" : fmt::format("_step{}", model.state.step));
    for (Vec3d& position : model.state.positions) {
        position = in_brick(model.state.box, position);
    }
    if (!input.parameters.periodic_molecules) {
        make_molecules_whole(input.topology, model.state);
    }
    const int threads = options.engine.threads;
    write_configuration(path, input.topology, model.state,
                        threads > 0 ? threads : static_cast<int>(std::thread::hardware_concurrency()));
    return path;
}

void Job::write_last_configuration(bool is_finished) const {
    if (!is_finished) {
        log.announce(fmt::format("{}, so the run stopped at step {}\n", stop.reason(), model.state.step));
    }
    if (options.writes_configuration) {
        log.announce(fmt::format("Wrote the last configuration to {}\n\n", write_state(is_finished)));
    }
}

}  // namespace brisk::gromacs
