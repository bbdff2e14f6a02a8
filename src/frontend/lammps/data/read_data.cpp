#include <fmt/core.h>

#include <algorithm>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/commands/selection.h"
#include "frontend/lammps/data/data_sections.h"
#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/script/console.h"

namespace brisk::lammps {
namespace {

struct Request {
    DataPlacement placement;
    bool adds = false;
    int extra_atom_types = 0;
    std::array<int, 4> extra_term_types{};
};

int take_type_count(Words& words) {
    return static_cast<int>(words.integer("the number of types", 0, World::most_types));
}

void take_id_offsets(const Atoms& atoms, Words& words, DataPlacement& placement) {
    if (words.accept("append")) {
        placement.id_offset = atoms.highest_id();
        placement.molecule_offset = atoms.molecules.empty() ? 0 : std::ranges::max(atoms.molecules);
    } else if (!words.accept("merge")) {
        placement.id_offset = words.integer("the ID offset (or append, merge)", 0, Atoms::largest_id);
        if (atoms.style.is_molecular()) {
            placement.molecule_offset = words.integer("the molecule offset", 0, Atoms::largest_id);
        }
    }
}

Request take_request(Job& job, Words& words) {
    World& world = job.world;
    Request request;
    DataPlacement& placement = request.placement;
    while (!words.done()) {
        const std::string_view keyword =
            words.choice("keyword", {"add", "offset", "shift", "group", "nocoeff", "fix", "extra/atom/types",
                                     "extra/bond/types", "extra/angle/types", "extra/dihedral/types",
                                     "extra/improper/types", "extra/bond/per/atom", "extra/angle/per/atom",
                                     "extra/dihedral/per/atom", "extra/improper/per/atom", "extra/special/per/atom"});
        if (keyword == "add") {
            request.adds = true;
            take_id_offsets(world.atoms, words, placement);
        } else if (keyword == "offset") {
            placement.type_offset = take_type_count(words);
            std::ranges::generate(placement.term_type_offsets, [&] { return take_type_count(words); });
        } else if (keyword == "shift") {
            placement.shift = take_vector(words, "a distance");
        } else if (keyword == "group") {
            placement.groups |= find_or_add_group(world, take_new_id(words, "group"));
        } else if (keyword == "fix") {
            if (job.fixes.take(words)->style != "cmap") {
                words.fail("only fix cmap reads a section of a data file");
            }
            words.word("the header's keyword");
            placement.cross_term_section = words.word("the section's heading");
        } else if (keyword == "nocoeff") {
            placement.skips_coefficients = true;
        } else {
            const int count = take_type_count(words);
            request.extra_atom_types += keyword == "extra/atom/types" ? count : 0;
            for (std::size_t kind = 0; kind < request.extra_term_types.size(); ++kind) {
                const bool is_named = keyword == fmt::format("extra/{}/types", world.topology.kinds[kind].name);
                request.extra_term_types[kind] += is_named ? count : 0;
            }
        }
    }
    return request;
}

/// The first file fixes how many types there are.
int settle_type_count(const World& world, std::string_view name, int present, int in_file, int offset, int extra) {
    const int needed = in_file > 0 ? in_file + offset : 0;
    if (!world.domain.exists) {
        return needed + extra;
    }
    if (needed > present) {
        throw Error(
            fmt::format("the file needs {1} {0} types, but the box has {2}; give the first read_data "
                        "extra/{0}/types, or create_box more types",
                        name, needed, present));
    }
    return present;
}

void make_room(World& world, const DataHeader& header, const Request& request) {
    const DataPlacement& placement = request.placement;
    world.masses.resize(settle_type_count(world, "atom", world.type_count(), header.atom_types, placement.type_offset,
                                          request.extra_atom_types));
    if (world.masses.empty()) {
        throw Error("the file's header has no line such as \"1 atom types\"; note that the first line is a title");
    }
    for (std::size_t kind = 0; kind < header.terms.size(); ++kind) {
        BondedTerms& terms = world.topology.kinds[kind];
        terms.type_count = settle_type_count(world, terms.name, terms.type_count, header.term_types[kind],
                                             placement.term_type_offsets[kind], request.extra_term_types[kind]);
    }

    Domain& domain = world.domain;
    Bounds corners{header.lo + placement.shift, header.hi + placement.shift};
    const Vec3d tilts = header.tilts.value_or(Vec3d{});
    if (domain.exists) {
        if (tilts != Vec3d{domain.xy, domain.xz, domain.yz}) {
            throw Error("the file's tilts differ from those of the box");
        }
        corners.include(domain.lo);
        corners.include(domain.hi);
    }
    domain.lo = corners.lo;
    domain.hi = corners.hi;
    domain.triclinic = domain.triclinic || header.tilts;
    domain.xy = tilts.x;
    domain.xz = tilts.y;
    domain.yz = tilts.z;
}

void warn_of_other_units(Job& job, const LineReader& reader) {
    for (const Units& units : unit_styles) {
        if (reader.line().ends_with(fmt::format("units = {}", units.name)) && units.name != job.world.units.name) {
            job.console.warn(fmt::format("{}:1: the file was written in {} units, but the script has {}", reader.name(),
                                         units.name, job.world.units.name));
        }
    }
}

void read_data(Job& job, Words& words) {
    World& world = job.world;
    const std::string path(words.word("the file's name"));
    const Request request = take_request(job, words);
    if (world.domain.exists && !request.adds) {
        throw Error("the box exists already; write \"add append\" to add this file's atoms, or start over with clear");
    }
    LineReader reader(path);
    reader.next_line();
    warn_of_other_units(job, reader);
    const DataHeader header = read_data_header(reader, world);
    if (header.cross_terms > 0 && request.placement.cross_term_section.empty()) {
        throw Error("the file has crossterms; define a fix cmap, and add \"fix ID crossterm CMAP\" to this command");
    }
    Atoms::check_room(static_cast<double>(world.atoms.size()) + static_cast<double>(header.atoms));
    make_room(world, header, request);
    job.console.write(fmt::format("Reading data file ...\n  {}\n", world.domain.describe()));
    world.domain.establish();

    read_data_sections(job, reader, header, request.placement);
    world.topology.renew_special_pairs();
    world.domain.shrink_wrap(world.atoms.positions);
    job.console.write(fmt::format("  {} atoms\n", header.atoms));
    for (std::size_t kind = 0; kind < header.terms.size(); ++kind) {
        if (header.terms[kind] > 0) {
            job.console.write(fmt::format("  {} {}s\n", header.terms[kind], world.topology.kinds[kind].name));
        }
    }
}

}  // namespace

CommandTable read_data_commands() { return {{"read_data", read_data}}; }

}  // namespace brisk::lammps
