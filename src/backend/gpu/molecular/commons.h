#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "backend/gpu/device_buffer.h"
#include "backend/gpu/kernels/molecular/layout.h"
#include "backend/gpu/molecular/brick_grid.h"
#include "backend/gpu/program_cache.h"
#include "base/vec3.h"

namespace brisk::gpu::molecular {

// The buffers that every kernel of a molecular run takes. "By atom" is the device's order.
#define BRISK_COMMON_BUFFERS(BUFFER)                                                                       \
    BUFFER(struct Control, control)                                                                        \
    BUFFER(double, positions)   /* [axis][atom]; never wrapped */                                          \
    BUFFER(double, velocities)  /* [axis][atom] */                                                         \
    BUFFER(const real, charges) /* by atom, times the root of the Coulomb constant */                      \
    BUFFER(const uint, kind_of) /* by atom */                                                              \
    BUFFER(const struct Kind, kinds)                                                                       \
    BUFFER(const uint, system_indices)    /* by atom */                                                    \
    BUFFER(uint, places)                  /* by atom: slot and image */                                    \
    BUFFER(Coordinates, searched_at)      /* by atom, for lists that miss no pair */                       \
    BUFFER(uint, occupants)               /* by slot: the atom */                                          \
    BUFFER(Coordinates, coordinates)      /* by slot */                                                    \
    BUFFER(Coordinates, kept_coordinates) /* by slot, with the state that was last kept */                 \
    BUFFER(double, atom_values)           /* in the System's order: all energies, then all virials */      \
    BUFFER(ForceSum, forces)              /* by slot; zero between steps */                                \
    BUFFER(uint, brick_starts)            /* the first cluster of each, and the number of all */           \
    BUFFER(uint, brick_sizes)             /* in atoms */                                                   \
    BUFFER(double, closed_sums)           /* the last sums, and then the variables that go with a frame */ \
    BUFFER(double, program_values)        /* or the couplings' variables */                                \
    BUFFER(double, program_sums)          /* see ProgramMemory */                                          \
    BUFFER(double, atom_columns)                                                                           \
    BUFFER(double, body_columns)                                                                           \
    BUFFER(double, sums) /* [copy][sum]; zero between steps */

/// What the parts of a molecular run have in common.
struct Commons {
    Commons(Device& its_device, ProgramCache& its_programs, Precision its_precision)
        : device(its_device), programs(its_programs), precision(its_precision) {}

    std::size_t brick_count() const { return std::size_t{layout.bricks[0]} * layout.bricks[1] * layout.bricks[2]; }
    std::size_t slot_count() const { return std::size_t{layout.cluster_room} * cluster_size; }
    std::size_t quad_size() const { return 4 * real_size(precision); }
    std::size_t force_size() const { return is_reproducible ? 4 * sizeof(double) : quad_size(); }

    Device& device;
    ProgramCache& programs;
    Precision precision;
    Layout layout{};
    Vec3i image_bits;
    Folding folding;
    bool is_tilted = false;      ///< Or may come to be.
    unsigned periodic_axes = 0;  ///< A bit for each.
    bool has_exact_lists = false;
    bool is_reproducible = false;
    std::string summation;                    ///< As summation_text gives it.
    std::vector<std::uint32_t> system_index;  ///< For each atom in the device's order.
    std::vector<std::uint32_t> device_index;  ///< The inverse.

#define BRISK_DECLARE_BUFFER(type, name) DeviceBuffer name{device};
    BRISK_COMMON_BUFFERS(BRISK_DECLARE_BUFFER)
#undef BRISK_DECLARE_BUFFER
};

using Launches = std::vector<Launch>;

/// Pairs, meshes and listed terms overlap.
enum Branch { mesh_branch = 1, pair_branch, listed_branch };

}  // namespace brisk::gpu::molecular
