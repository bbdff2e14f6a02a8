#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "frontend/lammps/command.h"

namespace brisk::lammps {

using CommandFamily = CommandTable();
CommandFamily bonded_commands, box_commands, change_box_commands, compute_commands, control_commands,
    create_atoms_commands, delete_commands, displace_commands, dump_commands, edit_bonds_commands, fix_commands,
    group_commands, hint_commands, labelmap_commands, lattice_commands, minimize_commands, molecule_commands,
    pair_commands, read_data_commands, read_dump_commands, region_commands, replicate_commands, reset_atoms_commands,
    restart_commands, run_commands, set_commands, shell_commands, thermo_commands, variable_commands, velocity_commands,
    write_data_commands;

const CommandTable& all_commands() {
    static const CommandTable commands = [] {
        CommandTable all;
        for (CommandFamily* family : {control_commands, shell_commands, variable_commands}) {
            for (Command command : family()) {
                command.may_change_system = false;
                all.push_back(command);
            }
        }
        for (CommandFamily* family :
             {bonded_commands,    box_commands,         change_box_commands, compute_commands,    create_atoms_commands,
              delete_commands,    displace_commands,    dump_commands,       edit_bonds_commands, fix_commands,
              group_commands,     hint_commands,        labelmap_commands,   lattice_commands,    minimize_commands,
              molecule_commands,  pair_commands,        read_data_commands,  read_dump_commands,  region_commands,
              replicate_commands, reset_atoms_commands, restart_commands,    run_commands,        set_commands,
              thermo_commands,    velocity_commands,    write_data_commands}) {
            std::ranges::copy(family(), std::back_inserter(all));
        }
        return all;
    }();
    return commands;
}

std::string_view without_accelerator(std::string_view style) {
    for (const std::string_view suffix : {"/gpu", "/intel", "/kk", "/kk/device", "/kk/host", "/omp", "/opt"}) {
        if (style.ends_with(suffix)) {
            return style.substr(0, style.size() - suffix.size());
        }
    }
    return style;
}

std::size_t take_style(Words& words, std::string_view kind, std::span<const std::string_view> names) {
    const std::string_view style = without_accelerator(words.word(fmt::format("the {}", kind)));
    const auto found = std::ranges::find(names, style);
    if (found == names.end()) {
        words.fail(fmt::format("unknown or unsupported {} \"{}\"", kind, style), suggest_name(style, names));
    }
    return found - names.begin();
}

}  // namespace brisk::lammps
