#pragma once

#include <cstddef>
#include <numbers>
#include <span>

#include "physics/coupling/barostat.h"

namespace brisk {

/// The moving box of Parrinello and Rahman (1981). Its unit of time is the time constant, which is also its period.
template <class Real>
class Piston {
public:
    /// Six strain rates, the six last forces, and the three sizes that set the masses.
    static constexpr std::size_t variable_count = 15;

    /// Components of zero compliance do not move.
    Piston(std::span<Real> variables, const Components<double>& compliances)
        : rates_(variables.first(6)),
          last_forces_(variables.subspan(6, 6)),
          sizes_(variables.subspan(12, 3)),
          compliances_(compliances) {}

    /// The masses then stay as they are, whatever becomes of the box.
    void set_masses(const Vec3d& lengths, int tied) {
        const double longest = max(lengths.x, max(lengths.y, lengths.z));
        const auto lightness = tie<double>({1 / square(lengths.x), 1 / square(lengths.y), 1 / square(lengths.z)}, tied);
        for (int edge = 0; edge < 3; ++edge) {
            sizes_[edge] = longest / lightness[edge];
        }
    }

    Real kinetic_energy() const {
        Real sum(0.0);
        for_each_moving([&](int k) { sum += 0.5 * square(rates_[k]) / inverse_mass(k); });
        return sum;
    }

    /// The atoms resist a stride of the box at once, but have partly given way by the next coupling. A piston that felt
    /// all of their noise and not that resistance would run hot. This supplies the friction that matches the noise.
    void brake(const Components<Real>& forces, const Real& thermal_energy, double elapsed) {
        Real power(0.0);
        Real inertia = uniform<Real>(4 / square(elapsed)) * thermal_energy;
        for_each_moving([&](int k) {
            power += (forces[k] - last_forces_[k]) * rates_[k];
            inertia += square(forces[k] - last_forces_[k]) * inverse_mass(k);
        });
        const Real recoil = select(thermal_energy > 0.0, power / inertia, Real(0.0));
        for_each_moving([&](int k) {
            rates_[k] -= recoil * (forces[k] - last_forces_[k]) * inverse_mass(k);
            last_forces_[k] = forces[k];
        });
    }

    /// Gives the strain of the motion until the next coupling.
    Components<Real> push(const Components<Real>& forces, double elapsed) {
        Components<Real> strain{};
        for_each_moving([&](int k) {
            rates_[k] += uniform<Real>(elapsed) * forces[k] * inverse_mass(k);
            strain[k] = limited_strain(uniform<Real>(elapsed) * rates_[k]);
        });
        return strain;
    }

private:
    template <class Visit>
    void for_each_moving(const Visit& visit) const {
        for (int k = 0; k < 6; ++k) {
            if (compliances_[k] > 0) {
                visit(k);
            }
        }
    }

    Real inverse_mass(int component) const {
        constexpr std::array<int, 6> moved_edge{0, 1, 2, 1, 2, 2};
        return uniform<Real>(4 * square(std::numbers::pi) * compliances_[component]) / sizes_[moved_edge[component]];
    }

    std::span<Real> rates_, last_forces_, sizes_;
    Components<double> compliances_;
};

}  // namespace brisk
