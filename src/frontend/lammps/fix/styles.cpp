// The list of fix styles, and the commands fix, fix_modify and unfix.

#include <fmt/core.h>

#include "frontend/lammps/command.h"
#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/restart/restarts.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {

// NOLINTBEGIN(readability-redundant-declaration): the folder is one unit, which has defined some of these already.

// Integrators and couplings.
FixStyle fix_deform, fix_heat, fix_langevin, fix_momentum, fix_move, fix_nose_hoover, fix_nve, fix_nve_limit,
    fix_nve_noforce, fix_press_berendsen, fix_recenter, fix_rigid, fix_shake, fix_temp_berendsen, fix_temp_csld,
    fix_temp_csvr, fix_temp_rescale;

// Forces.
FixStyle fix_adapt, fix_aveforce, fix_box_relax, fix_drag, fix_enforce2d, fix_field_force, fix_gravity, fix_halt,
    fix_indent, fix_projected_force, fix_setforce, fix_spring, fix_spring_self, fix_store_force, fix_viscous, fix_wall,
    fix_wall_reflect, fix_wall_region;

FixStyle fix_cmap;

// Analysis and control.
FixStyle fix_ave_atom, fix_ave_chunk, fix_ave_correlate, fix_ave_histo, fix_ave_time, fix_balance, fix_print,
    fix_store_state, fix_vector;

// NOLINTEND(readability-redundant-declaration)

namespace {

struct StyleEntry {
    std::string_view name;
    FixStyle* make;
};

constexpr StyleEntry fix_styles[] = {
    // Integrators and couplings.
    {"deform", fix_deform},
    {"heat", fix_heat},
    {"langevin", fix_langevin},
    {"momentum", fix_momentum},
    {"move", fix_move},
    {"nph", fix_nose_hoover},
    {"npt", fix_nose_hoover},
    {"nve", fix_nve},
    {"nve/limit", fix_nve_limit},
    {"nve/noforce", fix_nve_noforce},
    {"nvt", fix_nose_hoover},
    {"nvt/sllod", fix_nose_hoover},
    {"press/berendsen", fix_press_berendsen},
    {"rattle", fix_shake},
    {"recenter", fix_recenter},
    {"rigid", fix_rigid},
    {"rigid/nph", fix_rigid},
    {"rigid/nph/small", fix_rigid},
    {"rigid/npt", fix_rigid},
    {"rigid/npt/small", fix_rigid},
    {"rigid/nve", fix_rigid},
    {"rigid/nve/small", fix_rigid},
    {"rigid/nvt", fix_rigid},
    {"rigid/nvt/small", fix_rigid},
    {"rigid/small", fix_rigid},
    {"shake", fix_shake},
    {"temp/berendsen", fix_temp_berendsen},
    {"temp/csld", fix_temp_csld},
    {"temp/csvr", fix_temp_csvr},
    {"temp/rescale", fix_temp_rescale},

    // Forces.
    {"adapt", fix_adapt},
    {"addforce", fix_field_force},
    {"aveforce", fix_aveforce},
    {"box/relax", fix_box_relax},
    {"cmap", fix_cmap},
    {"drag", fix_drag},
    {"efield", fix_field_force},
    {"enforce2d", fix_enforce2d},
    {"gravity", fix_gravity},
    {"halt", fix_halt},
    {"indent", fix_indent},
    {"lineforce", fix_projected_force},
    {"planeforce", fix_projected_force},
    {"setforce", fix_setforce},
    {"spring", fix_spring},
    {"spring/self", fix_spring_self},
    {"store/force", fix_store_force},
    {"viscous", fix_viscous},
    {"wall/harmonic", fix_wall},
    {"wall/lj1043", fix_wall},
    {"wall/lj126", fix_wall},
    {"wall/lj93", fix_wall},
    {"wall/morse", fix_wall},
    {"wall/reflect", fix_wall_reflect},
    {"wall/region", fix_wall_region},

    // Analysis and control.
    {"ave/atom", fix_ave_atom},
    {"ave/chunk", fix_ave_chunk},
    {"ave/correlate", fix_ave_correlate},
    {"ave/histo", fix_ave_histo},
    {"ave/histo/weight", fix_ave_histo},
    {"ave/time", fix_ave_time},
    {"balance", fix_balance},
    {"print", fix_print},
    {"store/state", fix_store_state},
    {"vector", fix_vector},
};

void fix(Job& job, Words& words) {
    // The terms of fix cmap come with the data file, so it precedes the box.
    if (words.size() < 4 || words[3] != "cmap") {
        job.world.require_box();
    }
    const std::string id = take_new_id(words, "fix");
    const Groups group = job.world.groups.take(words);
    const StyleEntry& style = take_style<fix_styles>(words, "style");
    if (const std::shared_ptr<Fix>* old = job.fixes.find(id)) {
        if ((*old)->style != style.name) {
            words.fail_at(1, fmt::format("this ID belongs to a fix {}", (*old)->style), "unfix it first");
        }
        (*old)->remove(job);
    }
    job.fixes.set(id, style.make({id, group, style.name}, job, words));
    claim_state(job, *job.fixes.at(id));
}

bool take_counts(Fix::Counts& counts, std::string_view keyword, Words& words) {
    if (counts == Fix::Counts::never) {
        return false;
    }
    counts = words.yes_no(keyword) ? Fix::Counts::yes : Fix::Counts::no;
    return true;
}

bool take_common_keyword(Job& job, Fix& fix, std::string_view keyword, Words& words) {
    if (keyword == "energy" || keyword == "virial") {
        return take_counts(keyword == "energy" ? fix.energy : fix.virial, keyword, words);
    }
    if (keyword == "temp" && !fix.temperature_id.empty()) {
        const std::string_view id = words.peek();
        job.computes.take(words);
        compile_temperature({job}, id);
        fix.temperature_id = id;
    } else if (keyword == "press" && !fix.pressure_id.empty()) {
        const std::string_view id = words.peek();
        if (job.computes.take(words).style != "pressure") {
            words.fail("this compute is not a pressure");
        }
        fix.pressure_id = id;
    } else if (keyword == "dynamic/dof") {
        words.yes_no(keyword);  // Atoms are counted afresh after each loss anyway.
    } else {
        return false;
    }
    return true;
}

void fix_modify(Job& job, Words& words) {
    Fix& modified = *job.fixes.take(words);
    do {
        const std::string_view keyword = words.word("a keyword");
        if (!modified.modify(job, keyword, words) && !take_common_keyword(job, modified, keyword, words)) {
            words.fail(fmt::format("fix {} has no setting \"{}\"", modified.style, keyword));
        }
    } while (!words.done());
}

void unfix(Job& job, Words& words) {
    job.fixes.take(words)->remove(job);
    job.fixes.erase(words[1]);
}

}  // namespace

CommandTable fix_commands() {
    return {{"fix", fix, {3, names_in<fix_styles>}}, {"fix_modify", fix_modify}, {"unfix", unfix}};
}

}  // namespace brisk::lammps
