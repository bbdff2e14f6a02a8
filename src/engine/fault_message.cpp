#include "engine/fault_message.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace brisk {
namespace {

/// Steps within which a bad start shows.
constexpr std::int64_t early_steps = 5;

std::string nearest_atom_at_start(std::size_t atom, const System& system, const State& start) {
    const std::optional<Neighbour> nearest = nearest_neighbour(atom, system, start);
    return nearest ? fmt::format("; at step {} its nearest neighbour, atom {}, was {:.3g} away", start.step,
                                 system.ids[nearest->atom], nearest->distance)
                   : "";
}

std::string describe(const AtomFault& fault, const System& system) {
    const auto id = system.ids[fault.atom];
    if (fault.kind == AtomFault::Kind::runaway) {
        return fmt::format("atom {} ran away", id);
    }
    if (fault.kind == AtomFault::Kind::density_past_table) {
        return fmt::format("the electron density at atom {} is past the end of the embedding table", id);
    }
    if (fault.kind == AtomFault::Kind::constraint_failed) {
        return fmt::format("the constraints of atom {} cannot be met, as its bonds turned or stretched too far", id);
    }
    const bool has_table = std::ranges::any_of(system.force_field.pair_layers, [](const PairLayer& layer) {
        return std::holds_alternative<Tabulated>(layer.form);
    });
    return fmt::format("the force on atom {} is not finite{}", id,
                       has_table ? ", or a neighbour is closer than its pair table begins" : "");
}

}  // namespace

std::optional<Neighbour> nearest_neighbour(std::size_t atom, const System& system, const State& state) {
    const double cutoff = system.force_field.cutoff();
    const std::span<const SpecialPartner> partners = system.special_pairs.of(atom);
    std::optional<Neighbour> nearest;
    for (std::size_t other = 0; other < system.atom_count(); ++other) {
        const double distance =
            std::sqrt(squared_length(state.box.nearest_image(state.positions[atom] - state.positions[other])));
        if (other == atom || !(distance < (nearest ? nearest->distance : cutoff))) {
            continue;
        }
        const bool overlaps = distance < 0.01 * cutoff;
        if (overlaps || std::ranges::count(partners, static_cast<std::int32_t>(other), &SpecialPartner::atom) == 0) {
            nearest = {other, distance, overlaps};
        }
    }
    return nearest;
}

std::string fault_message(const AtomFault& fault, const System& system, const State& start) {
    if (fault.kind == AtomFault::Kind::out_of_reach) {
        return fmt::format("step {}: atom {} has drifted too far from the others for a GPU; use the cpu back end",
                           fault.step, system.ids[fault.atom]);
    }
    const std::string what = describe(fault, system);
    const bool early = fault.step - start.step <= early_steps;
    return fmt::format("step {}: {}{}. Look for overlapping atoms, wrong coefficients or too long a time step",
                       fault.step, what, early ? nearest_atom_at_start(fault.atom, system, start) : "");
}

}  // namespace brisk
