// Commands that say what kind of system it is.

#include "frontend/lammps/commands/box.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/formula/compiled_region.h"
#include "frontend/lammps/script/console.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {
namespace {

void units(Job& job, Words& words) {
    World& world = job.world;
    world.require_no_box();
    world.units = words.entry("style", unit_styles);
    world.clock.time_step = world.units.default_time_step;
    world.skin = world.units.default_skin;
}

void atom_style(Job& job, Words& words) {
    job.world.require_no_box();
    job.world.atoms.style = take_style<atom_styles>(words, "style");
}

void dimension(Job& job, Words& words) {
    job.world.require_no_box();
    job.world.domain.dimension = static_cast<int>(words.integer("the dimension", 2, 3));
}

void boundary(Job& job, Words& words) {
    job.world.require_no_box();
    take_boundary(words, job.world.domain);
}

void take_box_keywords(World& world, Words& words) {
    while (!words.done()) {
        const std::string_view keyword =
            words.choice("keyword", {"bond/types", "angle/types", "dihedral/types", "improper/types",
                                     "extra/bond/per/atom", "extra/angle/per/atom", "extra/dihedral/per/atom",
                                     "extra/improper/per/atom", "extra/special/per/atom"});
        const auto count = static_cast<int>(words.integer("the count", 0, World::most_types));
        for (std::size_t kind = 0; kind < world.topology.kinds.size(); ++kind) {
            if (keyword.starts_with(world.topology.kinds[kind].name)) {
                if (count > 0) {
                    world.require_bonded_kind(kind);
                }
                world.topology.kinds[kind].type_count = count;
            }
        }
    }
}

void create_box(Job& job, Words& words) {
    World& world = job.world;
    world.require_no_box();
    const std::int64_t type_count = words.integer("the number of atom types", 1, World::most_types);
    const Region region = take_region(job, words);
    const Bounds corners = region.prism ? region.prism->corners : region.bounds;
    if (!(squared_length(corners.hi - corners.lo) < Bounds::endless)) {
        words.fail("this region is not bounded");
    }
    take_box_keywords(world, words);

    Domain& domain = world.domain;
    domain.lo = corners.lo;
    domain.hi = corners.hi;
    if (region.prism) {
        domain.triclinic = true;
        domain.xy = region.prism->tilts.x;
        domain.xz = region.prism->tilts.y;
        domain.yz = region.prism->tilts.z;
    }
    const std::string description = domain.describe();
    domain.establish();
    world.masses.resize(type_count);
    job.console.write("Created " + description + '\n');
}

void mass(Job& job, Words& words) {
    World& world = job.world;
    world.require_box();
    const TypeRange types = take_types(words, world);
    std::fill(world.masses.begin() + types.first, world.masses.begin() + types.last + 1, words.positive("the mass"));
}

void dielectric(Job& job, Words& words) { job.world.dielectric = words.positive("the dielectric constant"); }

}  // namespace

void take_boundary(Words& words, Domain& domain) {
    for (int axis = 0; axis < 3; ++axis) {
        const std::string_view letters = words.word(fmt::format("the boundary along {}", "xyz"[axis]));
        if (letters.empty() || letters.size() > 2 || letters.find_first_not_of("pfsm") != std::string_view::npos) {
            words.fail("a boundary is one or two of the letters p, f, s and m");
        }
        if ((letters.front() == 'p') != (letters.back() == 'p')) {
            words.fail("an axis is periodic at both faces or at neither");
        }
        domain.lower_faces[axis] = static_cast<Face>(letters.front());
        domain.upper_faces[axis] = static_cast<Face>(letters.back());
    }
}

CommandTable box_commands() {
    return {{"atom_style", atom_style, {1, names_in<atom_styles>}},
            {"boundary", boundary},
            {"create_box", create_box},
            {"dielectric", dielectric},
            {"dimension", dimension},
            {"mass", mass},
            {"units", units, {1, names_in<unit_styles>}}};
}

}  // namespace brisk::lammps
