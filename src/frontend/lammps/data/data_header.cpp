#include "frontend/lammps/data/data_header.h"

#include <fmt/core.h>

#include "base/text.h"
#include "frontend/lammps/arguments.h"

namespace brisk::lammps {
namespace {

bool take_topology_line(Words& words, std::string_view keyword, DataHeader& header, const World& world) {
    for (std::size_t kind = 0; kind < header.terms.size(); ++kind) {
        const std::string name(world.topology.kinds[kind].name);
        if (keyword == name + 's') {
            header.terms[kind] = words.integer("the count", 0);
        } else if (keyword == name + " types") {
            header.term_types[kind] = static_cast<int>(words.integer("the count", 0, World::most_types));
        } else {
            continue;
        }
        if (kind >= world.atoms.style.bonded_kinds && header.terms[kind] + header.term_types[kind] > 0) {
            words.fail_line(fmt::format("atom_style {} has no {}s", world.atoms.style.name, name),
                            "set the file's atom_style before read_data");
        }
        return true;
    }
    return false;
}

void take_header_line(Words& words, DataHeader& header, const World& world) {
    while (!words.done() && !is_letter(words.peek()[0])) {
        words.word("a number");
    }
    const std::size_t number_count = words.position();
    const std::string keyword = words.rest();
    words.seek(0);

    if (keyword == "atoms") {
        header.atoms = words.integer("the count", 0, Atoms::most);
    } else if (keyword == "atom types") {
        header.atom_types = static_cast<int>(words.integer("the count", 0, World::most_types));
    } else if (keyword == "xlo xhi" || keyword == "ylo yhi" || keyword == "zlo zhi") {
        const int axis = keyword[0] - 'x';
        header.lo[axis] = words.real("the lower bound");
        header.hi[axis] = words.real("the upper bound");
        if (header.hi[axis] <= header.lo[axis]) {
            words.fail("the upper bound must be above the lower one");
        }
    } else if (keyword == "xy xz yz") {
        header.tilts = take_vector(words, "a tilt");
    } else if (keyword.starts_with("extra ") && keyword.ends_with(" per atom")) {
        words.integer("the count", 0);
    } else if (keyword == "crossterms") {
        header.cross_terms = words.integer("the count", 0);
    } else if (keyword == "ellipsoids" || keyword == "lines" || keyword == "triangles" || keyword == "bodies") {
        if (words.integer("the count", 0) > 0) {
            words.fail_line(keyword + " are not supported");
        }
    } else if (!take_topology_line(words, keyword, header, world)) {
        words.fail_at(number_count, keyword.empty()
                                        ? "a header line must end in a keyword, such as \"atoms\""
                                        : fmt::format("unknown or unsupported header keyword \"{:.60}\"", keyword));
    }
    if (words.position() != number_count) {
        words.fail_at(words.position(), "this is one number too many");
    }
}

}  // namespace

bool is_heading(const Words& words) { return words[0][0] >= 'A' && words[0][0] <= 'Z'; }

DataHeader read_data_header(LineReader& reader, const World& world) {
    DataHeader header;
    while (!header.has_sections && reader.next_words()) {
        header.has_sections = is_heading(reader.words());
        if (!header.has_sections) {
            take_header_line(reader.words(), header, world);
        }
    }
    return header;
}

}  // namespace brisk::lammps
