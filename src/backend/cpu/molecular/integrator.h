#pragma once

#include <span>
#include <vector>

#include "backend/cpu/kernels.h"
#include "backend/cpu/team.h"
#include "plan/constraint_plan.h"
#include "plan/coupling.h"

namespace brisk::cpu {

/// One pass through stages. Vectors are in the System's order, and have a spare entry at the end.
struct UpdateJob {
    std::span<const Stage> stages;
    std::int64_t step;
    const Box& box;
    const std::vector<Vec3d>& positions;
    const std::vector<Vec3d>& forces;
    std::vector<Vec3d>& new_positions;
    std::vector<Vec3d>& velocities;
    bool wants_virial;
};

/// Takes atoms through the stages of a step, constraints included. Each domain has a fixed share of each kind of unit.
template <class Real>
class Integrator {
public:
    Integrator(const UpdateKernels<Real>& kernels, Team& team, const System& system, const StepPlan& plan,
               const CouplingPlan& couplings);

    UpdateResult run(const UpdateJob& job);

private:
    struct Units {
        std::optional<std::size_t> form;  ///< In ClusterForm.
        std::size_t count = 0, atom_count = 1, parameter_count = 0;
        std::vector<UnitAtoms> atoms;  ///< By batch and place.
        std::vector<Real> parameters;  ///< By batch, column and unit.
    };

    struct Domain {
        UnitBatch batch{};
        std::vector<Units> units;
        ConstraintPlan networks;  ///< It has no clusters.
        Units network_atoms;
        std::vector<Vec3d> unconstrained;
        UpdateResult result;
    };

    /// Stages that atoms take by themselves, and the constraint stage that follows, if any.
    struct Leg {
        UnitMoveJob move;
        const Stage* constraint;
    };

    Units make_units(std::span<const std::int32_t> atoms, std::size_t atom_count,
                     std::span<const double> inverse_masses) const;
    Units make_clusters(const FormInstances& clusters, Span share, std::span<const double> inverse_masses) const;
    void plan_legs(const UpdateJob& job);
    UnitMoveJob move_job(const UpdateJob& job, std::span<const Stage> stages) const;
    void move(Domain& own, const Units& units, std::size_t batch, const UnitMoveJob& job) const;
    void run_clusters(Domain& own, const Units& units, const UpdateJob& job) const;
    void run_networks(Domain& own, const UpdateJob& job) const;
    static void constrain_networks(Domain& own, const Stage& stage, const UpdateJob& job);

    const UpdateKernels<Real>& kernels_;
    Team& team_;
    const System& system_;
    const StepPlan& plan_;
    const CouplingPlan& couplings_;
    std::vector<Domain> domains_;

    std::vector<Leg> legs_;
    std::vector<double> dampings_, thermal_energies_;
    BathNoise noise_{};
};

}  // namespace brisk::cpu
