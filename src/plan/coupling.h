#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "physics/coupling/rescaling.h"
#include "plan/step_plan.h"

namespace brisk {

/// What a back end measures where StepPlan says so. It need only fill what the couplings that are due read.
template <class Real>
struct CouplingSums {
    std::vector<Symmetric<Real>> twice_kinetic_by_bath;  ///< Of the velocities in hand; for thermostat and barostat.
    std::vector<Vec3<Real>> momenta;                     ///< Like Rescaling::drifts; the last is not read.
    // For the barostat: as in the step's Totals, without the constant terms.
    Symmetric<Real> twice_kinetic;
    Symmetric<Real> virial;
};

struct DueCouplings {
    bool momentum_removal = false;
    bool thermostat = false;
    bool barostat = false;

    bool any() const { return momentum_removal || thermostat || barostat; }
};

/// What the couplings of a run need to know. Their formulas, for any number type, are in coupling_step.h.
struct CouplingPlan {
    CouplingPlan() = default;
    CouplingPlan(const System& system, const StepPlan& plan);

    // Copies without their lists of atoms.
    Thermostat thermostat;
    Barostat barostat;
    MomentumRemoval momentum_removal;
    std::vector<Vec3d> inverse_group_masses;  ///< Of what can move along each axis; zero where nothing is removed.
    double constant_virial_times_volume = 0;
    double time_step = 0;
    double time_at_step_zero = 0;
    std::uint64_t seed = 0;

    /// All atoms are in one bath if the protocol has none.
    std::size_t bath_count() const { return thermostat.baths.empty() ? 1 : thermostat.baths.size(); }
    double time_of(std::int64_t step) const { return time_at_step_zero + static_cast<double>(step) * time_step; }

    /// Whether each ever acts. Langevin friction is a stage, and so does not count.
    DueCouplings in_use() const;
    DueCouplings due_at(std::int64_t step) const;

    /// BathedAtom::damping.
    double damping(std::size_t bath) const;

    // State::coupling holds the energy that the couplings took; each bath's Nose-Hoover chain, or else its last factor
    // less one; and the variables of a Piston.
    static constexpr std::size_t energy_taken = 0;
    std::size_t bath_start(std::size_t bath) const;
    std::size_t piston_start() const { return bath_start(thermostat.baths.size()); }
    std::size_t variable_count() const;

    /// The state's variables, or fresh ones if it has none. Throws Error if they are those of other couplings.
    std::vector<double> variables_of(const State& state) const;

    /// Totals::coupling_energy. It reads the box and the coupling variables.
    double energy(const State& state) const;

    /// Sums of the right sizes, all zero.
    CouplingSums<double> empty_sums() const;

    /// Runs the couplings that are due, on the host. It leaves the box to the caller.
    Rescaling<double> act(std::int64_t step, const Box& box, const CouplingSums<double>& sums,
                          std::vector<double>& variables) const;
};

inline std::size_t bath_of(const Protocol& protocol, std::size_t atom) {
    return protocol.thermostat.bath_of_atom.empty() ? 0 : protocol.thermostat.bath_of_atom[atom];
}

/// An index into Rescaling::drifts.
inline std::size_t momentum_group_of(const Protocol& protocol, std::size_t atom) {
    return protocol.momentum_removal.group_of_atom.empty() ? 0 : protocol.momentum_removal.group_of_atom[atom];
}

/// One along each axis that the atom can move along, else zero. A virtual site has none.
Vec3d mobility_of(const System& system, const Protocol& protocol, std::size_t atom);

}  // namespace brisk
