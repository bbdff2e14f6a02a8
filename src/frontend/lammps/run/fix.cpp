#include "frontend/lammps/run/fix.h"

#include <fmt/core.h>

#include "frontend/lammps/command.h"
#include "frontend/lammps/state/world.h"
#include "model/protocol.h"

namespace brisk::lammps {
namespace {

void fix_nve(Job& /*job*/, Words& /*words*/, Fix& fix) {
    fix.prepare = [group = fix.group](World&, Protocol& protocol) { protocol.integrators.push_back({group}); };
}

/// Atoms that all lie at rest in one plane feel no force out of it, so nothing is left to do during the run.
void keep_in_plane(World& world, Groups group) {
    Atoms& atoms = world.atoms;
    for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
        if (atoms.in(atom, group)) {
            atoms.velocities[atom].z = 0;
        }
        if (atoms.positions[atom].z != atoms.positions[0].z || atoms.velocities[atom].z != 0) {
            throw Error(
                fmt::format("fix enforce2d is supported for atoms in one plane, and atom {} has another z or a "
                            "velocity along z",
                            atoms.ids[atom]));
        }
    }
}

void fix_enforce2d(Job& job, Words& words, Fix& fix) {
    if (job.world.domain.dimension != 2) {
        words.fail("this style needs dimension 2");
    }
    fix.prepare = [group = fix.group](World& world, Protocol&) { keep_in_plane(world, group); };
}

struct FixStyle {
    std::string_view name;
    /// Takes the style's words and fills in `fix.prepare`.
    void (*take)(Job&, Words&, Fix& fix);
};

constexpr FixStyle fix_styles[] = {
    {"enforce2d", fix_enforce2d},
    {"nve", fix_nve},
};

void fix(Job& job, Words& words) {
    job.world.require_box();
    const std::string id = take_new_id(words, "fix");
    const Groups group = job.world.groups.take(words);
    const FixStyle& style = take_style<fix_styles>(words, "style");
    if (const Fix* old = job.fixes.find(id); old != nullptr && old->style != style.name) {
        words.fail_at(1, fmt::format("this ID belongs to a fix {}", old->style), "unfix it first");
    }
    Fix fresh{style.name, group};
    style.take(job, words, fresh);
    job.fixes.set(id, std::move(fresh));
}

void unfix(Job& job, Words& words) {
    job.fixes.take(words);
    job.fixes.erase(words[1]);
}

}  // namespace

CommandTable fix_commands() { return {{"fix", fix, {3, names_in<fix_styles>}}, {"unfix", unfix}}; }

}  // namespace brisk::lammps
