#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "base/words.h"
#include "frontend/lammps/pair/tail_correction.h"
#include "frontend/lammps/state/world.h"

namespace brisk {
struct ForceField;
}

namespace brisk::lammps {

/// What pair_style, pair_coeff and pair_modify have set.
class PairSettings {
public:
    /// Empty if there is no style.
    std::string_view style_name() const { return style_; }

    /// These take the words after the command's name.
    void set_style(Words& words);
    void modify(Words& words);

    /// Takes the words after the types, of pair_coeff or of a data file's line.
    void set_coefficients(Words& words, World& world, TypeRange rows, TypeRange columns);

    /// Fills in a force field. Throws Error if coefficients are missing.
    TailCorrection build(const World& world, ForceField& force_field) const;

    /// The lines of a data file's Pair Coeffs or, for `all_pairs`, PairIJ Coeffs; empty if the style has none.
    std::string data_lines(const World& world, bool all_pairs) const;

private:
    struct Coefficients {
        double epsilon, sigma, cutoff;
    };

    Coefficients between(int i, int j) const;

    std::string_view style_;
    double cutoff_ = 0;
    std::string_view mixing_ = "geometric";
    bool shifts_ = false;
    std::map<std::pair<int, int>, Coefficients> given_;
};

}  // namespace brisk::lammps
