#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frontend/lammps/formula/operators.h"
#include "frontend/lammps/output/column_style.h"
#include "frontend/lammps/output/output.h"
#include "frontend/lammps/state/atoms.h"
#include "frontend/lammps/state/named.h"
#include "io/output_file.h"

namespace brisk::lammps {

struct Dump;

/// What a frame's heading needs to know.
struct DumpFrame {
    const Dump& dump;
    const Snapshot& now;
    std::size_t atom_count;
    bool is_first;
};

struct DumpStyle {
    std::string_view name;
    /// Sets the columns and the style's defaults, from the words after the file's name.
    void (*take)(Job&, Words&, Dump&);
    /// None for a style that draws pictures, which Brisk passes over.
    std::string (*heading)(const DumpFrame&);
};

const DumpStyle& take_dump_style(Words& words);
std::vector<std::string_view> dump_style_names();
/// Takes an atom property, "element" or a reference, which may stand for several columns.
std::vector<std::string> take_dump_columns(Job& job, Words& words);
/// The columns of the style "atom".
std::vector<std::string> atom_style_columns(bool scaled, bool with_images);

/// Keeps atoms for which `column` compares so with `bound`.
struct Threshold {
    std::string column;
    const BinaryOperator* comparison;
    double bound;
};

/// What the dump commands have set, and how far the dump has come.
struct Dump {
    const DumpStyle* style = nullptr;
    Groups group = group_all;
    Interval interval;
    std::string path;  ///< A * stands for the step.
    std::vector<std::string> columns;
    ColumnStyle column_style;
    std::vector<std::string> elements;  ///< For each type.

    std::string region_id;
    std::vector<Threshold> thresholds;
    std::string skip_variable;
    int sort_column = 0;  ///< From 1, and negative for falling order.
    bool sorts_by_id = false;

    std::int64_t delay = 0;
    int step_digits = 0;
    std::int64_t most_files = -1;
    bool appends = false, writes_first_step = false, flushes = true;
    bool has_heading = true, shows_time = false, shows_units = false;

    OutputFile::Mode fresh_file_mode = OutputFile::Mode::exclusive;
    std::unique_ptr<OutputFile> file;
    std::deque<std::string> files_written;
    std::optional<std::int64_t> last_step;

    void close();
};

struct Dumps : Named<std::shared_ptr<Dump>> {
    Dumps() : Named("dump") {}

    void close();
};

std::unique_ptr<Output> make_dump_output(Job& job, Dump& dump);

}  // namespace brisk::lammps
