#include "check.h"

#include <iostream>

#include "frontend/gromacs/check.h"
#include "frontend/gromacs/load_input.h"

namespace brisk {
namespace {

int report(const gromacs::Problems& problems) {
    const std::string obstacles = gromacs::count_obstacles(problems);
    std::cout << gromacs::describe(problems)
              << (obstacles.empty() ? "Nothing is wrong or unsupported.\n" : "Found " + obstacles + ".\n")
              << std::flush;
    return obstacles.empty() && std::cout ? 0 : 1;
}

}  // namespace

int check_inputs(const std::vector<std::string>& paths, lammps::ScriptOptions script) {
    gromacs::Problems problems;
    std::vector<std::string> of_gromacs;
    for (const std::string& path : paths) {
        if (gromacs::is_gromacs_input(path)) {
            of_gromacs.push_back(path);
            continue;
        }
        script.input = path;
        problems.attempt([&] {
            for (const std::string& problem : lammps::check_script(script)) {
                problems.add(gromacs::Severity::error, problem);
            }
        });
    }
    gromacs::check_files(of_gromacs, problems);
    return report(problems);
}

int check_inputs(const gromacs::InputFiles& files) {
    gromacs::Problems problems;
    gromacs::load_input(files, problems);
    return report(problems);
}

}  // namespace brisk
