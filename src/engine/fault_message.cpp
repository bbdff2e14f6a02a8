#include "engine/fault_message.h"

#include <fmt/core.h>

#include <cmath>

namespace brisk {
namespace {

/// Steps within which a bad start shows.
constexpr std::int64_t early_steps = 5;

std::string nearest_atom_at_start(std::size_t atom, const System& system, const State& start) {
    std::string text;
    double nearest = square(system.force_field.cutoff());
    for (std::size_t other = 0; other < system.atom_count(); ++other) {
        const double r2 = squared_length(start.box.nearest_image(start.positions[atom] - start.positions[other]));
        if (other != atom && r2 < nearest) {
            nearest = r2;
            text = fmt::format("; at step {} its nearest neighbour, atom {}, was {:.3g} away", start.step,
                               system.ids[other], std::sqrt(r2));
        }
    }
    return text;
}

}  // namespace

std::string fault_message(const AtomFault& fault, const System& system, const State& start) {
    const auto id = system.ids[fault.atom];
    const std::string what = fault.kind == AtomFault::Kind::runaway
                                 ? fmt::format("atom {} ran away", id)
                                 : fmt::format("the force on atom {} is not finite", id);
    const bool early = fault.step - start.step <= early_steps;
    return fmt::format("step {}: {}{}. Look for overlapping atoms, wrong coefficients or too long a time step",
                       fault.step, what, early ? nearest_atom_at_start(fault.atom, system, start) : "");
}

}  // namespace brisk
