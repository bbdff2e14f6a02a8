#pragma once

#include <vector>

#include "backend/cpu/team.h"
#include "plan/coupling.h"

namespace brisk::cpu {

/// The loops over atoms that thermostats, barostats and the removal of momentum need.
class CoupledAtoms {
public:
    CoupledAtoms(Team& team, const System& system, const Protocol& protocol, const CouplingPlan& couplings);

    /// Kinetic energies and momenta.
    CouplingSums<double> measure(const std::vector<Vec3d>& velocities);

    void rescale_velocities(const Rescaling<double>& rescaling, std::vector<Vec3d>& velocities);
    void rescale_positions(const Rescaling<double>& rescaling, const Box& box, std::vector<Vec3d>& positions);

private:
    /// Successive atoms that the couplings treat alike.
    struct Run {
        Span atoms;
        std::size_t bath, momentum_group;
        Vec3d mobility;
    };

    template <class Visit>
    void for_each_run(const Visit& visit);

    Team& team_;
    const System& system_;
    const CouplingPlan& couplings_;
    std::vector<std::vector<Run>> runs_;  ///< By domain.
};

}  // namespace brisk::cpu
