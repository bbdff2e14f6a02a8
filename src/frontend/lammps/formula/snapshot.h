#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <span>

#include "base/stopwatch.h"
#include "frontend/lammps/formula/quantity.h"
#include "frontend/lammps/job.h"
#include "frontend/lammps/state/group_motion.h"
#include "frontend/lammps/state/world.h"
#include "model/frame.h"

namespace brisk::lammps {

/// The present run, or between runs the last one.
struct RunWindow {
    std::int64_t first_step = 0, last_step = 0;
    std::int64_t start_step = 0, stop_step = 0;  ///< The span that ramps cover, which may take several runs.
    bool is_running = false;
    bool is_resumed = false;  ///< Whether it has paused for work on the host.
    bool is_minimisation = false;
    Stopwatch clock;
    double final_seconds = 0;

    double seconds() const { return is_running ? clock.seconds() : final_seconds; }
};

/// The potential energy as thermo books it. With the van der Waals and external energies, these make up the whole.
struct EnergyParts {
    std::array<double, 4> bonded{};  ///< Of bonds, angles, dihedrals and impropers.
    double torsion_maps = 0;
    double coulomb = 0, long_range = 0;
};

/// Results that are costly to get, each under the address of what makes it.
using Memo = std::map<const void*, std::shared_ptr<const void>>;

/// The system at one step, during a run or between two. Only what was needed is there. What changes in a run must be
/// read from here and not from `world`.
struct Snapshot {
    const World& world;
    const RunWindow& run;
    const Frame& results;
    std::int64_t step;
    Domain domain;
    std::span<const Vec3d> positions;
    std::span<const Vec3i> images;
    std::span<const Vec3d> velocities;
    EnergyParts energies{};

    std::shared_ptr<Memo> memo = std::make_shared<Memo>();  ///< The outputs of one step share it.

    /// What `make()` gives, which is called only if nothing is known under this key.
    template <class Make>
    const auto& once(const void* key, const Make& make) const {
        using Result = decltype(make());
        std::shared_ptr<const void>& known = (*memo)[key];
        if (!known) {
            known = std::make_shared<const Result>(make());
        }
        return *static_cast<const Result*>(known.get());
    }

    std::size_t atom_count() const { return world.atoms.size(); }
    double time() const { return world.clock.time_at(step); }

    GroupMotion motion(Groups group, std::optional<Region> region = std::nullopt) const {
        return {world, domain.box(), positions, images, velocities, group, std::move(region)};
    }
};

/// The system between runs. Energies and forces are those at the end of the last run; any that it did not leave are
/// computed now.
Snapshot snapshot_now(Job& job, Needs needs);

}  // namespace brisk::lammps
