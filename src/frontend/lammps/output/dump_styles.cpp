#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/compute/inputs.h"
#include "frontend/lammps/formula/formula.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/output/dump.h"
#include "frontend/lammps/output/dump_binary.h"
#include "frontend/lammps/output/dump_picture.h"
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
    const bool is_local = dump.style->name.starts_with("local");
    std::string text;
    if (dump.shows_units && frame.is_first) {
        text += fmt::format("ITEM: UNITS\n{}\n", frame.now.world.units.name);
    }
    if (dump.shows_time) {
        text += fmt::format("ITEM: TIME\n{:.16g}\n", frame.now.time());
    }
    text += fmt::format("ITEM: TIMESTEP\n{0}\nITEM: NUMBER OF {1}\n{2}\n{3}ITEM: {1}", frame.now.step,
                        is_local ? dump.label : "ATOMS", frame.rows.size(), box_lines(frame.now.domain));
    for (std::size_t index = 0; index < dump.columns.size(); ++index) {
        text += ' ' + dump.column_style.heading_of(index, dump.columns[index]);
    }
    return text + '\n';
}

std::string xyz_heading(const DumpFrame& frame) {
    return fmt::format("{}\n Atoms. Timestep: {}{}\n", frame.rows.size(), frame.now.step,
                       frame.dump.shows_time ? fmt::format(" Time: {:.6f}", frame.now.time()) : "");
}

std::string extended_xyz_heading(const DumpFrame& frame) {
    const Box box = frame.now.domain.box();
    const auto flag = [&](int axis) { return frame.now.domain.is_periodic(axis) ? 'T' : 'F'; };
    const auto property = [&](std::string_view column, std::string_view text) {
        return std::ranges::count(frame.dump.columns, column) > 0 ? text : "";
    };
    return fmt::format(
        "{}\nTimestep={}{} pbc=\"{} {} {}\" Lattice=\"{:g} 0 0 {:g} {:g} 0 {:g} {:g} {:g}\" Potential_energy={} "
        "Temperature={} Properties=species:S:1:pos:R:3{}{}{}\n",
        frame.rows.size(), frame.now.step, frame.dump.shows_time ? fmt::format(" Time={:.6f}", frame.now.time()) : "",
        flag(0), flag(1), flag(2), box.lengths.x, box.xy, box.lengths.y, box.xz, box.yz, box.lengths.z,
        frame.thermo[0].quantity.scalar(frame.now), frame.thermo[1].quantity.scalar(frame.now),
        property("vx", ":vel:R:3"), property("fx", ":forces:R:3"), property("mass", ":mass:R:1"));
}

std::string cfg_heading(const DumpFrame& frame) {
    const Dump& dump = frame.dump;
    constexpr std::size_t first_extra = 5;
    std::string text = fmt::format("Number of particles = {}\nA = {} Angstrom (basic length-scale)\n",
                                   frame.rows.size(), dump.columns[2] == "xs" ? 1 : 10);
    for (int edge = 0; edge < 3; ++edge) {
        Vec3d unit;
        unit[edge] = 1;
        for (int axis = 0; axis < 3; ++axis) {
            text += fmt::format("H0({},{}) = {:g} A\n", edge + 1, axis + 1, frame.now.domain.box().span(unit)[axis]);
        }
    }
    text += fmt::format(".NO_VELOCITY.\nentry_count = {}\n", dump.columns.size() - 2);
    for (std::size_t index = first_extra; index < dump.columns.size(); ++index) {
        // Readers take brackets for a unit.
        std::string name = dump.columns[index];
        std::ranges::replace(name, '[', '_');
        std::erase(name, ']');
        text += fmt::format("auxiliary[{}] = {}\n", index - first_extra, dump.column_style.heading_of(index, name));
    }
    return text;
}

