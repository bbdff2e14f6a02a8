#include "backend/gpu/summation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "backend/gpu/kernel_files.h"
#include "model/step_program.h"
#include "plan/backend.h"

namespace brisk::gpu {
namespace {

/// Of the unit of force. Sums of its multiples are exact up to the force that makes the lightest atom run away, and one
/// unit moves that atom by no more than the rounding of a position does.
int force_exponent(const System& system, const StepPlan& plan) {
    double lightest = std::numeric_limits<double>::max();
    for (const double mass : system.masses) {
        lightest = mass > 0 ? std::min(lightest, mass) : lightest;
    }
    return std::ilogb(lightest * plan.longest_move / square(plan.protocol.time_step)) -
           (std::numeric_limits<double>::digits - 1);
}

}  // namespace

std::string summation_text(const System& system, const StepPlan& plan) {
    int force = 0, energy = 0;
    if (plan.is_reproducible && system.atom_count() > 0) {
        if (plan.protocol.program && plan.protocol.program->body_count > 0) {
            throw BackendLimit("on a GPU, rigid bodies do not give the same bits from run to run");
        }
        if (system.force_field.cutoff() == 0 || plan.protocol.time_step == 0) {
            throw BackendLimit("on a GPU, a run needs a cut-off and a time step to give the same bits each time");
        }
        force = force_exponent(system, plan);
        energy = force + std::ilogb(system.force_field.cutoff());
    }
    return fmt::format("#define REPRODUCIBLE {:d}\n#define FORCE_UNIT 0x1p{}\n#define ENERGY_UNIT 0x1p{}\n{}",
                       plan.is_reproducible, force, energy, kernel_file("summation.cl"));
}

}  // namespace brisk::gpu
