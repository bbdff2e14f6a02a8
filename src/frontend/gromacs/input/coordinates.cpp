#include "frontend/gromacs/input/coordinates.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>

#include "base/text.h"
#include "frontend/gromacs/units.h"

namespace brisk::gromacs {
namespace {

constexpr double nm_per_angstrom = 0.1;

Words& split(LineReader& lines) {
    lines.words().assign(lines.line_number(), lines.line());
    return lines.words();
}

std::string_view columns(std::string_view line, std::size_t first, std::size_t width) {
    return trimmed(line.substr(std::min(first, line.size()), width));
}

double number_in(LineReader& lines, std::size_t first, std::size_t width, std::string_view what) {
    const std::string_view field = columns(lines.line(), first, width);
    const std::optional<double> value = parse_real(field);
    if (!value) {
        split(lines).fail_line(
            fmt::format("columns {} to {} must hold {}, but hold \"{}\"", first + 1, first + width, what, field),
            "the columns of this format are fixed, and decimals are written with a point");
    }
    return *value;
}

Vec3d vector_in(LineReader& lines, std::size_t first, std::size_t width, std::string_view what) {
    return {number_in(lines, first, width, what), number_in(lines, first + width, width, what),
            number_in(lines, first + 2 * width, width, what)};
}

void add_name(CoordinateFrame& frame, std::string_view name) {
    std::array<char, 6>& kept = frame.atom_names.emplace_back();
    name.copy(kept.data(), kept.size() - 1);
}

void read_title(std::string_view title, CoordinateFrame& frame) {
    const auto word_after = [&](std::string_view label) {
        const std::size_t start = title.find(label);
        const std::string_view rest =
            start == std::string_view::npos ? "" : trimmed(title.substr(start + label.size()));
        return rest.substr(0, rest.find(' '));
    };
    frame.time = parse_real(word_after("t="));
    frame.step = parse_integer(word_after("step="));
}

/// Three edges, and perhaps the six other components of the box vectors.
Box read_box(Words& line) {
    const auto take = [&] { return line.real("each value of the box"); };
    Box box{.lengths = {take(), take(), take()}};
    if (!line.done()) {
        const double a_y = take(), a_z = take();
        box.xy = take();
        const double b_z = take();
        box.xz = take();
        box.yz = take();
        if (a_y != 0 || a_z != 0 || b_z != 0) {
            line.fail_line("the first box vector must lie along x, and the second in the xy plane");
        }
    }
    line.finish();
    return box;
}

constexpr std::size_t gro_numbers_start = 20;

/// The width of a .gro file's numbers is the distance between their decimal points.
std::size_t gro_width(LineReader& lines) {
    const std::string_view line = lines.line();
    const std::size_t first = line.find('.', gro_numbers_start);
    const std::size_t second = first == std::string_view::npos ? first : line.find('.', first + 1);
    if (second == std::string_view::npos || line.find('.', second + 1) != 2 * second - first) {
        split(lines).fail_line("from column 21 on, an atom needs three coordinates in columns of equal width",
                               "the columns of this format are fixed, and decimals are written with a point");
    }
    return second - first;
}

bool is_box_line(const Words& line) {
    bool all_numbers = line.size() == 3 || line.size() == 9;
    for (std::size_t index = 0; all_numbers && index < line.size(); ++index) {
        all_numbers = parse_real(line[index]).has_value();
    }
    return all_numbers;
}

void read_gro_atom(LineReader& lines, std::size_t width, CoordinateFrame& frame) {
    add_name(frame, columns(lines.line(), 10, 5));
    frame.positions.push_back(vector_in(lines, gro_numbers_start, width, "a coordinate"));
    // Files that were pieced together have velocities for some atoms only.
    if (const std::size_t start = gro_numbers_start + 3 * width; !columns(lines.line(), start, width).empty()) {
        frame.velocities.resize(frame.positions.size() - 1);
        frame.velocities.push_back(vector_in(lines, start, width, "a velocity"));
    }
}

bool read_gro(LineReader& lines, CoordinateFrame& frame) {
    if (!lines.next_line()) {
        return false;
    }
    const std::string title = lines.line();
    read_title(title, frame);
    if (!lines.next_words()) {
        if (trimmed(title).empty()) {
            return false;
        }
        throw InputError(fmt::format("{}:{}: the number of atoms is missing", lines.name(), lines.line_number()));
    }
    const std::int64_t count =
        lines.words().integer("the number of atoms", 0, std::numeric_limits<std::int32_t>::max());
    const std::string announced = fmt::format("line {} announces {} atoms", lines.line_number(), count);
    std::size_t width = 0;
    for (std::int64_t atom = 0; atom < count; ++atom) {
        const bool has_line = lines.next_line();
        try {
            width = atom == 0 ? gro_width(lines) : width;
            read_gro_atom(lines, width, frame);
        } catch (const InputError&) {
            if (has_line && !is_box_line(split(lines))) {
                throw;
            }
            split(lines).fail_line(fmt::format("{}, but they end after {}", announced, atom));
        }
    }
    if (!lines.next_words()) {
        throw InputError(
            fmt::format("{}:{}: the box is missing after the atoms; {}", lines.name(), lines.line_number(), announced));
    }
    if (is_letter(lines.words().peek().back()) || (lines.words().size() > 3 && lines.words().size() < 9)) {
        lines.words().fail_line(fmt::format("{}, so this line must be the box, of three or nine numbers", announced));
    }
    frame.box = read_box(lines.words());
    return true;
}

Box read_crystal(LineReader& lines) {
    Words& line = split(lines);
    line.seek(1);
    const auto length = [&] { return nm_per_angstrom * line.non_negative("each edge of the cell"); };
    const auto cosine = [&] {
        const double degrees = line.real("each angle of the cell");
        return degrees == 90 ? 0 : std::cos(degrees * degree);
    };
    const double a = length(), b = length(), c = length(), cos_bc = cosine(), cos_ac = cosine(), cos_ab = cosine();
    const double sin_ab = std::sqrt(1 - cos_ab * cos_ab);
    Box box{.xy = b * cos_ab, .xz = c * cos_ac, .yz = c * (cos_bc - cos_ac * cos_ab) / sin_ab};
    box.lengths = {a, b * sin_ab, std::sqrt(c * c - box.xz * box.xz - box.yz * box.yz)};
    if (!std::isfinite(box.volume())) {
        line.fail_line("no cell has these angles");
    }
    return box;
}

bool read_pdb(LineReader& lines, CoordinateFrame& frame) {
    while (lines.next_line() && !lines.line().starts_with("ENDMDL")) {
        const std::string_view line = lines.line();
        if (line.starts_with("ATOM") || line.starts_with("HETATM")) {
            add_name(frame, columns(line, 12, 4));
            frame.positions.push_back(nm_per_angstrom * vector_in(lines, 30, 8, "a coordinate"));
        } else if (line.starts_with("CRYST1")) {
            frame.box = read_crystal(lines);
        } else if (line.starts_with("TITLE") && !frame.time) {
            read_title(line, frame);
        }
    }
    return !frame.positions.empty();
}

void read_g96_line(std::string_view block, LineReader& lines, CoordinateFrame& frame) {
    constexpr std::size_t label_width = 24, width = 15;
    const std::size_t start = block.ends_with("RED") ? 0 : label_width;
    if (block.starts_with("POSITION")) {
        if (start > 0) {
            add_name(frame, columns(lines.line(), 12, 5));
        }
        frame.positions.push_back(vector_in(lines, start, width, "a coordinate"));
    } else if (block.starts_with("VELOCITY")) {
        frame.velocities.push_back(vector_in(lines, start, width, "a velocity"));
    } else if (block == "TIMESTEP") {
        frame.step = lines.words().integer("the step");
        frame.time = lines.words().real("the time");
    } else if (block == "BOX") {
        frame.box = read_box(lines.words());
    }
}

bool read_g96(LineReader& lines, CoordinateFrame& frame) {
    for (std::string block; block != "BOX" && lines.next_words();) {
        block = lines.words().peek();
        while (lines.next_words() && lines.words().peek() != "END") {
            read_g96_line(block, lines, frame);
        }
    }
    if (!frame.velocities.empty() && frame.velocities.size() != frame.positions.size()) {
        throw InputError(fmt::format("{}: the numbers of positions and velocities differ", lines.name()));
    }
    return !frame.positions.empty();
}

auto frame_reader(const std::string& path) {
    const std::filesystem::path name = path.ends_with(".gz") ? path.substr(0, path.size() - 3) : path;
    const std::string ending = plain_key(name.extension().string());
    if (ending != ".gro" && ending != ".g96" && ending != ".pdb" && ending != ".ent" && ending != ".brk") {
        throw InputError(fmt::format("{}: the name of a coordinate file must end in .gro, .pdb or .g96", path));
    }
    return ending == ".gro" ? read_gro : ending == ".g96" ? read_g96 : read_pdb;
}

}  // namespace

CoordinateReader::CoordinateReader(const std::string& path) : read_frame_(frame_reader(path)), lines_(path) {}

std::optional<CoordinateFrame> CoordinateReader::next() {
    CoordinateFrame frame;
    frame.box = last_box_;
    if (!read_frame_(lines_, frame)) {
        return std::nullopt;
    }
    frame.velocities.resize(frame.velocities.empty() ? 0 : frame.positions.size());
    last_box_ = frame.box;
    return frame;
}

}  // namespace brisk::gromacs
