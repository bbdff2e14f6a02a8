#include "frontend/lammps/command.h"
#include "frontend/lammps/formula/formula.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/formula/traced.h"

namespace brisk::lammps {
namespace {

using Atom = std::size_t;

template <int Axis>
double position(const Snapshot& now, Atom atom) {
    return now.positions[atom][Axis];
}

template <int Axis>
double fractional(const Snapshot& now, Atom atom) {
    return now.domain.box().to_fractional(now.positions[atom])[Axis];
}

template <int Axis>
double image(const Snapshot& now, Atom atom) {
    return now.images[atom][Axis];
}

template <int Axis>
double unwrapped(const Snapshot& now, Atom atom) {
    return now.domain.box().unwrapped(now.positions[atom], now.images[atom])[Axis];
}

template <int Axis>
double fractional_unwrapped(const Snapshot& now, Atom atom) {
    return fractional<Axis>(now, atom) + image<Axis>(now, atom);
}

template <int Axis>
double velocity(const Snapshot& now, Atom atom) {
    return now.velocities[atom][Axis];
}

template <int Axis>
double force(const Snapshot& now, Atom atom) {
    return now.results.forces[atom][Axis];
}

struct AtomProperty {
    std::string_view name;
    Needs needs;
    double (*value)(const Snapshot&, Atom);
    bool is_integer = false;
};

constexpr AtomProperty atom_properties[] = {
    {"id", need::nothing, [](const Snapshot& now, Atom atom) -> double { return now.world.atoms.ids[atom]; }, true},
    {"mol", need::nothing, [](const Snapshot& now, Atom atom) -> double { return now.world.atoms.molecules[atom]; },
     true},
    {"type", need::nothing, [](const Snapshot& now, Atom atom) { return now.world.atoms.types[atom] + 1.0; }, true},
    {"proc", need::nothing, [](const Snapshot&, Atom) { return 0.0; }, true},
    {"procp1", need::nothing, [](const Snapshot&, Atom) { return 1.0; }, true},
    {"mass", need::nothing, [](const Snapshot& now, Atom atom) { return now.world.mass_of(atom); }},
    {"q", need::nothing, [](const Snapshot& now, Atom atom) { return now.world.atoms.charges[atom]; }},
    {"x", need::positions, position<0>},
    {"y", need::positions, position<1>},
    {"z", need::positions, position<2>},
    {"xs", need::positions, fractional<0>},
    {"ys", need::positions, fractional<1>},
    {"zs", need::positions, fractional<2>},
    {"xu", need::positions, unwrapped<0>},
    {"yu", need::positions, unwrapped<1>},
    {"zu", need::positions, unwrapped<2>},
    {"xsu", need::positions, fractional_unwrapped<0>},
    {"ysu", need::positions, fractional_unwrapped<1>},
    {"zsu", need::positions, fractional_unwrapped<2>},
    {"ix", need::positions, image<0>, true},
    {"iy", need::positions, image<1>, true},
    {"iz", need::positions, image<2>, true},
    {"vx", need::velocities, velocity<0>},
    {"vy", need::velocities, velocity<1>},
    {"vz", need::velocities, velocity<2>},
    {"fx", need::forces, force<0>},
    {"fy", need::forces, force<1>},
    {"fz", need::forces, force<2>},
};

}  // namespace

std::optional<Quantity> atom_property(const Job& job, std::string_view name) {
    job.world.atoms.require(name);
    for (const AtomProperty& property : atom_properties) {
        if (property.name == name) {
            // Dumps spend their time here, so this skips the extra call that atom_quantity would add.
            const auto evaluate = [value = property.value](const Snapshot& now) {
                return Values{.size = now.atom_count(),
                              .element = [value, &now](Atom atom) { return value(now, atom); }};
            };
            Quantity quantity{Shape::per_atom, property.needs, evaluate, false, property.is_integer};
            trace_atom_property(quantity, name);
            return quantity;
        }
    }
    return std::nullopt;
}

std::vector<std::string_view> atom_property_names() { return names_in<atom_properties>(); }

}  // namespace brisk::lammps
