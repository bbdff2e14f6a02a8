#include "backend/gpu/molecular/coupler.h"

#include <fmt/core.h>

#include <algorithm>

#include "plan/coupling_step.h"

namespace brisk::gpu::molecular {
namespace {

constexpr std::size_t atoms_per_measuring_thread = 4;

// Places in the buffer that holds a Rescaling. The drifts follow the factors.
constexpr int velocity_strain_at = 0;
constexpr int position_strain_at = 6;
constexpr int factors_at = 12;

struct TracedNoise {
    static Traced draw(std::string_view function, int index) {
        return Traced::define("double",
                              fmt::format("{}(layout.seed, stream_coupling, control->step, {})", function, index));
    }
    static Traced normal(int index) { return draw("random_normal", index); }
    static Traced uniform(int index) { return draw("random_uniform", index); }
};

int drifts_at(const CouplingPlan& plan) { return factors_at + static_cast<int>(plan.bath_count()); }

void store_rescaling(Trace& trace, const CouplingPlan& plan, const Rescaling<Traced>& rescaling) {
    store(trace, traced_six<Triangular<Traced>>("rescaling", velocity_strain_at), rescaling.velocity_strain);
    store(trace, traced_six<Triangular<Traced>>("rescaling", position_strain_at), rescaling.position_strain);
    for (std::size_t bath = 0; bath < rescaling.factors.size(); ++bath) {
        store(trace, traced_element("rescaling", factors_at + bath), rescaling.factors[bath]);
    }
    for (int group = 0; group < std::ssize(rescaling.drifts); ++group) {
        store(trace, traced_triple("rescaling", drifts_at(plan) + 3 * group), rescaling.drifts[group]);
    }
}

/// The step as the kernel has it in memory. What a coupling may change is copied first.
CouplingStep<Traced> load_step(const CouplingPlan& plan, const Layout& layout, bool leapfrog) {
    const auto total = [](std::size_t index) { return traced_element("closed_sums", index); };
    const auto copy = [](std::string_view array, std::size_t index) {
        return Traced::define("double", traced_element(array, index).text());
    };
    CouplingStep<Traced> step{.time = Traced::input("time"),
                              .edges = traced_six<Triangular<Traced>>("control->cell.edges"),
                              .sums = {.virial = traced_six<Symmetric<Traced>>("closed_sums", sum_virial)}};
    for (std::size_t bath = 0; bath < plan.bath_count(); ++bath) {
        step.sums.twice_kinetic_by_bath.push_back(kinetic_in<Traced>(layout, true, bath, total));
        step.sums.twice_kinetic += kinetic_of_step<Traced>(layout, leapfrog, bath, total);
        step.rescaling.factors.push_back(copy("rescaling", factors_at + bath));
    }
    for (int group = 0; group <= plan.momentum_removal.group_count; ++group) {
        step.sums.momenta.push_back(traced_triple("closed_sums", static_cast<int>(layout.sum_momentum) + 3 * group));
        step.rescaling.drifts.push_back(traced_triple("rescaling", drifts_at(plan) + 3 * group));
    }
    for (std::size_t index = 0; index < plan.variable_count(); ++index) {
        step.variables.push_back(copy("program_values", index));
    }
    return step;
}

void trace_couplings(Trace& trace, const CouplingPlan& plan, const Layout& layout, bool leapfrog) {
    store_rescaling(trace, plan, no_rescaling<Traced>(plan));
    const DueCouplings used = plan.in_use();
    for (const auto& [due, is_used] : {std::pair{due_momentum, used.momentum_removal},
                                       {due_thermostat, used.thermostat},
                                       {due_barostat, used.barostat}}) {
        if (!is_used) {
            continue;
        }
        trace.write(fmt::format("if (argument & {}) {{", static_cast<int>(due)));
        CouplingStep<Traced> step = load_step(plan, layout, leapfrog);
        if (due == due_momentum) {
            remove_momentum(plan, step);
        } else if (due == due_thermostat) {
            apply_thermostat(plan, step, TracedNoise{});
        } else {
            apply_barostat(plan, step, TracedNoise{});
            store(trace, traced_six<Triangular<Traced>>("control->next_cell.edges"),
                  rescaled_edges(step.edges, step.rescaling.position_strain));
        }
        store_rescaling(trace, plan, step.rescaling);
        for (std::size_t index = 0; index < step.variables.size(); ++index) {
            store(trace, traced_element("program_values", index), step.variables[index]);
        }
        trace.write("}");
    }
}

}  // namespace

Coupler::Coupler(Commons& commons, const CouplingPlan& plan, bool leapfrog) : commons_(commons), module_(commons) {
    module_.own("double", "rescaling")
        .reserve(sizeof(double) * (drifts_at(plan) + 3 * (plan.momentum_removal.group_count + 1)));
    module_.include("random/philox.h");
    module_.add_function("run_couplings", "double time", module_.trace_doubles([&](Trace& trace) {
        trace_couplings(trace, plan, commons.layout, leapfrog);
    }));
    module_.add_function(
        "rescale_velocity", "uint bath, uint group, const double* mobility, double* vector",
        module_.trace_doubles([&](Trace& trace) {
            store(trace, traced_triple("vector"),
                  rescaled_velocity(traced_triple("vector"), traced_triple("(rescaling + 3 * group)", drifts_at(plan)),
                                    traced_element("(rescaling + bath)", factors_at),
                                    traced_six<Triangular<Traced>>("rescaling", velocity_strain_at),
                                    traced_triple("mobility")));
        }));
    module_.add_function(
        "rescale_position", "const double* mobility, double* vector", module_.trace_doubles([&](Trace& trace) {
            const Vec3<Traced> position = traced_triple("vector");
            store(trace, position,
                  position + rescaling_shift(position - traced_triple("control->next_cell.origin"),
                                             traced_six<Triangular<Traced>>("rescaling", position_strain_at),
                                             traced_triple("mobility")));
        }));
    module_.include("molecular/closing.cl");
    module_.include("molecular/coupling.cl");
    module_.compile();
}

Launch Coupler::measuring(bool for_couplings) const {
    const std::size_t threads =
        std::min(commons_.layout.moving_count / atoms_per_measuring_thread + 1, commons_.device.resident_threads());
    return module_.launch("measure_motion", threads, brick_group, for_couplings ? 1 : 0);
}

Launch Coupler::coupling(unsigned due) const { return module_.launch("couple", brick_group, brick_group, due); }

Launch Coupler::rescaling(unsigned what) const {
    return module_.launch("rescale", commons_.layout.moving_count, brick_group, what);
}

}  // namespace brisk::gpu::molecular
