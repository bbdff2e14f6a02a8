#pragma once

// The parts of the formula language that take another form in a step program than on the host.

#include <string_view>

#include "frontend/lammps/formula/quantity.h"

namespace brisk::lammps {

/// Makes sure that a quantity has `express`: one that is steady is handed over as data, and any other is refused there,
/// as `text` in the formula of `owner`.
void complete_expression(Quantity& quantity, std::string_view text, std::string_view owner);

/// These give the quantity of that name what it takes to be part of a step program, where it can.
void trace_keyword(Quantity& quantity, std::string_view name);
void trace_atom_property(Quantity& quantity, std::string_view name);

}  // namespace brisk::lammps
