#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "frontend/lammps/fix/chain.h"
#include "frontend/lammps/fix/coupling.h"

namespace brisk::lammps {

/// Something of the bodies' translation and of their rotation.
template <class Value>
struct ByMotion {
    Value translation, rotation;
};

/// The thermostat and barostat of rigid/nvt, rigid/npt and rigid/nph, after Kamberaj, Low and Neal (2005). Translation,
/// rotation and the box have a Nose-Hoover chain each.
class BodyCoupling {
public:
    /// Takes the values of a keyword.
    void take(std::string_view keyword, Words& words, const World& world);
    void check(const Words& words, const World& world) const;

    bool has_thermostat() const { return period_ > 0; }
    bool has_barostat() const { return targets_.any(); }
    const PressureTargets& targets() const { return targets_; }

    void keep(KeptState& state) const;
    void set_degrees(const ByMotion<double>& degrees) { degrees_ = degrees; }
    void set_up(Program& program, const Fix& fix, const ByMotion<Expression>& twice_kinetic) const;

    /// What half a step makes of the velocities and of the angular momenta.
    ByMotion<Vector> slowing(Program& program) const;
    /// The factor by which half a step stretches the box.
    Vector growth(Program& program) const;
    /// Half a step of the box and of the atoms that it carries.
    void move_box(Program& program) const;
    /// A whole step of the chains.
    void advance_chains(Program& program, const ByMotion<Expression>& twice_kinetic) const;
    /// Once a step, lets the pressure drive the box.
    void push(Program& program, const Fix& fix, const ByMotion<Expression>& twice_kinetic, bool is_first = false) const;

    double energy(const Snapshot& now) const;

private:
    /// `excess` is the heat beyond its target, over the thermal energy and the first link's mass.
    void advance(Program& program, const Chain& chain, double period, double first_mass,
                 const Expression& excess) const;
    double total_degrees() const { return degrees_.translation + degrees_.rotation; }
    /// Over the thermal energy.
    double piston_mass(int axis, int dimension) const;
    template <class Real, class Read>
    Real piston_heat(int dimension, const Read& read) const;

    static constexpr std::size_t usual_links = 10;

    double start_ = 0, stop_ = 0, period_ = 0;
    ByMotion<Chain> chains_{Chain(usual_links), Chain(usual_links)};
    std::int64_t loops_ = 1, order_ = 3;
    PressureTargets targets_;
    Chain box_chain_{usual_links};
    Groups carried_ = group_all;

    ByMotion<double> degrees_{};
    std::array<Global, 3> rates_;
    Global thermal_energy_, progress_;
};

}  // namespace brisk::lammps
