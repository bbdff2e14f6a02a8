#include "frontend/lammps/formula/traced.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <string>

#include "frontend/lammps/fix/program.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/run/runner.h"

namespace brisk::lammps {
namespace {

struct TracedName {
    std::string_view name;
    Expression (*express)(Program&);
};

Expression handed_over(const Quantity& steady, Program& program) {
    const Snapshot now = snapshot_now(program.job(), need::nothing);
    const Values values = steady.evaluate(now);
    if (steady.shape == Shape::scalar) {
        return program.parameter(values.scalar);
    }
    const AtomColumn column(program.job().world.atoms);
    for (std::size_t atom = 0; atom < now.atom_count(); ++atom) {
        column.values()[atom] = values[atom];
    }
    return program.atoms()[column];
}

/// A program does not see the faces that follow the atoms.
BoxView box_along(Program& program, int axis) {
    const Domain& domain = program.world().domain;
    for (const Face face : {domain.lower_faces[axis], domain.upper_faces[axis]}) {
        if (face == Face::shrinking || face == Face::shrinking_to_minimum) {
            throw Error(
                fmt::format("a formula that acts at every step cannot use the size of the box along {}, where "
                            "it is shrink-wrapped; take its present value with $(...)",
                            "xyz"[axis]));
        }
    }
    return program.box();
}

template <int Axis, int Side>
Expression face(Program& program) {
    const BoxView box = box_along(program, Axis);
    return box.origin[Axis] + Side * box.lengths[Axis];
}

template <int Axis>
Vector edge(Program& program) {
    Vector unit;
    unit[Axis] = 1.0;
    return box_along(program, Axis).span(unit);
}

template <int Axis, int Component>
Expression edge_part(Program& program) {
    return edge<Axis>(program)[Component];
}

template <int Axis>
Expression edge_length(Program& program) {
    return sqrt(squared_length(edge<Axis>(program)));
}

template <int A, int B>
Expression edge_angle(Program& program) {
    const Vector a = edge<A>(program), b = edge<B>(program);
    return atan2(sqrt(squared_length(cross(a, b))), dot(a, b)) * (180 / std::numbers::pi);
}

Expression volume(Program& program) {
    for (int axis = 0; axis < program.world().domain.dimension; ++axis) {
        box_along(program, axis);
    }
    return program.volume();
}

Expression density(Program& program) {
    const World& world = program.world();
    return world.units.to_density * GroupMotion::of(world, group_all).mass() / volume(program);
}

Expression elapsed(Program& program) {
    return program.step() - program.parameter(static_cast<double>(program.job().runner.window.first_step));
}

constexpr std::string_view steady_keywords[] = {"dt",        "part",      "atoms", "bonds", "angles",
                                                "dihedrals", "impropers", "xlat",  "ylat",  "zlat"};

constexpr TracedName keywords[] = {
    {"step", [](Program& program) { return program.step(); }},
    {"time", [](Program& program) { return program.time(); }},
    {"elapsed", elapsed},
    {"elaplong", [](Program& program) { return program.steps_since_start(); }},
    {"vol", volume},
    {"density", density},
    {"xlo", face<0, 0>},
    {"xhi", face<0, 1>},
    {"ylo", face<1, 0>},
    {"yhi", face<1, 1>},
    {"zlo", face<2, 0>},
    {"zhi", face<2, 1>},
    {"lx", edge_part<0, 0>},
    {"ly", edge_part<1, 1>},
    {"lz", edge_part<2, 2>},
    {"xy", edge_part<1, 0>},
    {"xz", edge_part<2, 0>},
    {"yz", edge_part<2, 1>},
    {"cella", edge_length<0>},
    {"cellb", edge_length<1>},
    {"cellc", edge_length<2>},
    {"cellalpha", edge_angle<1, 2>},
    {"cellbeta", edge_angle<0, 2>},
    {"cellgamma", edge_angle<0, 1>},
};

template <Vector (AtomView::*Read)() const, int Axis>
Expression component(Program& program) {
    return (program.atoms().*Read)()[Axis];
}

constexpr TracedName traced_atom_properties[] = {
    {"id", [](Program& program) { return program.atoms().id(); }},
    {"type", [](Program& program) { return program.atoms().type() + 1.0; }},
    {"mass", [](Program& program) { return program.atoms().mass() * (1 / program.world().units.mass_to_model); }},
    {"q", [](Program& program) { return program.atoms().charge(); }},
    {"x", component<&AtomView::wrapped, 0>},
    {"y", component<&AtomView::wrapped, 1>},
    {"z", component<&AtomView::wrapped, 2>},
    {"xu", component<&AtomView::unwrapped, 0>},
    {"yu", component<&AtomView::unwrapped, 1>},
    {"zu", component<&AtomView::unwrapped, 2>},
    {"vx", component<&AtomView::velocity, 0>},
    {"vy", component<&AtomView::velocity, 1>},
    {"vz", component<&AtomView::velocity, 2>},
    {"fx", component<&AtomView::force, 0>},
    {"fy", component<&AtomView::force, 1>},
    {"fz", component<&AtomView::force, 2>},
};

void trace_from(std::span<const TracedName> table, Quantity& quantity, std::string_view name) {
    if (const auto found = std::ranges::find(table, name, &TracedName::name); found != table.end()) {
        quantity.express = found->express;
    }
}

}  // namespace

void complete_expression(Quantity& quantity, std::string_view text, std::string_view owner) {
    if (quantity.express) {
        return;
    }
    if (quantity.is_steady) {
        quantity.express = [steady = quantity](Program& program) { return handed_over(steady, program); };
        return;
    }
    quantity.express = [text = std::string(text), owner = std::string(owner)](Program&) -> Expression {
        throw Error(fmt::format("{}{}{} is not supported in a formula that acts at every step", text,
                                owner.empty() ? "" : " in ", owner));
    };
}

void trace_keyword(Quantity& quantity, std::string_view name) {
    quantity.is_steady = std::ranges::count(steady_keywords, name) > 0;
    trace_from(keywords, quantity, name);
}

void trace_atom_property(Quantity& quantity, std::string_view name) {
    quantity.is_steady = quantity.needs == need::nothing;
    trace_from(traced_atom_properties, quantity, name);
}

}  // namespace brisk::lammps
