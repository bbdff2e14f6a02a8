#include <fmt/core.h>

#include "backend/gpu/traced/functions.h"

namespace brisk::gpu {
namespace {

Vec3<Traced> vector_named(const std::string& name) {
    return {Traced::input(name + ".x"), Traced::input(name + ".y"), Traced::input(name + ".z")};
}

Leg<Traced> leg_named(const std::string& name) {
    return {vector_named(name + ".direction"),
            Traced::input(name + ".length"),
            Traced::input(name + ".inverse"),
            {Traced::input(name + ".fade"), Traced::input(name + ".fade_slope")}};
}

void assign(Trace& trace, std::string_view name, const Traced& value) {
    trace.write(fmt::format("{} = {};", name, value.text()));
}

void assign(Trace& trace, const std::string& name, const Vec3<Traced>& value) {
    for (int axis = 0; axis < 3; ++axis) {
        assign(trace, vector_named(name)[axis].text(), value[axis]);
    }
}

/// The element of atom j, as a parameter of the pair (i, j).
PairColumn element_column(const ThreeBodyLayer& layer) {
    PairColumn column{{0}};
    if (layer.element_count > 1) {
        column.values.clear();
        for (std::size_t type = 0; type < layer.elements.size(); ++type) {
            column.values.insert(column.values.end(), layer.elements.begin(), layer.elements.end());
        }
    }
    return column;
}

/// The bodies of the kernel functions, for one layer.
template <class Form>
struct LayerTracer {
    const ThreeBodyLayer& layer;
    const ForceFunctions& functions;
    Trace& trace;

    auto pair_parameters() const {
        return load_columns<typename Form::Pair, Traced>(layer.pair_parameters, functions.pairs);
    }

    auto triplet_parameters() const {
        trace.write(
            fmt::format("const uint row = (element * {0} + j.element) * {0} + k.element;", layer.element_count));
        return load_columns<typename Form::Triplet, Traced>(layer.triplet_parameters, functions.triplets);
    }

    void reach() const { trace.write(fmt::format("*inside = {};", functions.pairs.reaches(layer.cutoff).expression)); }

    void element() const { assign(trace, "*element", functions.pairs.load(element_column(layer))); }

    void leg() const {
        const Leg<Traced> made = make_leg<Form>(vector_named("offset"), pair_parameters());
        assign(trace, "leg->direction", made.direction);
        assign(trace, "leg->length", made.length);
        assign(trace, "leg->inverse", made.inverse);
        assign(trace, "leg->fade", made.fade.value);
        assign(trace, "leg->fade_slope", made.fade.slope);
    }

    void zeta() const {
        const Traced term = zeta_term<Form>(leg_named("j"), leg_named("k"), triplet_parameters());
        trace.write(fmt::format("*zeta += {};", term.text()));
    }

    void bond() const {
        const BondTerm<Traced> term = Form::bond(leg_named("j"), Traced::input("zeta"), pair_parameters());
        assign(trace, "bond->energy", term.energy);
        assign(trace, "bond->neighbour_energy", term.neighbour_energy);
        assign(trace, "bond->by_zeta", term.by_zeta);
        assign(trace, "bond->force", bond_force(leg_named("j"), term));
    }

    void triplet() const {
        const TripletForces<Traced> forces =
            triplet_forces<Form>(leg_named("j"), leg_named("k"), Traced::input("by_zeta"), triplet_parameters());
        assign(trace, "(*on_j)", forces.on_j);
        assign(trace, "(*on_k)", forces.on_k);
    }
};

}  // namespace

void trace_three_body(const ForceField& force_field, ForceFunctions& functions) {
    // Each function takes the layer's number, which is a constant once the kernel's loop over layers is unrolled.
    const auto add = [&](std::string_view name, const std::string& parameters, const auto& part) {
        functions.add(name, "int layer, " + parameters, [&](Trace& trace) {
            int index = 0;
            for (const ThreeBodyLayer& layer : force_field.three_body_layers) {
                trace.write(fmt::format("if (layer == {}) {{", index++));
                std::visit([&]<class Form>(Form) { part(LayerTracer<Form>{layer, functions, trace}); }, layer.form);
                trace.write("}");
            }
        });
    };
    add("test_leg", "bool listed, real r2, uint row, bool* inside", [](const auto& layer) { layer.reach(); });
    add("find_element", "uint row, uint* element", [](const auto& layer) { layer.element(); });
    add("make_leg", "uint row, Real3 offset, Leg* leg", [](const auto& layer) { layer.leg(); });
    add("add_to_zeta", "uint element, Leg j, Leg k, real* zeta", [](const auto& layer) { layer.zeta(); });
    add("evaluate_bond", "uint row, Leg j, real zeta, Bond* bond", [](const auto& layer) { layer.bond(); });
    add("evaluate_triplet", "uint element, Leg j, Leg k, real by_zeta, Real3* on_j, Real3* on_k",
        [](const auto& layer) { layer.triplet(); });
}

}  // namespace brisk::gpu
