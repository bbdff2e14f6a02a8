#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/words.h"
#include "frontend/lammps/formula/quantity.h"
#include "frontend/lammps/job.h"

namespace brisk::lammps {

/// Where a formula stands.
struct Scope {
    Job& job;
    Shape shape = Shape::scalar;  ///< What is wanted, which decides between a compute's scalar and its vector.
    int depth = 0;
    const Scope* parent = nullptr;
    std::string_view owner;  ///< The v_name or c_name being resolved.

    /// The scope inside a variable or compute. Throws Error if that refers to itself.
    Scope inside(std::string_view reference, Shape wanted) const;
};

/// Resolves all names now. The result is a scalar or has the scope's shape.
Quantity compile_formula(const Scope& scope, std::string_view text);
double evaluate_now(Job& job, std::string_view formula);

/// Takes a number or v_name.
Quantity take_number_or_variable(Job& job, Words& words, std::string_view what, Shape shape);

/// Whether a word is c_name, v_name or f_name, perhaps with an index.
bool is_reference(std::string_view word);
/// Takes such a word, checks that the name exists, and spells out a range of indices such as c_name[*].
std::vector<std::string> take_references(Job& job, Words& words, Shape wanted = Shape::scalar);
/// `name` is c_name or v_name; `indices` are what stood in brackets after it.
Quantity compile_reference(const Scope& scope, std::string_view name, std::span<const Quantity> indices);
/// The value for the atom with some ID.
Quantity of_atom(Quantity per_atom, Quantity id);

/// The per-atom quantities that need no compute: id, x, vx and so on.
std::optional<Quantity> atom_property(const Job& job, std::string_view name);
std::vector<std::string_view> atom_property_names();

}  // namespace brisk::lammps
