#pragma once

#include "backend/cpu/cluster.h"
#include "base/box.h"
#include "base/tensor.h"

// A unit is a cluster of constrained atoms, or one atom that is in none. A batch of like units goes through all stages
// of a step while it is in the cache.

namespace brisk {
struct Stage;
}

namespace brisk::cpu {

constexpr std::size_t units_per_batch = 64;
constexpr int most_unit_atoms = 5;

/// One place in each unit of a batch. Past the last unit, the last is repeated.
struct alignas(cache_line) UnitAtoms {
    std::int32_t atoms[units_per_batch];
    std::uint32_t groups[units_per_batch];
    double inverse_masses[units_per_batch];
    std::uint8_t baths[units_per_batch];
};

using UnitVectors = double[3][units_per_batch];

struct alignas(cache_line) UnitBatch {
    struct Place {
        UnitVectors start, position, velocity, force;
    };

    Place places[most_unit_atoms];
};

struct BathNoise {
    std::uint64_t seed;
    std::int64_t step;
    const double *dampings, *thermal_energies;  ///< By bath.
    const std::int32_t* numbers;                ///< By atom: its index in the whole system. None if this is the whole.
};

/// Stages that each atom can take by itself. Vectors are in the System's order.
struct UnitMoveJob {
    const Stage* stages;
    std::size_t stage_count;
    bool reads_batch, writes_batch;  ///< Instead of the vectors.
    const Vec3d* starts;
    const Vec3d* positions;
    const Vec3d* forces;     ///< Null if no stage needs them.
    const BathNoise* noise;  ///< Likewise.
    Vec3d* new_positions;
    Vec3d* velocities;
    double longest_move;
};

struct UpdateResult {
    Tensor virial;
    double squared_step = 0;  ///< The longest move.
    /// The first atom, in the System's order, that has each fault.
    std::int32_t runaway = no_atom, constraint_failed = no_atom;
};

template <class Real>
struct ClusterJob {
    std::size_t count;
    const std::int32_t* first_atoms;
    const Real* parameters;  ///< Columns of `units_per_batch`.
    const Box* box;
    double inverse_time;        ///< Turns a shift of position into one of velocity.
    double virial_per_impulse;  ///< Zero if no virial is wanted.
};

template <class Real>
struct UpdateKernels {
    using Constrain = void (*)(const ClusterJob<Real>& job, UnitBatch& batch, UpdateResult& result);

    void (*move)(const UnitMoveJob& job, const UnitAtoms& atoms, std::size_t count, UnitBatch::Place& place,
                 UpdateResult& result);
    const Constrain *constrain_positions, *constrain_velocities;  ///< As in ClusterForm.
};

}  // namespace brisk::cpu
