#pragma once

#include <array>
#include <string_view>

namespace brisk {

/// How a coefficient of two unlike types follows from those of the like pairs.
enum class Mixing {
    none,
    energy,       ///< As a well depth, under the user's combination rule; a length right after it is its diameter.
    length,       ///< As a diameter, under the user's combination rule.
    arithmetic,   ///< The mean, whatever the rule.
    geometric,    ///< The root of the product, whatever the rule.
    first_type,   ///< That of the first type.
    second_type,  ///< That of the second type.
    shared,       ///< One value serves all types.
};

/// An argument of a form's `prepare`. A form that declares its `name` and `coefficients` is offered to users as it is.
struct Coefficient {
    std::string_view name;
    Mixing mixing = Mixing::none;
    bool must_be_positive = false;
};

constexpr Coefficient well_depth{"epsilon", Mixing::energy};
constexpr Coefficient diameter{"sigma", Mixing::length};

}  // namespace brisk
