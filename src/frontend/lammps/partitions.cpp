#include <fmt/core.h>

#include "engine/replicas.h"
#include "frontend/lammps/interpreter.h"
#include "frontend/lammps/script/console.h"

namespace brisk::lammps {
namespace {

std::string file_of_partition(const std::string& stem, std::size_t index) {
    return stem == "none" ? stem : fmt::format("{}.{}", stem, index);
}

}  // namespace

int run_partitions(const ScriptOptions& options) {
    const std::size_t count = options.partition.count;
    const std::string screen = options.screen.empty() ? "screen" : options.screen;
    return run_replicas(count, options.engine, [&](std::size_t index, const EngineOptions& engine) {
        ScriptOptions own = options;
        own.partition.index = index;
        own.engine = engine;
        own.log = file_of_partition(options.partition_log.value_or(options.log), index);
        own.screen = file_of_partition(options.partition_screen.value_or(screen), index);
        try {
            if (index == 0) {
                refuse_overwriting_script(options);
                Console universe;
                universe.open_screen(options.screen);
                universe.open_log(options.log, OutputFile::Mode::truncate);
                universe.write(fmt::format("{}\nRunning on {} partitions\n", options.banner, count));
                universe.close();
            }
            return run_script(own);
        } catch (const std::exception& error) {
            std::fputs(fmt::format("ERROR on partition {}: {}\n", index, error.what()).c_str(), stderr);
            return 1;
        }
    });
}

}  // namespace brisk::lammps
