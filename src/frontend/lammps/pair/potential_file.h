#pragma once

#include <optional>
#include <string>
#include <vector>

#include "frontend/lammps/pair/type_pairs.h"
#include "io/line_reader.h"

namespace brisk::lammps {

/// A potential file, found as it is named or else in the folders of LAMMPS_POTENTIALS.
class PotentialFile {
public:
    /// Takes the name from a pair_coeff. Throws InputError if the file is missing or its UNITS: tag does not fit.
    PotentialFile(Words& command, const Units& units);
    PotentialFile(std::string path, const Units& units);

    /// What turns the file's energies into the script's.
    double energy_factor() const { return energy_factor_; }
    const std::string& path() const { return path_; }

    /// Passes over a line, blank or not.
    void skip_line(std::string_view what);
    /// The next line that has words; null at the end of the file.
    Words* find_line();
    Words& next_line(std::string_view what);
    /// The present line if it has words left, or else the next.
    Words* find_word();
    Words& next_word(std::string_view what);

    /// Takes numbers from as many lines as they fill.
    std::vector<double> take_numbers(std::size_t count, std::string_view what, double factor = 1);

private:
    [[noreturn]] void fail_at_end(std::string_view what) const;

    std::string path_;
    double energy_factor_;
    LineReader reader_;
};

/// Takes an element's name or NULL for each atom type. `block` must be all types.
std::vector<std::optional<std::string>> take_elements(Words& words, const World& world, const TypeBlock& block);

}  // namespace brisk::lammps
