#include <fmt/core.h>

#include "backend/gpu/traced/functions.h"

namespace brisk::gpu {
namespace {

Distance<Traced> distance() { return Distance<Traced>::from_squared(Traced::input("r2")); }

/// A branch would seldom be skipped by a whole warp, and would keep several pairs from overlapping.
void add_if(Trace& trace, const Traced::Condition& inside, std::string_view sum, const Traced& value) {
    trace.write(fmt::format("{} += {};", sum, select(inside, value, 0.0).text()));
}

void add_term(Trace& trace, const Traced::Condition& inside, const PairTerm<Traced>& term, bool is_coulomb) {
    add_if(trace, inside, "result->force_over_r", term.force_over_r);
    add_if(trace, inside, is_coulomb ? "result->coulomb" : "result->van_der_waals", term.energy);
}

}  // namespace

Traced special_scale(const PairLayer& layer) {
    Traced scale = 1.0;
    for (int bonds = 1; bonds <= 3; ++bonds) {
        scale =
            select({fmt::format("bonds_apart == {}", bonds)}, Traced::uniform(layer.special_scale[bonds - 1]), scale);
    }
    return scale;
}

void trace_pairs(const System& system, ForceFunctions& functions) {
    const ParameterTable& table = functions.pairs;
    const auto body = [&](Trace& trace) {
        const Distance<Traced> r = distance();
        for (const PairLayer& layer : system.force_field.pair_layers) {
            PairTerm<Traced> term = evaluate_layer(
                layer, r, table, system.special_pairs.empty() ? std::nullopt : std::optional{special_scale(layer)});
            if (layer.acts_on_charges()) {
                const Traced charges = Traced::input("own.charge") * Traced::input("other.charge");
                term = {charges * term.energy, charges * term.force_over_r};
            }
            add_term(trace, table.reaches(layer.cutoff), term, layer.acts_on_charges());
        }
        int index = 0;
        for (const EmbeddingLayer& layer : system.force_field.embedding_layers) {
            const Traced own = Traced::input(fmt::format("own.slope[{}]", index));
            const Traced other = Traced::input(fmt::format("other.slope[{}]", index++));
            add_term(trace, table.reaches(layer.cutoff), evaluate_embedded_pair(layer, r, own, other, table), false);
        }
    };
    functions.add("evaluate_pair",
                  "bool listed, real r2, uint row, uint bonds_apart, PairAtom own, PairAtom other, PairResult* result",
                  body);
}

void trace_embedding(const ForceField& force_field, ForceFunctions& functions) {
    const std::vector<EmbeddingLayer>& layers = force_field.embedding_layers;
    const ParameterTable& table = functions.pairs;
    functions.add("lend_density", "bool listed, real r2, uint row, real* density", [&](Trace& trace) {
        for (std::size_t index = 0; index < layers.size(); ++index) {
            add_if(trace, table.reaches(layers[index].cutoff), fmt::format("density[{}]", index),
                   density_at_i(layers[index], distance(), table));
        }
    });
    functions.add("embed", "uint row, const real* density, Embedding* result", [&](Trace& trace) {
        for (std::size_t index = 0; index < layers.size(); ++index) {
            const Traced density = Traced::input(fmt::format("density[{}]", index));
            const ValueAndSlope<Traced> embedding = embed(layers[index], density, table);
            trace.write(fmt::format("result->energy += {};", embedding.value.text()));
            trace.write(fmt::format("result->slope[{}] = {};", index, embedding.slope.text()));
            trace.write(fmt::format("result->is_past_table |= {};",
                                    (density > Traced::uniform(layers[index].density_grid.end)).expression));
        }
    });
}

}  // namespace brisk::gpu
