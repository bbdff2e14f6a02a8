#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "frontend/lammps/formula/formula.h"

namespace brisk::lammps {

/// A name that thermo lines and formulas share.
struct ThermoKeyword {
    std::string_view name;
    std::string_view heading;
    std::function<Quantity(const Scope&)> compile;
};

const std::vector<ThermoKeyword>& thermo_keywords();
const ThermoKeyword* find_thermo_keyword(std::string_view name);
std::vector<std::string_view> thermo_keyword_names();

/// Divides an extensive quantity by the number of atoms, if the thermo settings say so.
Quantity normalized(const Job& job, Quantity quantity);

}  // namespace brisk::lammps
