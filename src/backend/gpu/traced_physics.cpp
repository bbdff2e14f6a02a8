#include "backend/gpu/traced_physics.h"

#include <fmt/core.h>

#include <deque>

#include "backend/gpu/kernels/layout.h"
#include "trace/traced.h"

namespace brisk::gpu {
namespace {

/// Gives parameters a place: among the constants if all pairs of types agree, and else in the pair table, whose row
/// the traced function has in `row`.
class ParameterPlaces {
public:
    explicit ParameterPlaces(const std::vector<double>& constants) : constants_(constants) {}

    Traced load(const PairColumn& column) const {
        if (column.is_uniform() && constants_.size() < constant_count) {
            return Traced::uniform(column[0]);
        }
        columns_.push_back(column);
        return Traced::input(fmt::format("ROW_VALUE({})", columns_.size() - 1));
    }

    static Cubic<Traced> piece(const Traced& index) {
        const std::string name = Traced::define("real4", fmt::format("spline_pieces[(int){}]", index.text())).text();
        return {Traced::input(name + ".x"), Traced::input(name + ".y"), Traced::input(name + ".z"),
                Traced::input(name + ".w")};
    }

    /// Rows are padded so that they load as whole vectors.
    std::size_t row_length() const { return columns_.size() <= 2 ? 2 : (columns_.size() + 3) / 4 * 4; }

    std::vector<double> table(std::size_t type_count) const {
        std::vector<double> rows(columns_.empty() ? 0 : type_count * type_count * row_length());
        for (std::size_t pair = 0; pair < rows.size() / row_length(); ++pair) {
            for (std::size_t column = 0; column < columns_.size(); ++column) {
                rows[pair * row_length() + column] = columns_[column][pair];
            }
        }
        return rows;
    }

private:
    const std::vector<double>& constants_;
    mutable std::deque<PairColumn> columns_;
};

Traced special_scale(const PairLayer& layer, const ParameterPlaces& places) {
    Traced scale = 1.0;
    for (int bonds = 1; bonds <= 3; ++bonds) {
        scale =
            select({fmt::format("bonds_apart == {}", bonds)}, places.load({{layer.special_scale[bonds - 1]}}), scale);
    }
    return scale;
}

void trace_layer(Trace& trace, const PairLayer& layer, const Distance<Traced>& r, const ParameterPlaces& places,
                 const System& system, Precision precision) {
    PairColumn bound = layer.cutoff;
    for (double& value : bound.values) {
        value = squared_cutoff(value, precision);
    }
    const Traced::Condition inside{fmt::format("(listed & (r2 < {}))", places.load(bound).text())};
    PairTerm<Traced> term = evaluate_layer(
        layer, r, places, system.special_pairs.empty() ? std::nullopt : std::optional{special_scale(layer, places)});
    if (layer.acts_on_charges()) {
        const Traced charges = Traced::input("charge_product");
        term = {charges * term.energy, charges * term.force_over_r};
    }
    // A branch would seldom be skipped by a whole warp, and would keep several pairs from overlapping.
    const auto add = [&](const char* sum, const Traced& value) {
        trace.write(fmt::format("result.{} += {};", sum, select(inside, value, 0.0).text()));
    };
    add("force_over_r", term.force_over_r);
    add(layer.acts_on_charges() ? "coulomb" : "van_der_waals", term.energy);
}

std::string trace_pairs(const System& system, Precision precision, std::vector<double>& constants,
                        const ParameterPlaces& places) {
    Trace trace(precision == Precision::mixed ? "float" : "double", "constants.at", constants);
    const auto r = Distance<Traced>::from_squared(Traced::input("r2"));
    for (const PairLayer& layer : system.force_field.pair_layers) {
        trace_layer(trace, layer, r, places, system, precision);
    }
    // The sums start from -0, the one value that compilers may drop from a sum.
    return fmt::format(
        "FUNCTION PairResult evaluate_pair(CONTEXT, bool listed, real r2, uint type_pair, real charge_product,\n"
        "                                  uint bonds_apart) {{\n"
        "    PairResult result = {{-0.0f, -0.0f, -0.0f}};\n{}    return result;\n}}\n",
        trace.statements());
}

std::string trace_stages(const char* name, std::span<const AtomStage> stages, std::vector<double>& numbers) {
    Trace trace("double", "stage_numbers", numbers);
    const auto vector = [](std::string_view member) {
        const auto component = [&](int axis) { return Traced::input(fmt::format("atom->{}[{}]", member, axis)); };
        return Vec3<Traced>{component(0), component(1), component(2)};
    };
    const MovingAtom<Traced> before{vector("position"), vector("velocity"), vector("force"),
                                    Traced::input("atom->inverse_mass")};
    for (const AtomStage& stage : stages) {
        trace.write(fmt::format("if (atom->groups & {}u) {{", stage.atoms));
        MovingAtom<Traced> after = before;
        std::visit([&](const auto& operation) { operation.apply(after); }, stage.operation);
        for (const auto member :
             {&MovingAtom<Traced>::position, &MovingAtom<Traced>::velocity, &MovingAtom<Traced>::force}) {
            for (int axis = 0; axis < 3; ++axis) {
                trace.write(fmt::format("{} = {};", (before.*member)[axis].text(), (after.*member)[axis].text()));
            }
        }
        trace.write("}");
    }
    return fmt::format("FUNCTION void {}(CONTEXT, MovingAtom* atom) {{\n{}}}\n", name, trace.statements());
}

}  // namespace

TracedPhysics trace_physics(const System& system, const StepPlan& plan, Precision precision,
                            std::vector<double> first_constants) {
    TracedPhysics physics{.constants = std::move(first_constants)};
    const ParameterPlaces places(physics.constants);
    const std::string pairs = trace_pairs(system, precision, physics.constants, places);
    physics.text = fmt::format("#define ROW_LENGTH {}\n", places.row_length()) + pairs;
    physics.text += trace_stages("before_forces", plan.before_forces, physics.stage_numbers);
    physics.text += trace_stages("after_forces", plan.after_forces, physics.stage_numbers);
    physics.pair_table = places.table(system.force_field.type_count);
    physics.constants.resize(constant_count);
    return physics;
}

}  // namespace brisk::gpu
