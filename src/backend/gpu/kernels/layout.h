// What host and kernels share. This text is compiled as C++, CUDA and OpenCL C, so it is plain C.
#ifndef BRISK_KERNEL_LAYOUT_H
#define BRISK_KERNEL_LAYOUT_H

#ifndef BRISK_KERNEL
namespace brisk::gpu {
#endif

enum {
    /// Threads that search together. The list holds their atoms' entries interleaved.
    search_group = 32,
    step_group = 128,
    sort_group = 256,
    cells_per_scan_thread = 4,
    /// Room for the force kernel's numbers among its arguments, where they cost no load.
    constant_count = 48,
    /// Force, energy and virial that many-body kernels leave for the step kernel.
    deposit_count = 10,
    /// The top two bits of a special partner say how many bonds apart a special pair is.
    special_shift = 30,
};

/// Places among the totals. The tensors take six each.
enum Total { total_van_der_waals, total_coulomb, total_virial, total_kinetic = 8, total_count = 14 };
enum TimedStage { stage_idle, stage_sort, stage_search, stage_many_body, stage_step, stage_count };
enum Fault { fault_density, fault_force, fault_runaway, fault_escape, fault_count };

/// The periodic cell that coordinates are fractions of. Matrices are upper triangles: xx, yy, zz, xy, xz, yz.
struct Geometry {
    double origin[3];
    double edges[6];
    double inverse_edges[6];
    double periods_per_edge[3];   ///< A power of two.
    double farthest_fraction[3];  ///< Where an unbounded axis ends; infinite along periodic edges.
    float anchor_edges[6];        ///< For one unit of an anchor.
    unsigned wraps[3];
};

/// Progress through one batch of steps, kept on the device so that the host can queue work without waiting. A tick
/// is a force computation, counted from 0 in each batch. A kernel that is not due returns at once. Marks hold a tick,
/// and kernels only ever mark the next one, so all threads of a launch agree on whether it is due.
struct Control {
    unsigned tick;
    unsigned clock[2];    ///< The tick, for launches in even and odd slots; each writes the other's.
    unsigned last_tick;   ///< Stores forces instead of starting another step.
    unsigned quiet_end;   ///< The first tick that the kernel without energies leaves alone.
    unsigned stale_tick;  ///< Needs a new list.
    unsigned halt_tick;   ///< Needs the host: something overflowed, or there is a fault.
    unsigned is_step;     ///< Zero if forces are computed without moving.

    unsigned rebuilding;
    unsigned builds;
    unsigned half_in_use;        ///< Sorting copies the atoms from one half of their buffers to the other.
    unsigned longest_list;       ///< In bundles.
    unsigned legs_needed;        ///< Set if an atom has more three-body neighbours than the kernel has room for.
    float allowed_move_squared;  ///< For the list in use.
    unsigned faulty_atom[fault_count];

    unsigned stage;
    unsigned long stage_start;
    unsigned long stage_nanoseconds[stage_count];

    double totals[total_count];
    long first_step;  ///< That of tick 0.
    // The rest is for programs that change the box.
    struct Geometry geometry;
    double coordinate_edges[6];
    double listed_inverse[6];   ///< Of the edges that the list was built for.
    double planned_inverse[6];  ///< And of those that the grid was made for.
    double skin;
    double strain;  ///< From the planned edges.
};

/// Cells for the search. Each edge has `cells` of them, folded onto `stored` so that vacuum costs no memory.
struct Grid {
    unsigned cells[3];
    unsigned stored[3];
    int reach[3];
    unsigned stored_count;
    unsigned cells_per_chunk;  ///< For the prefix sum.
    unsigned longest_run;      ///< The most cells along x that atoms which search together may span.
    float radius_squared;
    float allowed_move_squared;
};

struct Settings {
    struct Geometry geometry;
    struct Grid grid;
    unsigned atom_count;
    unsigned stride;         ///< The atom count, rounded up to whole search groups.
    unsigned list_capacity;  ///< In bundles.
    unsigned type_count;
    unsigned listed_specials;  ///< Bit n is set if pairs n bonds apart interact at all.
    unsigned partial_count;
    double longest_move_squared;
    double cutoff;
    double most_strain;  ///< Past this the host must make a new grid.
    unsigned long seed;
};

/// What many atoms have in common.
struct Kind {
    double mass, inverse_mass;
    unsigned groups, type;
};

struct ExportedPair {
    int i, j;  ///< Negative in an unused place.
    double separation[3];
};

// Every kernel takes all buffers, in this order. "By atom" is the System's order; the others are sorted by cell.
#define BRISK_BUFFERS(BUFFER)                                                                     \
    BUFFER(struct Control, control)                                                               \
    BUFFER(double, positions)  /* [half][axis][atom] */                                           \
    BUFFER(double, velocities) /* [half][axis][atom] */                                           \
    BUFFER(uint2, identities)  /* [half][atom]: index in the System, kind */                      \
    BUFFER(int, images)        /* by atom */                                                      \
    BUFFER(double, forces)     /* by atom, from the last tick */                                  \
    BUFFER(const struct Kind, kinds)                                                              \
    BUFFER(const real, atom_charges)     /* by atom, times the root of the Coulomb constant */    \
    BUFFER(real, charges)                /* the same, sorted */                                   \
    BUFFER(const uint, special_starts)   /* by atom */                                            \
    BUFFER(const uint, special_partners) /* index in the System, and bonds apart */               \
    BUFFER(Coordinates, coordinates)     /* [parity of tick][atom] */                             \
    BUFFER(Coordinates, built_at)        /* coordinates when the list was built */                \
    BUFFER(uint4, binned)                /* anchor and place in its cell, before sorting */       \
    BUFFER(uint4, anchors)               /* anchor and index in the System */                     \
    BUFFER(uint, order)                  /* old indices, cell by cell */                          \
    BUFFER(uint, cell_counts)            /* zero between builds */                                \
    BUFFER(uint, cell_starts)                                                                     \
    BUFFER(uint, chunk_totals)                                                                    \
    BUFFER(uint4, neighbours)         /* [search group][bundle][atom in group] */                 \
    BUFFER(uint, neighbour_counts)    /* [atom][part], in bundles */                              \
    BUFFER(const real, pair_table)    /* a row for each pair of types */                          \
    BUFFER(const real, triplet_table) /* a row for each three elements */                         \
    BUFFER(const real, all_constants) /* for those that do not fit among the arguments */         \
    BUFFER(real, slopes)              /* [embedding layer][atom]: of the energy by the density */ \
    BUFFER(double, deposits)          /* [deposit][atom]; zero between ticks */                   \
    BUFFER(const real4, spline_pieces)                                                            \
    BUFFER(const double, stage_numbers)                                                           \
    BUFFER(double, partial_totals) /* [total][search group of threads] */                         \
    BUFFER(double, atom_values)    /* by atom: all energies, then six virial components each */   \
    BUFFER(double, sorted_forces)  /* [axis][atom], between the kernels of a program */           \
    BUFFER(double, program_values) /* this and the next three: see ProgramMemory */               \
    BUFFER(double, program_sums)                                                                  \
    BUFFER(double, atom_columns)                                                                  \
    BUFFER(double, body_columns)                                                                  \
    BUFFER(struct ExportedPair, exported_pairs)

#ifndef BRISK_KERNEL
}  // namespace brisk::gpu
#endif

#endif
