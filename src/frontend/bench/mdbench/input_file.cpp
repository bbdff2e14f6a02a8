#include "frontend/bench/mdbench/input_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/gromacs/input/coordinates.h"

namespace brisk::bench {
namespace {

using gromacs::Configuration;

Words& next_line(LineReader& reader, std::string_view what) {
    if (!reader.next_words()) {
        throw Error(fmt::format("\"{}\" ends before {}", reader.name(), what));
    }
    return reader.words();
}

/// Takes the words that start a section of a dump.
Words& open_item(LineReader& reader, std::initializer_list<std::string_view> title) {
    const std::string heading = fmt::format("ITEM: {}", fmt::join(title, " "));
    Words& words = next_line(reader, heading);
    if (!words.accept("ITEM:") || !std::ranges::all_of(title, [&](auto word) { return words.accept(word); })) {
        words.fail_line(fmt::format("\"{}\" belongs here", heading));
    }
    return words;
}

Box read_bounds(LineReader& reader) {
    if (const Words& words = open_item(reader, {"BOX", "BOUNDS"}); words.remaining() > 3) {
        words.fail_line("the box must not be tilted");
    }
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
        Words& words = next_line(reader, "the end of the box");
        box.origin[axis] = words.real("the lower bound");
        box.lengths[axis] = words.real("the upper bound") - box.origin[axis];
        words.finish();
    }
    return box;
}

/// Where each of `names` stands on an atom's line; empty if none is there.
std::vector<std::size_t> find_columns(const Words& heading, std::initializer_list<std::string_view> names) {
    std::vector<std::size_t> columns;
    for (const std::string_view name : names) {
        for (std::size_t index = heading.position(); index < heading.size(); ++index) {
            if (heading[index] == name) {
                columns.push_back(index - heading.position());
            }
        }
    }
    if (!columns.empty() && columns.size() != names.size()) {
        heading.fail_line(fmt::format("each of the columns {} must be there once", fmt::join(names, ", ")));
    }
    return columns;
}

Vec3d take_vector(Words& words, const std::vector<std::size_t>& columns, std::string_view what) {
    Vec3d vector;
    for (int axis = 0; axis < std::ssize(columns); ++axis) {
        words.seek(columns[axis]);
        vector[axis] = words.real(what);
    }
    return vector;
}

Configuration read_dump(const std::string& path) {
    LineReader reader(path);
    open_item(reader, {"TIMESTEP"});
    next_line(reader, "the step");
    open_item(reader, {"NUMBER", "OF", "ATOMS"});
    const std::int64_t count = next_line(reader, "the number of atoms").integer("the number of atoms", 0);
    Configuration atoms{.box = read_bounds(reader)};

    const Words heading = open_item(reader, {"ATOMS"});
    const std::vector<std::size_t> position = find_columns(heading, {"x", "y", "z"});
    const std::vector<std::size_t> velocity = find_columns(heading, {"vx", "vy", "vz"});
    if (position.empty()) {
        heading.fail_line("the columns x, y and z are missing");
    }
    while (std::ssize(atoms.positions) < count) {
        Words& words = next_line(reader, "the last atom");
        if (words.size() != heading.remaining()) {
            words.fail_line(fmt::format("an atom's line has {} values", heading.remaining()));
        }
        atoms.positions.push_back(take_vector(words, position, "a coordinate"));
        atoms.velocities.push_back(take_vector(words, velocity, "a velocity"));
    }
    if (reader.next_words() && reader.words().peek() != "ITEM:") {
        reader.words().fail_line(fmt::format("there are more atoms than the {} that the header counts", count));
    }
    return atoms;
}

Configuration read_coordinates(const std::string& path, double unit) {
    Configuration atoms = gromacs::CoordinateReader(path).next().value_or(gromacs::CoordinateFrame{});
    atoms.velocities.resize(atoms.positions.size());
    for (Vec3d& position : atoms.positions) {
        position = unit * position;
    }
    Box& box = atoms.box;
    box = {.lengths = unit * box.lengths, .xy = unit * box.xy, .xz = unit * box.xz, .yz = unit * box.yz};
    return atoms;
}

}  // namespace

Configuration read_atoms(const std::string& path) {
    constexpr double angstroms_per_nanometre = 10;
    const auto has_format = [&](const std::string& end) { return path.ends_with(end) || path.ends_with(end + ".gz"); };
    if (!has_format(".dmp") && !has_format(".gro") && !has_format(".pdb")) {
        throw Error(fmt::format("the input file must be a .dmp, .gro or .pdb file, not \"{}\"", path));
    }
    Configuration atoms =
        has_format(".dmp") ? read_dump(path) : read_coordinates(path, has_format(".pdb") ? angstroms_per_nanometre : 1);
    if (atoms.positions.size() < 2) {
        throw Error(fmt::format("\"{}\" has fewer than two atoms", path));
    }
    if (const Vec3d& edges = atoms.box.lengths; std::min({edges.x, edges.y, edges.z}) <= 0) {
        throw Error(fmt::format("\"{}\" has no box, or one without volume", path));
    }
    return atoms;
}

}  // namespace brisk::bench
