#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "brisk/common.h"

namespace brisk {

/// Non-bonded interactions, and the atoms that feel them.
struct Interactions {
    /// Lines of a LAMMPS script: pair_style, pair_coeff, pair_modify, kspace_style and their kin.
    std::string commands;
    std::string units = "metal";
    std::vector<std::int32_t> types;  ///< For each atom, from one.
    std::vector<double> charges;      ///< For each atom, or empty.
    int type_count = 0;               ///< Zero for the highest of `types`.
};

struct ForceResult {
    double energy = 0;
    std::array<Vector, 3> virial{};  ///< The sum of r f^T. The stress is minus this over the volume.
    std::vector<Vector> forces;
    std::vector<double> atom_energies;  ///< If they were wanted.
};

/// Computes forces for one configuration after another, and keeps its lists while atoms stay near. One thread at a time
/// may use it.
class BRISK_API ForceCalculator {
public:
    explicit ForceCalculator(const Interactions& interactions, const Options& options = {});
    ForceCalculator(ForceCalculator&& other) noexcept;
    ForceCalculator& operator=(ForceCalculator&& other) noexcept;
    ~ForceCalculator();

    ForceResult compute(Vectors positions, const Cell& cell, bool wants_atom_energies = false);

private:
    class Implementation;
    std::unique_ptr<Implementation> implementation_;
};

}  // namespace brisk
