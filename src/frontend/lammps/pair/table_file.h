#pragma once

#include <set>

#include "frontend/lammps/pair/potential_file.h"
#include "model/clamped_spline.h"

namespace brisk::lammps {

/// One section of a table file, as functions of distance.
struct TableSection {
    double inner, outer;
    ClampedSpline energy, force;
};

/// Reads sections of table files. It keeps its place, so that a script that takes many in turn reads the file once.
class TableReader {
public:
    /// Takes the file's name and the section's keyword from a pair_coeff.
    TableSection read(Words& command, const Units& units);

private:
    bool seek(std::string_view keyword);

    std::optional<PotentialFile> file_;
    std::set<std::string, std::less<>> passed_;
};

}  // namespace brisk::lammps
