#include "frontend/lammps/formula/quantity.h"

#include <algorithm>

#include "frontend/lammps/formula/snapshot.h"

namespace brisk::lammps {

Quantity constant(double value) {
    return {.evaluate = [value](const Snapshot&) { return Values{value}; },
            .is_steady = true,
            .express = [value](Program&) { return Expression(value); }};
}

Quantity scalar_quantity(Needs needs, std::function<double(const Snapshot&)> value) {
    return {Shape::scalar, needs, [value = std::move(value)](const Snapshot& now) { return Values{value(now)}; }};
}

Quantity atom_quantity(Needs needs, std::function<double(const Snapshot&, std::size_t atom)> value) {
    return {Shape::per_atom, needs, [value = std::move(value)](const Snapshot& now) {
                return Values{.size = now.atom_count(),
                              .element = [&value, &now](std::size_t atom) { return value(now, atom); }};
            }};
}

Quantity vector_quantity(std::vector<Quantity> components) {
    Needs needs = need::nothing;
    for (const Quantity& component : components) {
        needs |= component.needs;
    }
    const bool is_steady = std::ranges::all_of(components, &Quantity::is_steady);
    return {.shape = Shape::vector,
            .needs = needs,
            .evaluate =
                [components = std::move(components)](const Snapshot& now) {
                    return Values{.size = components.size(), .element = [&components, &now](std::size_t index) {
                                      return components[index].scalar(now);
                                  }};
                },
            .is_steady = is_steady};
}

}  // namespace brisk::lammps
