#include <fmt/core.h>

#include "engine/replicas.h"
#include "frontend/gromacs/mdrun.h"
#include "frontend/gromacs/output/log.h"

namespace brisk::gromacs {

int run_in_folders(const MdrunOptions& options) {
    return run_replicas(options.replicas.size(), options.engine, [&](std::size_t index, const EngineOptions& engine) {
        MdrunOptions replica = options;
        static_cast<RunFiles&>(replica) = options.replicas[index];
        replica.engine = engine;
        screen_label = replica.folder + ": ";
        try {
            return run_mdrun(replica);
        } catch (const std::exception& error) {
            show(fmt::format("ERROR: {}\n", error.what()));
            return 1;
        }
    });
}

}  // namespace brisk::gromacs
