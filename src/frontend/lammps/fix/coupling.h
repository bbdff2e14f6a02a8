#pragma once

// What thermostats and barostats share.

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/fix/program.h"
#include "frontend/lammps/state/world.h"
#include "physics/coupling/barostat.h"

namespace brisk::lammps {

/// A fix that defines the computes ID_temp and ID_press, for as long as it lasts.
class Coupling : public Fix {
public:
    using Fix::Fix;

    void remove(Job& job) override;
    bool modify(Job& job, std::string_view keyword, Words& words) override;

protected:
    void define_temperature(Job& job, const Compute& compute);
    void define_temperature(Job& job, Groups of) { define_temperature(job, {"temp", of, temperature_outputs}); }
    /// Also defines the temperature of all atoms.
    void define_pressure(Job& job);

private:
    void define(Job& job, const std::string& compute_id, const Compute& compute);

    std::vector<std::string> defined_;
};

/// Noise depends on the step, so a fix needs another seed whenever a script turns the clock back.
class NoiseSeed {
public:
    NoiseSeed() = default;
    explicit NoiseSeed(Words& words);

    void before_run(const Job& job);
    void use(Program& program) const { program.use_seed(seed_); }

private:
    std::uint64_t seed_ = 0;
    std::int64_t last_step_ = 0;
};

/// One component of the random force that balances a drag, which is a force for each velocity.
Expression langevin_noise(Program& program, const Expression& drag, const Expression& thermal_energy,
                          Pass::Scope scope = Pass::Scope::atoms);

inline Vector either(const Expression& condition, const Vector& if_true, const Vector& if_false) {
    return {select(condition, if_true.x, if_false.x), select(condition, if_true.y, if_false.y),
            select(condition, if_true.z, if_false.z)};
}

/// Sets a global at the start of a run, but not after a pause.
void set_at_start(Program& program, const Global& global, const Expression& value);

/// The pressures that a barostat aims at, in the model's units, and how they are tied.
struct PressureTargets {
    Components<bool> is_set{};
    Components<double> start{}, stop{}, period{};
    std::string_view tied_axes;  ///< As in "xy".
    bool has_shape = false;      ///< Whether a component was given by itself.
    bool has_ramps = true;       ///< Otherwise each keyword takes just one pressure.

    /// Takes the values of iso, aniso, tri, couple or a component. False for any other keyword.
    bool take(std::string_view keyword, Words& words, const World& world);
    /// Refuses what makes no sense for this box.
    void check(const Words& words, const World& world) const;

    bool any() const { return axis_count() > 0 || has_tilts(); }
    bool has_tilts() const { return is_set[3] || is_set[4] || is_set[5]; }
    int axis_count() const { return static_cast<int>(is_set[0]) + is_set[1] + is_set[2]; }
    bool is_isotropic(const World& world) const {
        return !has_tilts() && std::ssize(tied_axes) >= world.domain.dimension;
    }
    double shortest_period() const;

    /// Gives the tied axes their mean.
    template <class Real>
    Components<Real> tied(Components<Real> pressure, int dimension) const {
        const std::string_view letters = tied_axes.substr(0, dimension);
        Real sum = 0.0;
        for (const char letter : letters) {
            sum += pressure[letter - 'x'];
        }
        for (const char letter : letters) {
            pressure[letter - 'x'] = sum / static_cast<double>(letters.size());
        }
        return pressure;
    }

    /// `progress` goes from zero to one along the ramp.
    template <class Real>
    Real at(int component, const Real& progress) const {
        return start[component] + (stop[component] - start[component]) * progress;
    }
    template <class Real>
    Real mean_at(const Real& progress) const {
        return (at(0, progress) + at(1, progress) + at(2, progress)) / std::max(axis_count(), 1);
    }
};

struct PressureReading {
    Components<Expression> twice_kinetic;  ///< Of the fix's temperature.
    Components<Expression> pressure;       ///< Tied axes have their mean.
};

PressureReading read_pressure(Program& program, const Fix& fix, const PressureTargets& targets, const BoxView& box);

/// The box, scaled about a point along each axis. Tilts stay.
BoxView scaled_about(BoxView box, const Vector& point, const Vector& factors);
/// Where a point goes that moves with the box.
Vector carried(const Vector& point, const BoxView& from, const BoxView& to);
/// Gives the program another box. The atoms of `carried_group`, which may be zero, move with it.
void change_box(Program& program, const BoxView& box, Groups carried_group);

/// Throws Error if some part of the box is changed by two fixes.
void require_own_box_parts(const Job& job, const Fix& fix);

}  // namespace brisk::lammps
