#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "frontend/gromacs/input/run_input.h"
#include "io/line_reader.h"

namespace brisk::gromacs {

struct CoordinateFrame : Configuration {
    std::vector<std::array<char, 6>> atom_names;  ///< Ended by a zero. Empty if the format has none.
    std::optional<double> time;                   ///< From "t=" and "step=" in the title.
    std::optional<std::int64_t> step;
};

/// Reads the frames of a .gro or .pdb file (also .ent, .brk and .g96), in nm. Every failure throws Error.
class CoordinateReader {
public:
    explicit CoordinateReader(const std::string& path);

    /// Nothing at the end of the file.
    std::optional<CoordinateFrame> next();

private:
    bool (*read_frame_)(LineReader&, CoordinateFrame&);
    LineReader lines_;
    Box last_box_{.lengths = {}};  ///< Holds for frames that state none.
};

}  // namespace brisk::gromacs
