#include <fmt/core.h>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/state/world.h"
#include "io/output_file.h"

namespace brisk::lammps {
namespace {

std::string command_for(std::string_view kind, const TypeLabels& labels, int type_count) {
    std::string line;
    for (int type = 0; type < type_count; ++type) {
        if (!labels.of(type).empty()) {
            line += fmt::format(R"( {} """ {} """)", type + 1, labels.of(type));
        }
    }
    return line.empty() ? "" : fmt::format("labelmap {}{}\n", kind, line);
}

void write_labels(const World& world, const std::string& path) {
    OutputFile file(path, OutputFile::Mode::replace);
    file.write(command_for("atom", world.labels, world.type_count()));
    for (const BondedTerms& terms : world.topology.kinds) {
        file.write(command_for(terms.name, terms.labels, terms.type_count));
    }
    file.close();
}

void labelmap(Job& job, Words& words) {
    World& world = job.world;
    world.require_box();
    const std::string_view option =
        words.choice("option", {"atom", "bond", "angle", "dihedral", "improper", "clear", "write"});
    if (option == "write") {
        return write_labels(world, std::string(words.word("the file's name")));
    }
    const auto act_on = [&](std::string_view kind, TypeLabels& labels, int type_count) {
        if (option == "clear") {
            labels = {};
        }
        for (bool more = option == kind; more; more = !words.done()) {
            labels.take(words, take_type(words, type_count, "the type"));
        }
    };
    act_on("atom", world.labels, world.type_count());
    for (BondedTerms& terms : world.topology.kinds) {
        act_on(terms.name, terms.labels, terms.type_count);
    }
}

}  // namespace

CommandTable labelmap_commands() { return {{"labelmap", labelmap}}; }

}  // namespace brisk::lammps
