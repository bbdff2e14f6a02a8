#pragma once

#include "frontend/lammps/pair/potential_file.h"

namespace brisk::lammps {

/// The tables of an embedded-atom potential, on even grids from zero, in the script's units.
struct EamTables {
    using Samples = std::vector<double>;

    struct Element {
        std::string name;
        double mass = 0;
        Samples embedding;
        std::vector<Samples> densities;  ///< What it lends each element, or one table for all.

        bool operator==(const Element&) const = default;
    };

    double density_spacing = 0, radial_spacing = 0, cutoff = 0;
    std::vector<Element> elements;
    std::vector<Samples> r_phi;  ///< Entry i (i + 1)/2 + j, for j <= i.

    bool operator==(const EamTables&) const = default;
};

/// One element in the funcfl format, whose pair energy comes from an effective charge.
struct Funcfl {
    EamTables tables;  ///< Without r_phi.
    EamTables::Samples charge;

    bool operator==(const Funcfl&) const = default;
};

Funcfl read_funcfl(PotentialFile& file);

/// Brings single elements onto common grids, and derives their pair energies.
EamTables combine(const std::vector<const Funcfl*>& files);

/// Finnis-Sinclair files have a density for each pair of elements.
EamTables read_setfl(PotentialFile& file, bool is_finnis_sinclair);

}  // namespace brisk::lammps