std::string yaml_heading(const DumpFrame& frame) {
    const Dump& dump = frame.dump;
    const Domain& domain = frame.now.domain;
    const auto entry = [](const std::string& name) { return (name.ends_with(']') ? '\'' + name + '\'' : name) + ", "; };
    std::string text = fmt::format("---\ncreator: LAMMPS\ntimestep: {}\n", frame.now.step);
    text += dump.shows_units ? fmt::format("units: {}\n", frame.now.world.units.name) : "";
    text += dump.shows_time ? fmt::format("time: {:.16g}\n", frame.now.time()) : "";
    text += fmt::format("natoms: {}\nboundary: [ ", frame.rows.size());
    for (int axis = 0; axis < 3; ++axis) {
        text += fmt::format("{}, {}, ", static_cast<char>(domain.lower_faces[axis]),
                            static_cast<char>(domain.upper_faces[axis]));
    }
    text += "]\n";
    if (!frame.thermo.empty()) {
        std::string headings, values;
        for (const ThermoColumn& column : frame.thermo) {
            headings += entry(column.heading);
            values += fmt::format("{}, ", column.quantity.scalar(frame.now));
        }
        text += fmt::format("thermo:\n  - keywords: [ {}]\n  - data: [ {}]\n", headings, values);
    }
    text += "box:\n";
    for (int axis = 0; axis < 3; ++axis) {
        text += fmt::format("  - [ {}, {} ]\n", domain.bounds().lo[axis], domain.bounds().hi[axis]);
    }
    text += domain.triclinic ? fmt::format("  - [ {}, {}, {} ]\n", domain.xy, domain.xz, domain.yz) : "";
    text += "keywords: [ ";
    for (std::size_t index = 0; index < dump.columns.size(); ++index) {
        text += entry(dump.column_style.heading_of(index, dump.columns[index]));
    }
    return text + " ]\ndata:\n";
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

void take_extended_xyz(Job& job, Words& words, Dump& dump) {
    take_xyz(job, words, dump);
    dump.columns = extended_xyz_columns(true, true, false);
    dump.thermo_keywords = {"pe", "temp"};
    dump.shows_time = true;
    for (int type = 0; job.world.labels.is_complete(job.world.type_count()) && type < job.world.type_count(); ++type) {
        dump.elements[type] = job.world.labels.of(type);
    }
}

void take_cfg(Job& job, Words& words, Dump& dump) {
    take_custom(job, words, dump);
    const auto starts_with = [&](const Names& first) {
        return dump.columns.size() >= first.size() && std::equal(first.begin(), first.end(), dump.columns.begin());
    };
    if (starts_with({"mass", "type", "xsu", "ysu", "zsu"})) {
        // Viewers wrap what is outside the cell, so it is made ten times as large.
        for (std::string& column : std::span(dump.columns).subspan(2, 3)) {
            column = fmt::format("({}-0.5)/10+0.5", column);
        }
    } else if (!starts_with({"mass", "type", "xs", "ys", "zs"})) {
        words.fail_line("the columns must start with mass type xs ys zs, or with mass type xsu ysu zsu");
    }
    if (words[0] == "dump" && dump.path.find('*') == std::string::npos) {
        words.fail_at(5, "a cfg file holds one frame", "put a * into the name");
    }
    dump.columns[1] = "element";
}

void take_local(Job& job, Words& words, Dump& dump) {
    constexpr std::string_view attributes[] = {"index"};
    dump.columns = take_inputs(job, words, Shape::vector, attributes);
    if (std::ranges::none_of(dump.columns, is_reference)) {
        words.fail("a local dump needs a compute");
    }
}

void pass_over_picture(Job& job, Words& words, Dump& dump) {
    job.console.warn(
        fmt::format("{}: Brisk draws only PPM pictures, so \"{}\" is not written", words.location(), dump.path));
    words.seek(words.size());
}

constexpr DumpStyle unwritten_picture{"movie", pass_over_picture, nullptr};

void take_image(Job& job, Words& words, Dump& dump) {
    if (dump.path.ends_with(".ppm")) {
        return take_picture(job, words, dump);
    }
    dump.style = &unwritten_picture;
    pass_over_picture(job, words, dump);
}

constexpr DumpPunctuation local_punctuation{.closing = " \n"};

constexpr DumpStyle dump_styles[] = {
    {"atom", take_atom, item_heading},
    {"atom/gz", take_atom, item_heading},
    {"cfg", take_cfg, cfg_heading},
    {"cfg/gz", take_cfg, cfg_heading},
    {"custom", take_custom, item_heading},
    {"custom/gz", take_custom, item_heading},
    {"dcd", take_binary_dump, dcd_heading, {}, write_dcd_rows},
    {"extxyz", take_extended_xyz, extended_xyz_heading},
    {"image", take_image, picture_heading, {}, write_picture},
    {"local", take_local, item_heading, local_punctuation},
    {"local/gz", take_local, item_heading, local_punctuation},
    unwritten_picture,
    {"xtc", take_binary_dump, [](const DumpFrame&) { return std::string(); }, {}, write_xtc_rows},
    {"xyz", take_xyz, xyz_heading},
    {"xyz/gz", take_xyz, xyz_heading},
    {"yaml", take_custom, yaml_heading, {"  - [ ", " , ", ", ]\n", "...\n"}},
};

}  // namespace

const DumpStyle& take_dump_style(Words& words) { return take_style<dump_styles>(words, "style"); }

std::vector<std::string_view> dump_style_names() { return names_in<dump_styles>(); }

std::vector<std::string> take_dump_columns(Job& job, Words& words) {
    if (is_reference(words.peek())) {
        return take_references(job, words, Shape::per_atom);
    }
    const std::string_view name = words.word("a column");
    if (name != "element" && name != "typelabel" && !atom_property(job, name)) {
        words.fail(fmt::format("unknown or unsupported column \"{}\"", name),
                   suggest_name(name, atom_property_names()));
    }
    return {std::string(name)};
}

std::vector<std::string> extended_xyz_columns(bool velocities, bool forces, bool masses) {
    std::vector<std::string> columns{"element", "x", "y", "z"};
    if (velocities) {
        columns.insert(columns.end(), {"vx", "vy", "vz"});
    }
    if (forces) {
        columns.insert(columns.end(), {"fx", "fy", "fz"});
    }
    if (masses) {
        columns.emplace_back("mass");
    }
    return columns;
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
