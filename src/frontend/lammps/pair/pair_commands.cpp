#include "frontend/lammps/arguments.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/pair/pair_settings.h"

namespace brisk::lammps {

namespace {

void pair_coeff(Job& job, Words& words) {
    World& world = job.world;
    world.require_box();
    TypeRange rows = take_types(words, world);
    TypeRange columns = take_types(words, world);
    if (rows.first > columns.last) {
        std::swap(rows, columns);
    }
    job.pair.set_coefficients(words, world, rows, columns);
}

/// Finds unsupported sub-styles.
void check_pair_style(Words& words) {
    words.seek(1);
    PairSettings().set_style(words);
}

}  // namespace

CommandTable pair_commands() {
    return {{"kspace_modify",
             [](Job& job, Words& words) {
                 ++job.pair.revision;
                 job.pair.long_range.modify(words);
             }},
            {"kspace_style",
             [](Job& job, Words& words) {
                 ++job.pair.revision;
                 job.pair.long_range.set_style(words);
             },
             {1, LongRange::style_names}},
            {"pair_coeff", pair_coeff},
            {"pair_modify", [](Job& job, Words& words) { job.pair.modify(words); }},
            {"pair_style",
             [](Job& job, Words& words) { job.pair.set_style(words); },
             {1, PairSettings::style_names},
             check_pair_style}};
}

}  // namespace brisk::lammps
