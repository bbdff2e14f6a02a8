#pragma once

#include <cstddef>
#include <vector>

#include "frontend/lammps/fix/program.h"
#include "frontend/lammps/restart/kept_state.h"

namespace brisk::lammps {

/// The state of a Nose-Hoover chain. Frictions are in units of the inverse damping time.
struct Chain {
    /// Enough for any use, and a bound on the size of a program.
    static constexpr int most_links = 100;

    explicit Chain(std::size_t length = 0) : frictions(length), integrals(length) {}

    /// Calls `advance(frictions, integrals)` on vectors of Expressions, and keeps what it makes of them.
    template <class Advance>
    void change(Program& program, const Advance& advance) const {
        std::vector<Expression> new_frictions, new_integrals;
        for (std::size_t link = 0; link < frictions.size(); ++link) {
            new_frictions.push_back(program[frictions[link]]);
            new_integrals.push_back(program[integrals[link]]);
        }
        advance(new_frictions, new_integrals);
        for (std::size_t link = 0; link < frictions.size(); ++link) {
            program.set(frictions[link], new_frictions[link]);
            program.set(integrals[link], new_integrals[link]);
        }
    }

    void keep(KeptState& state, const std::string& name, double period) const {
        double earlier_period = period;
        state.number(name + "_damping_time", earlier_period);
        state.numbers(name + "_integrals", integrals);
        if (state.numbers(name + "_frictions", frictions)) {
            for (const Global& friction : frictions) {
                friction.value() *= period / earlier_period;
            }
        }
    }

    /// The first link's target and mass are those of the others times these counts.
    struct Scales {
        double thermal_energy, first_target;
        double mass_energy, first_mass;
    };

    /// These append the integrals, then the frictions; and the links' potential, then kinetic energies.
    void list_variables(const Snapshot& now, double period, std::vector<double>& values) const {
        for (const Global& integral : integrals) {
            values.push_back(integral.in(now));
        }
        for (const Global& friction : frictions) {
            values.push_back(friction.in(now) / period);
        }
    }
    void list_energies(const Snapshot& now, const Scales& scales, std::vector<double>& values) const {
        for (std::size_t link = 0; link < integrals.size(); ++link) {
            values.push_back((link == 0 ? scales.first_target : 1) * scales.thermal_energy * integrals[link].in(now));
        }
        for (std::size_t link = 0; link < frictions.size(); ++link) {
            values.push_back((link == 0 ? scales.first_mass : 1) * 0.5 * scales.mass_energy *
                             square(frictions[link].in(now)));
        }
    }

    std::vector<Global> frictions, integrals;
};

}  // namespace brisk::lammps
