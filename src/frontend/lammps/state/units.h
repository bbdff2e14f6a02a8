#pragma once

#include <string_view>

namespace brisk::lammps {

/// A unit style. The model keeps its lengths, times and energies, and gets masses times `mass_to_model`.
struct Units {
    std::string_view name;
    double boltzmann;
    double mass_to_model;  ///< Turns mass times velocity squared into energy.
    double to_pressure;    ///< From energy per volume.
    double coulomb_constant;
    double to_density;   ///< From mass per volume.
    double femtosecond;  ///< In units of time.
    double default_time_step;
    double default_skin;

    bool is_reduced() const { return name == "lj"; }
};

/// The constants are rounded as LAMMPS rounds them, so that results agree to the last digit.
inline constexpr Units unit_styles[] = {
    {"lj", 1, 1, 1, 1, 1, 1, 0.005, 0.3},
    {"real", 0.0019872067, 48.88821291 * 48.88821291, 68568.415, 332.06371, 1 / 0.602214129, 1, 1, 2},
    {"metal", 8.617343e-5, 1.0364269e-4, 1.6021765e6, 14.399645, 1 / 0.602214129, 1e-3, 0.001, 2},
    {"si", 1.3806504e-23, 1, 1, 8.9876e9, 1, 1e-15, 1e-8, 0.001},
    {"cgs", 1.3806504e-16, 1, 1, 1, 1, 1e-15, 1e-8, 0.1},
    {"electron", 3.16681534e-6, 1.06657236, 2.94210108e13, 1, 1, 1, 0.001, 2},
    {"micro", 1.3806504e-8, 1, 1, 8.987556e6, 1, 1e-9, 2, 0.1},
    {"nano", 0.013806504, 1, 1, 230.7078669, 1, 1e-6, 0.00045, 0.1},
};

}  // namespace brisk::lammps
