#include "api/open_script.h"

#include <fmt/core.h>

#include "api/arguments.h"
#include "frontend/lammps/command_line.h"

namespace brisk::api {
namespace {

lammps::ScriptOptions script_options(const std::vector<std::string>& flags, const Options& options) {
    lammps::ScriptOptions script{.log = "none", .screen = "none"};
    const std::vector<std::string> others = lammps::take_lmp_flags(flags, script);
    if (!others.empty() || !script.input.empty() || script.partition.count > 1) {
        throw Error(fmt::format("\"{}\" is not for the library", !others.empty()        ? others[0]
                                                                 : script.input.empty() ? "-partition"
                                                                                        : "-in"));
    }
    apply_options(options, script.engine);
    return script;
}

}  // namespace

OpenScript::OpenScript(const std::vector<std::string>& flags, const Options& options)
    : options_(script_options(flags, options)), parts_(options_, console_) {
    console_.open_screen(options_.screen);
    console_.open_log(options_.log, OutputFile::Mode::truncate);
    console_.set_echo(options_.echo);
    parts_.runner.keeps_stale_results = false;
}

void OpenScript::execute(LineReader lines) {
    parts_.script.start_afresh();
    parts_.runner.window.is_running = false;
    try {
        parts_.script.run_file(parts_.job, std::make_shared<lammps::ScriptFile>(std::move(lines)));
    } catch (const lammps::Quit& quit) {
        if (quit.status != 0) {
            throw Error(fmt::format("the script has quit with status {}", quit.status));
        }
    }
    console_.flush();
}

}  // namespace brisk::api
