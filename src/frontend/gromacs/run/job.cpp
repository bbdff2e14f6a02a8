#include "frontend/gromacs/run/job.h"

#include <fmt/core.h>

#include <thread>

#include "frontend/gromacs/output/brick.h"
#include "frontend/gromacs/output/configuration_file.h"
#include "frontend/gromacs/output/whole_molecules.h"

namespace brisk::gromacs {

void Job::write_last_configuration(bool is_finished) const {
    std::string path = options.outputs.configuration;
    if (!is_finished) {
        // Job scripts take the plain name as the sign that a run is complete.
        path.insert(path.rfind('.'), fmt::format("_step{}", model.state.step));
        log.announce(fmt::format("{}, so the run stopped at step {}\n", stop.reason(), model.state.step));
    }
    if (!options.writes_configuration) {
        return;
    }
    for (Vec3d& position : model.state.positions) {
        position = in_brick(model.state.box, position);
    }
    if (!input.parameters.periodic_molecules) {
        make_molecules_whole(input.topology, model.state);
    }
    const int threads = options.engine.threads;
    write_configuration(path, input.topology, model.state,
                        threads > 0 ? threads : static_cast<int>(std::thread::hardware_concurrency()));
    log.announce(fmt::format("Wrote the last configuration to {}\n\n", path));
}

}  // namespace brisk::gromacs
