#pragma once

#include <optional>
#include <string>
#include <vector>

#include "frontend/gromacs/input/run_input.h"
#include "io/line_reader.h"

namespace brisk::gromacs {

struct CoordinateFrame : Configuration {
    std::vector<std::string> atom_names;
    std::optional<double> time;  ///< From "t=" and "step=" in the title.
    std::optional<std::int64_t> step;
};

/// Reads the frames of a .gro or .pdb file (also .ent, .brk and .g96), in nm. Every failure throws Error.
class CoordinateReader {
public:
    explicit CoordinateReader(const std::string& path);

    /// Nothing at the end of the file.
    std::optional<CoordinateFrame> next();

private:
    LineReader lines_;
    std::optional<CoordinateFrame> (*read_frame_)(LineReader&);
};

}  // namespace brisk::gromacs
