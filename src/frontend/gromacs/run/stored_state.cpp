#include "frontend/gromacs/run/stored_state.h"

#include <fmt/core.h>

#include <algorithm>

#include "plan/coupling.h"

namespace brisk::gromacs {
namespace {

/// A stretch of State::coupling that has one meaning.
struct CouplingPart {
    std::string name;
    std::size_t start, count;
    double time_unit = 0;  ///< Of rates, which are stored along with it.
};

std::vector<CouplingPart> coupling_parts(const CouplingPlan& plan, const RunInput& input) {
    if (plan.variable_count() == 0) {
        return {};
    }
    std::vector<CouplingPart> parts{{"energy_taken", CouplingPlan::energy_taken, 1}};
    for (std::size_t bath = 0; plan.in_use().thermostat && bath < plan.thermostat.baths.size(); ++bath) {
        const bool has_chain = plan.thermostat.kind == brisk::Thermostat::Kind::nose_hoover;
        const std::size_t start = plan.bath_start(bath);
        parts.push_back({fmt::format("bath/{}/{}", input.groups.temperature.names[bath],
                                     has_chain ? "frictions" : "factor_less_one"),
                         start, plan.bath_start(bath + 1) - start,
                         has_chain ? plan.thermostat.baths[bath].time_constant : 0});
    }
    if (plan.barostat.kind == brisk::Barostat::Kind::parrinello_rahman) {
        parts.push_back({"piston/strain_rates", plan.piston_start(), 6, plan.barostat.time_constant});
        parts.push_back({"piston/last_forces", plan.piston_start() + 6, 6});
        parts.push_back({"piston/sizes", plan.piston_start() + 12, 3});
    }
    return parts;
}

}  // namespace

void store_state(const State& state, const RunInput& input, const Model& model, Checkpoint& file,
                 const std::string& prefix) {
    const Box& box = state.box;
    file.set_integer(prefix + "step", state.step);
    file.set_real(prefix + "time", time_of(model.protocol, state.step));
    file.set_vectors(prefix + "box", std::array{box.origin, box.lengths, Vec3d{box.xy, box.xz, box.yz}});
    file.set_vectors(prefix + "atoms/positions", state.positions);
    file.set_images(prefix + "atoms/images", state.images);
    file.set_vectors(prefix + "atoms/velocities", state.velocities);

    const CouplingPlan plan(model.system, {.protocol = model.protocol});
    const std::vector<double> variables = plan.variables_of(state);
    for (const CouplingPart& part : coupling_parts(plan, input)) {
        const std::span values = std::span(variables).subspan(part.start, part.count);
        file.set(prefix + part.name, Checkpoint::Reals(values.begin(), values.end()));
        if (part.time_unit > 0) {
            file.set_real(prefix + part.name + "/time_constant", part.time_unit);
        }
    }
}

State stored_atoms(const Checkpoint& file, const std::string& prefix) {
    constexpr std::int64_t latest_step = std::int64_t{1} << 62;
    const std::vector<Vec3d> box = file.vectors(prefix + "box", 3);
    const std::size_t count = file.reals(prefix + "atoms/positions").size() / 3;
    return {.step = file.integer(prefix + "step", 0, latest_step),
            .box = {box[0], box[1], box[2].x, box[2].y, box[2].z},
            .positions = file.vectors(prefix + "atoms/positions", count),
            .images = file.images(prefix + "atoms/images", count),
            .velocities = file.vectors(prefix + "atoms/velocities", count)};
}

bool restore_couplings(State& state, const RunInput& input, const Model& model, const Checkpoint& file,
                       const std::string& prefix) {
    const CouplingPlan plan(model.system, {.protocol = model.protocol});
    state.coupling = plan.variables_of({.box = state.box});
    bool is_complete = true;
    for (const CouplingPart& part : coupling_parts(plan, input)) {
        const std::string name = prefix + part.name;
        if (!file.has(name) || file.reals(name).size() != part.count) {
            is_complete = false;
            continue;
        }
        const std::string unit = name + "/time_constant";
        const double factor = file.has(unit) ? part.time_unit / file.real(unit) : 1;
        std::ranges::transform(file.reals(name), &state.coupling[part.start],
                               [&](double value) { return factor * value; });
    }
    return is_complete;
}

}  // namespace brisk::gromacs
