#pragma once

// Substitution whose numbers come from somewhere other than the system between runs.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/lammps/formula/quantity.h"
#include "frontend/lammps/job.h"

namespace brisk::lammps {

/// Gives the one value of a scalar formula, or all those of a vector.
using FormulaReader = std::function<std::vector<double>(std::string_view formula, Shape shape)>;

FormulaReader read_between_runs(Job& job);
std::vector<double> numbers_of(const Quantity& quantity, const Snapshot& now);

std::string variable_text(const Job& job, std::string_view name, const FormulaReader& read);
std::string substitute(const Job& job, std::string text, const FormulaReader& read, bool echo);

}  // namespace brisk::lammps
