#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/formula/formula.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/output/dump.h"
#include "frontend/lammps/script/console.h"

namespace brisk::lammps {
namespace {

std::string box_lines(const Domain& domain) {
    std::string text = domain.triclinic ? "ITEM: BOX BOUNDS xy xz yz" : "ITEM: BOX BOUNDS";
    for (int axis = 0; axis < 3; ++axis) {
        text += {' ', static_cast<char>(domain.lower_faces[axis]), static_cast<char>(domain.upper_faces[axis])};
    }
    const Bounds bounds = domain.bounds();
    const Vec3d tilts{domain.xy, domain.xz, domain.yz};
    for (int axis = 0; axis < 3; ++axis) {
        text += fmt::format("\n{:.16e} {:.16e}", bounds.lo[axis], bounds.hi[axis]);
        text += domain.triclinic ? fmt::format(" {:.16e}", tilts[axis]) : "";
    }
    return text + '\n';
}

std::string item_heading(const DumpFrame& frame) {
    const Dump& dump = frame.dump;
    std::string text;
    if (dump.shows_units && frame.is_first) {
        text += fmt::format("ITEM: UNITS\n{}\n", frame.now.world.units.name);
    }
    if (dump.shows_time) {
        text += fmt::format("ITEM: TIME\n{:.16g}\n", frame.now.time());
    }
    text += fmt::format("ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ATOMS\n{}\n{}ITEM: ATOMS", frame.now.step,
                        frame.atom_count, box_lines(frame.now.domain));
    for (std::size_t index = 0; index < dump.columns.size(); ++index) {
        text += ' ' + dump.column_style.heading_of(index, dump.columns[index]);
    }
    return text + '\n';
}

std::string xyz_heading(const DumpFrame& frame) {
    return fmt::format("{}\n Atoms. Timestep: {}{}\n", frame.atom_count, frame.now.step,
                       frame.dump.shows_time ? fmt::format(" Time: {:.6f}", frame.now.time()) : "");
}

void take_atom(Job& /*job*/, Words& /*words*/, Dump& dump) { dump.columns = atom_style_columns(true, false); }

void take_custom(Job& job, Words& words, Dump& dump) {
    do {
        std::ranges::move(take_dump_columns(job, words), std::back_inserter(dump.columns));
    } while (!words.done() && words.peek() != "modify");
    dump.elements.assign(job.world.type_count(), "C");
}

void take_xyz(Job& job, Words& /*words*/, Dump& dump) {
    dump.columns = {"element", "x", "y", "z"};
    dump.sorts_by_id = true;
    for (int type = 1; type <= job.world.type_count(); ++type) {
        dump.elements.push_back(std::to_string(type));
    }
}

void pass_over_picture(Job& job, Words& words, Dump& dump) {
    job.console.warn(fmt::format("{}: Brisk draws no pictures, so \"{}\" is not written", words.location(), dump.path));
    words.seek(words.size());
}

constexpr DumpStyle dump_styles[] = {
    {"atom", take_atom, item_heading},     {"atom/gz", take_atom, item_heading},
    {"custom", take_custom, item_heading}, {"custom/gz", take_custom, item_heading},
    {"xyz", take_xyz, xyz_heading},        {"xyz/gz", take_xyz, xyz_heading},
    {"image", pass_over_picture, nullptr}, {"movie", pass_over_picture, nullptr},
};

}  // namespace

const DumpStyle& take_dump_style(Words& words) { return take_style<dump_styles>(words, "style"); }

std::vector<std::string_view> dump_style_names() { return names_in<dump_styles>(); }

std::vector<std::string> take_dump_columns(Job& job, Words& words) {
    if (is_reference(words.peek())) {
        return take_references(job, words, Shape::per_atom);
    }
    const std::string_view name = words.word("a column");
    if (name != "element" && !atom_property(job, name)) {
        words.fail(fmt::format("unknown or unsupported column \"{}\"", name),
                   suggest_name(name, atom_property_names()));
    }
    return {std::string(name)};
}

std::vector<std::string> atom_style_columns(bool scaled, bool with_images) {
    std::vector<std::string> columns{"id", "type"};
    for (const std::string axis : {"x", "y", "z"}) {
        columns.push_back(scaled ? axis + 's' : axis);
    }
    if (with_images) {
        columns.insert(columns.end(), {"ix", "iy", "iz"});
    }
    return columns;
}

}  // namespace brisk::lammps
