#include "plan/step_plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "model/constant_terms.h"
#include "plan/program/program_plan.h"

namespace brisk {
namespace {

constexpr double most_periodic_images = 1e6;

/// A slip in a cut-off or a unit would otherwise keep any back end searching for days.
void check_image_count(const Box& box, double cutoff) {
    double images = 1;
    for (int axis = 0; axis < 3; ++axis) {
        images *= box.periodic[axis] ? 1 + 2 * cutoff / box.heights()[axis] : 1;
    }
    if (images > most_periodic_images) {
        throw Error(
            fmt::format("the cut-off, {:g}, gives an atom {:.2g} of its own images; the limit is {:g} periodic images",
                        cutoff, images, most_periodic_images));
    }
}

void check_couplings(const Protocol& protocol) {
    const Thermostat& thermostat = protocol.thermostat;
    const Barostat& barostat = protocol.barostat;
    if (thermostat.kind != Thermostat::Kind::none && (thermostat.interval < 1 || thermostat.chain_length < 1)) {
        throw Error("a thermostat needs a positive interval and chain length");
    }
    if (barostat.kind != Barostat::Kind::none && (barostat.interval < 1 || !(barostat.time_constant > 0))) {
        throw Error("a barostat needs a positive interval and time constant");
    }
    if (protocol.momentum_removal.group_count > 0 && protocol.momentum_removal.interval < 1) {
        throw Error("the removal of momentum needs a positive interval");
    }
}

/// A scaling stretches the constrained bonds. Undoing that puts a jolt in the virial one step later, and with leapfrog
/// the opposite jolt two steps later. A barostat must see both or neither, or it would be braked or driven.
std::int64_t safe_barostat_interval(const System& system, const Protocol& protocol) {
    const std::int64_t interval = protocol.barostat.interval;
    if (system.constraints.empty() || interval > 2) {
        return interval;
    }
    return protocol.leapfrog ? 1 : 2;
}

/// Writes one half of a step.
class StageWriter {
public:
    StageWriter(const System& system, const Protocol& protocol, std::vector<Stage>& stages)
        : protocol_(protocol),
          is_constrained_(!system.constraints.empty() && protocol.time_step != 0),
          stages_(stages) {}

    template <class... Operations>
    void move(const Operations&... operations) {
        for (const VelocityVerlet& integrator : protocol_.integrators) {
            (stages_.push_back({integrator.atoms, operations}), ...);
        }
        freeze();
    }

    template <class Operation>
    void constrain(const Operation& operation) {
        if (!is_constrained_) {
            return;
        }
        stages_.push_back({all_atoms, operation});
        // Constraints only know of atoms that are frozen along all axes.
        if (protocol_.frozen[0] != protocol_.frozen[1] || protocol_.frozen[0] != protocol_.frozen[2]) {
            freeze();
        }
    }

private:
    void freeze() {
        for (int axis = 0; axis < 3; ++axis) {
            if (protocol_.frozen[axis] != 0) {
                stages_.push_back({protocol_.frozen[axis], Freeze{axis}});
            }
        }
    }

    const Protocol& protocol_;
    bool is_constrained_;
    std::vector<Stage>& stages_;
};

void add_stages(const System& system, const Protocol& protocol, StepPlan& plan) {
    const double step = protocol.time_step;
    const double kick = protocol.leapfrog ? step : step / 2;
    StageWriter before(system, protocol, plan.before_forces);
    before.move(Kick{kick}, Drift{step});
    before.constrain(ConstrainPositions{step, 1 / (kick * step)});
    if (protocol.thermostat.kind == Thermostat::Kind::langevin) {
        before.move(Friction{step / 2});
        before.constrain(ConstrainPositions{step / 2, 0});
    }
    if (!protocol.leapfrog) {
        StageWriter after(system, protocol, plan.after_forces);
        after.move(Kick{kick});
        after.constrain(ConstrainVelocities{step});
    }
}

bool is_molecular(const System& system, const Protocol& protocol) {
    return !system.listed_terms.empty() || !system.meshes.empty() || !system.constraints.empty() ||
           !system.virtual_sites.empty() || system.energy_group_count > 0 || protocol.leapfrog ||
           protocol.frozen != std::array<GroupMask, 3>{} || !protocol.thermostat.baths.empty() ||
           protocol.thermostat.kind != Thermostat::Kind::none || protocol.barostat.kind != Barostat::Kind::none ||
           protocol.momentum_removal.group_count > 0;
}

}  // namespace

StepPlan plan_step(const System& system, const State& state, const Protocol& protocol) {
    const double cutoff = system.force_field.cutoff();
    check_image_count(state.box, cutoff);

    StepPlan plan{.protocol = protocol};
    if (protocol.integrators.empty()) {
        plan.protocol.thermostat.kind = Thermostat::Kind::none;
        plan.protocol.barostat = {};
        plan.protocol.momentum_removal = {};
    } else {
        check_couplings(protocol);
        plan.protocol.barostat.interval = safe_barostat_interval(system, protocol);
        add_stages(system, protocol, plan);
    }
    plan.is_molecular = is_molecular(system, plan.protocol);
    if (protocol.program) {
        plan.program = std::make_shared<const ProgramPlan>(*protocol.program, system, state);
        plan.is_molecular = plan.is_molecular || plan.program->has_holds || protocol.program->body_count > 0;
    }
    if (plan.protocol.barostat.kind != Barostat::Kind::none) {
        plan.constant_virial_times_volume = ConstantTerms(system).virial_times_volume();
    }
    // Past the cut-off an atom could jump through another. With no interactions only image counts set a bound.
    const Vec3d& lengths = state.box.lengths;
    plan.longest_move = cutoff > 0 ? 2 * cutoff : 1e6 * std::max({lengths.x, lengths.y, lengths.z});
    return plan;
}

}  // namespace brisk
