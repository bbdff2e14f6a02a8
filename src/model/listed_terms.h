#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/vec3.h"

namespace brisk {

/// Many uses of one formula, each on its own atoms.
struct FormInstances {
    std::size_t form = 0;             ///< An index into the variant that registers such formulas.
    std::vector<std::int32_t> atoms;  ///< The form's `atom_count` for each instance.
    std::vector<std::int32_t> rows;   ///< For each instance, its row of `parameters`.
    std::vector<double> parameters;   ///< Rows of the form's `parameter_count`.

    std::size_t size() const { return rows.size(); }

    bool operator==(const FormInstances&) const = default;
};

/// The point box.origin + box.span(fraction) + offset. The first part follows the box.
struct Anchor {
    Vec3d fraction, offset;

    bool operator==(const Anchor&) const = default;
};

/// Terms of a ListedForm: bonds, angles, restraints and the like.
struct ListedTerms : FormInstances {
    /// One for each term of a one-atom form. Without them such a form gets an arm of zero and has no virial.
    std::vector<Anchor> anchors;
    /// The forces only strain constraints, so a step that reports nothing may leave them out.
    bool is_rigid = false;
    /// Set if the energy is part of that of the pair layers, as for excluded pairs: the index among
    /// Totals::group_pairs, or zero without energy groups. The engine moves it there.
    std::optional<std::size_t> group_pair;

    bool operator==(const ListedTerms&) const = default;
};

}  // namespace brisk
