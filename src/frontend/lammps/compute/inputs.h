#pragma once

// The values that a compute or fix is told to work on.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/lammps/compute/temperature.h"
#include "frontend/lammps/formula/formula.h"
#include "frontend/lammps/state/atoms.h"

namespace brisk::lammps {

using Names = std::vector<std::string>;

inline constexpr std::string_view motion_attributes[] = {"x", "y", "z", "vx", "vy", "vz", "fx", "fy", "fz"};

/// Takes one or more references and `attributes`, up to the first other word.
Names take_inputs(Job& job, Words& words, Shape shape, std::span<const std::string_view> attributes = {});

/// Throws Error unless the input has values of that shape.
Quantity compile_input(Scope scope, std::string_view name, Shape shape);
std::vector<Quantity> compile_inputs(const Scope& scope, const Names& names, Shape shape);
/// Gives nothing unless the input has local values.
std::optional<Quantity> compile_local_input(const Scope& scope, std::string_view name);
/// It leaves a variable alone, since that may name things that come later.
bool is_extensive_input(Job& job, std::string_view name, Shape shape);

Needs needs_of(std::span<const Quantity> quantities);

/// Without the bias of a temperature compute, or as they are if its ID is empty.
ThermalVelocities velocities_without(const Scope& scope, std::string_view bias_id);
/// The same, but atoms outside that compute's group keep their velocities.
ThermalVelocities velocities_without_in_group(const Scope& scope, std::string_view bias_id);

/// Atoms outside the group get zero.
Quantity within_group(Groups group, Quantity per_atom);

}  // namespace brisk::lammps
