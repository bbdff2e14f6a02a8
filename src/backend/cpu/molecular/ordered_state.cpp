#include "backend/cpu/molecular/ordered_state.h"

#include <algorithm>
#include <cmath>

#include "plan/backend.h"
#include "plan/site_placement.h"

namespace brisk::cpu {
namespace {

void require_finite_positions(const State& state) {
    for (std::size_t atom = 0; atom < state.positions.size(); ++atom) {
        if (!std::isfinite(squared_length(state.positions[atom]))) {
            throw AtomFault(AtomFault::Kind::non_finite_force, atom, state.step);
        }
    }
}

}  // namespace

State with_sites_placed(const System& system, const State& state) {
    require_finite_positions(state);
    State placed{state.step, state.box, state.positions, state.images, state.velocities};
    if (!system.virtual_sites.empty()) {
        place_sites(system.virtual_sites, placed.box, placed.positions, placed.images);
        require_finite_positions(placed);
    }
    return placed;
}

void add_spare_entries(State& state) {
    state.positions.resize(state.images.size() + 1);
    state.velocities.resize(state.images.size() + 1);
}

double jump_to(State& state, State next) {
    double squared_jump = 0;
    for (std::size_t atom = 0; atom < state.images.size(); ++atom) {
        // An atom that has only been wrapped has not moved.
        Vec3d& position = next.positions[atom];
        position = next.box.unwrapped(position, next.images[atom] - state.images[atom]);
        squared_jump = std::max(squared_jump, squared_length(position - state.positions[atom]));
    }
    next.images = std::move(state.images);
    state = std::move(next);
    add_spare_entries(state);
    return squared_jump;
}

void copy_atoms(Team& team, const State& state, const std::vector<Vec3d>& forces, Fields wanted, Frame& frame) {
    const std::ptrdiff_t count = std::ssize(state.images);
    State& copy = frame.state;
    copy.box = state.box;
    if (wanted.positions) {
        copy.positions.assign(state.positions.begin(), state.positions.begin() + count);
        copy.images = state.images;
        team.for_each_domain([&](int domain) {
            const Span share = team.share(count, domain);
            for (std::size_t atom = share.begin; atom < share.end; ++atom) {
                copy.box.wrap(copy.positions[atom], copy.images[atom]);
            }
        });
    }
    if (wanted.velocities) {
        copy.velocities.assign(state.velocities.begin(), state.velocities.begin() + count);
    }
    if (wanted.forces) {
        frame.forces.assign(forces.begin(), forces.begin() + count);
    }
}

}  // namespace brisk::cpu
