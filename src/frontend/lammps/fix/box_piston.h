#pragma once

#include <vector>

#include "frontend/lammps/fix/chain.h"
#include "frontend/lammps/fix/coupling.h"
#include "frontend/lammps/fix/late_box.h"

namespace brisk::lammps {

class Thermometer;

/// The barostat of npt and nph: the equations of Shinoda, Shiga and Mikami (2004), in the time-reversible splitting of
/// Tuckerman and others (2006). Each of its moves lasts half a step.
class BoxPiston {
public:
    explicit BoxPiston(const Domain& domain);

    /// Takes the values of a keyword. False if it is not one of the barostat's.
    bool take(std::string_view keyword, Words& words, const World& world);
    void check(const Words& words, const World& world) const;
    const PressureTargets& targets() const { return targets_; }
    bool flips() const { return flips_; }

    void prepare(const World& world);
    void keep(KeptState& state);
    void set_up(Program& program, const Expression& thermal_energy) const;
    /// Brings the targets up to this step.
    void aim(Program& program) const;
    void cool(Program& program, const Expression& thermal_energy, double drag) const;
    void push(Program& program, const PressureReading& reading, double drag) const;
    void strain_velocities(Program& program, const Thermometer& thermometer, const AtomView& atoms) const;
    void move(Program& program) const;

    std::size_t output_count(const World& world) const;
    /// These append its parts of f_ID[i].
    void list_variables(const Snapshot& now, std::vector<double>& values) const;
    void list_energies(const Snapshot& now, std::vector<double>& values) const;
    /// LAMMPS lists the chain's work on one component only, and counts that on all in f_ID.
    double unlisted_energy(const Snapshot& now) const;

private:
    /// The components in the order of outputs.
    std::vector<int> listed_components(const World& world) const;
    double moving_count() const;
    /// Over the thermal energy at the start of the run.
    double mass(const World& world, int component) const;
    Expression mean_swelling(Program& program) const;
    void shear(Program& program, BoxView& box, const Vector& lengths) const;
    template <class Real>
    Symmetric<Real> reference_stress(const Cell<Real>& reference, const Real& progress, int dimension) const;

    PressureTargets targets_;
    Chain chain_{3};
    std::int64_t chain_loops_ = 1, reset_interval_ = 0;
    bool has_mtk_terms_ = true, flips_ = true, has_reference_ = false;
    std::array<bool, 3> scales_tilt_;  ///< xy, xz and yz.
    Groups carried_ = group_all;
    Vec3d fixed_point_;

    Components<Global> rates_, strains_;
    KeptCell reference_;
    Global progress_, first_thermal_energy_, thermal_energy_;
};

}  // namespace brisk::lammps
