#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "frontend/lammps/fix/memory.h"
#include "frontend/lammps/formula/operators.h"
#include "frontend/lammps/output/column_style.h"
#include "frontend/lammps/output/output.h"
#include "frontend/lammps/output/thermo.h"
#include "frontend/lammps/state/atoms.h"
#include "frontend/lammps/state/named.h"
#include "io/output_file.h"

namespace brisk::lammps {

struct Dump;

/// What one frame holds. A row is an atom or, in a local dump, a bond or the like.
struct DumpFrame {
    const Dump& dump;
    const Snapshot& now;
    std::span<const std::uint32_t> rows;
    std::span<const Values> columns;
    std::span<const ThermoColumn> thermo;  ///< Those that the dump shows.
    bool is_first;
};

/// What stands around the columns of a row, and after the last row.
struct DumpPunctuation {
    std::string_view opening, separator = " ", closing = "\n", footer;
};

struct DumpStyle {
    std::string_view name;
    /// Sets the columns and the style's defaults, from the words after the file's name.
    void (*take)(Job&, Words&, Dump&);
    /// None for pictures in a format that Brisk does not write.
    std::string (*heading)(const DumpFrame&);
    DumpPunctuation punctuation{};
    /// Only for a binary style, whose rows are not text. It follows the heading.
    void (*write_rows)(const DumpFrame&) = nullptr;
};

const DumpStyle& take_dump_style(Words& words);
std::vector<std::string_view> dump_style_names();
/// Takes an atom property, "element" or a reference, which may stand for several columns.
std::vector<std::string> take_dump_columns(Job& job, Words& words);
/// Of the style "extxyz": after element and position, those of vel, forces and mass that are wanted.
std::vector<std::string> extended_xyz_columns(bool velocities, bool forces, bool masses);
/// The columns of the style "atom".
std::vector<std::string> atom_style_columns(bool scaled, bool with_images);

/// Keeps atoms for which `column` compares so with `bound`.
struct Threshold {
    std::string column;
    const BinaryOperator* comparison;
    double bound;
    /// Instead of `bound`: the value in the last frame, for which the first one takes its own.
    std::optional<AtomColumn> last;
    bool knows_last = false;
};

struct PictureSettings {
    int width = 512, height = 512;
    double theta = 60, phi = 30, zoom = 1;
    std::vector<double> diameters;  ///< For each type.
};

/// What the dump commands have set, and how far the dump has come.
struct Dump {
    const DumpStyle* style = nullptr;
    Groups group = group_all;
    Interval interval;
    std::string path;  ///< A * stands for the step.
    std::vector<std::string> columns;
    ColumnStyle column_style;
    std::vector<std::string> elements;                            ///< For each type.
    std::vector<std::string> thermo_keywords;                     ///< For the heading.
    std::string label = "ENTRIES";                                ///< What the rows of a local dump are called.
    double length_factor = 1, time_factor = 1, precision = 1000;  ///< Of xtc.
    PictureSettings picture;

    std::string region_id;
    std::vector<Threshold> thresholds;
    std::string skip_variable;
    int sort_column = 0;  ///< From 1, and negative for falling order.
    bool sorts_by_id = false;

    std::int64_t delay = 0;
    int step_digits = 0;
    std::int64_t most_files = -1;
    bool appends = false, writes_first_step = false, flushes = true;
    bool has_heading = true, shows_time = false, shows_units = false, shows_thermo = false;

    OutputFile::Mode fresh_file_mode = OutputFile::Mode::exclusive;
    std::unique_ptr<OutputFile> file;
    std::deque<std::string> files_written;
    std::optional<std::int64_t> last_step;
    std::size_t last_row_count = 0;

    void close();
};

struct Dumps : Named<std::shared_ptr<Dump>> {
    Dumps() : Named("dump") {}

    void close();
};

std::unique_ptr<Output> make_dump_output(Job& job, Dump& dump);

}  // namespace brisk::lammps
