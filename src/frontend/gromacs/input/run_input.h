#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/box.h"
#include "frontend/gromacs/input/parameters.h"
#include "frontend/gromacs/input/problems.h"
#include "frontend/gromacs/input/topology.h"

namespace brisk::gromacs {

/// Puts each atom in one group. Atoms that the input leaves out form a last group named "rest".
struct Partition {
    std::vector<std::string> names;     ///< At least one.
    std::vector<std::uint8_t> of_atom;  ///< Empty if all atoms are in group zero.

    std::size_t operator[](std::size_t atom) const { return of_atom.empty() ? 0 : of_atom[atom]; }
    bool operator==(const Partition&) const = default;
};

struct Groups {
    Partition temperature, energy, freeze;
    /// Atoms that comm-grps leaves out, and fully frozen ones, have the index names.size() and keep their motion.
    Partition centre_of_mass;
    Partition compressed_output;  ///< Atoms of group zero are written.

    bool operator==(const Groups&) const = default;
};

struct Configuration {
    Box box;  ///< In a RunInput, `periodic` follows pbc. Edges are zero if the file has no box.
    std::vector<Vec3d> positions;
    std::vector<Vec3d> velocities;  ///< Empty if there are none. Those of gen-vel have been drawn.
};

/// All that a .tpr file says about a run, whether it came from one or from text files.
struct RunInput {
    Parameters parameters;
    KeyPlaces places;
    Topology topology;
    Groups groups;
    Configuration start;
};

/// The files that grompp takes. Optional ones are empty if not given.
struct TextInputs {
    std::string parameters;   ///< -f
    std::string coordinates;  ///< -c
    std::string topology;     ///< -p
    std::string index;        ///< -n
    std::string restraints;   ///< -r
    /// The frame of -t. It replaces box and positions, and velocities unless gen-vel is set.
    std::optional<Configuration> frame;
};

// Both readers report whatever they find in `problems`, and throw nothing. They give no result after an error or
// if they could not read on. One that comes with unsupported problems is fit for further checks, but not for a run.

std::optional<RunInput> read_text_inputs(TextInputs inputs, Problems& problems);
std::optional<RunInput> read_tpr(const std::string& path, Problems& problems);

}  // namespace brisk::gromacs
