#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "frontend/lammps/state/world.h"
#include "io/line_reader.h"

namespace brisk::lammps {

/// The words that end read_dump and rerun.
struct DumpRequest {
    enum class Adding { no, with_new_ids, keeping_ids };

    std::vector<std::string> fields;
    std::map<std::string, std::string> labels;  ///< The column for a field, where it has another name.
    bool sets_box = true, sets_step = true, replaces = true, purges = false, trims = false;
    Adding adding = Adding::no;
    bool is_scaled = false, is_wrapped = true;
    bool is_xyz = false;

    static DumpRequest take(const World& world, Words& words);
};

/// Goes through the frames of a text dump.
class DumpReader {
public:
    DumpReader(const std::string& path, const DumpRequest& request);

    /// Moves to the next frame, and gives its step; none at the end of the file.
    std::optional<std::int64_t> next_frame();
    /// Reads the atoms of that frame into the world.
    void apply(World& world);

private:
    struct Column {
        std::string field;
        std::size_t index;
        bool is_scaled = false, is_wrapped = true;
    };

    void next_line(std::string_view what);
    void read_box();
    std::vector<Column> find_columns() const;
    std::optional<std::size_t> find_column(const std::string& name) const;
    void take_values(World& world, std::size_t atom, const std::vector<Column>& columns);

    const DumpRequest& request_;
    LineReader reader_;
    Words& words_;
    std::int64_t step_ = -1;
    std::int64_t lines_left_ = 0;
    std::optional<Box> box_;
    bool is_triclinic_ = false;
    std::vector<std::string> names_;  ///< Of the columns.
};

}  // namespace brisk::lammps
