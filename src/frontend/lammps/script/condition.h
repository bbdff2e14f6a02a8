#pragma once

#include <string_view>

namespace brisk::lammps {

/// Evaluates the condition of an if command: numbers and words, compared and joined by logical operators.
bool condition_holds(std::string_view condition);

}  // namespace brisk::lammps
