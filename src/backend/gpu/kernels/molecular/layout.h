// What host and kernels of a molecular run share. This text is compiled as C++, CUDA and OpenCL C, so it is plain C.
//
// Atoms have two numberings. The state is in device order, which is fixed and keeps constrained atoms in step across a
// warp. Coordinates and forces are in slots, which each search deals out afresh: eight near atoms make a cluster.

#ifndef BRISK_MOLECULAR_LAYOUT_H
#define BRISK_MOLECULAR_LAYOUT_H

#ifndef BRISK_KERNEL
namespace brisk::gpu::molecular {
#endif

enum {
    cluster_size = 8,
    /// The cell and supercluster schemes gather 2 x 2 x 2 clusters.
    clusters_per_super = 8,
    supercluster_size = clusters_per_super * cluster_size,
    /// A supercluster lists atoms in fours. The lowest bit of the slot says that none has van der Waals terms.
    quad_size = 4,
    quad_is_inert = 1,
    /// Threads that share a cluster's list, or a tile of terms.
    team_size = 32,
    term_group = 128,
    brick_group = 256,
    /// A list entry holds, from the top: a bit for each atom of the cluster, an image, a slot.
    mask_shift = 24,
    /// Of how many bonds apart a special pair is.
    bonds_shift = 30,
    /// Sums are spread over copies, so that atomics seldom meet.
    sum_copies = 32,
    /// Words from one brick's count to the next, for the same reason.
    count_spacing = 16,
    most_unit_runs = 6,
};

/// Places among the sums. The tensors take six each. Layout has the others.
enum Sum { sum_van_der_waals, sum_coulomb, sum_virial, fixed_sum_count = 8 };

/// What a pair kernel gives. A census counts and exports the pairs of the state that was last kept.
enum PairOutput { output_forces, output_virial, output_totals, output_atom_values, output_census };

/// Which pair layers act, and how.
enum Layers { coulomb_layers, all_layers, special_layers };

enum TimedStage { stage_idle, stage_search, stage_forces, stage_update, stage_coupling, stage_count };

enum Fault { fault_force, fault_runaway, fault_constraint, fault_count };

/// Why the device waits for the host.
enum Halt { halt_fault = 1, halt_overflow = 2, halt_stale = 4, halt_shrunk = 8 };

/// The couplings that a launch is to do, and whether it adds to sums that were closed earlier in the step.
enum Due { due_thermostat = 1, due_barostat = 2, due_momentum = 4, due_adding = 8 };

/// What a launch is to rescale.
enum Rescale { rescale_velocities = 1, rescale_positions = 2 };

/// Matrices are upper triangles: xx, yy, zz, xy, xz, yz.
struct Cell {
    double origin[3];
    double edges[6];
    double inverse_edges[6];
    double stretches[3];      ///< See Folding.
    unsigned long open_axes;  ///< A bit for each edge that is not periodic.
};

/// The host queues many steps without waiting. A kernel that meets trouble sets a request; the next step's pair kernel
/// makes it a halt, and from then on nothing changes the state. So all threads of a launch agree on `halted`.
struct Control {
    long step;  ///< The last one whose forces were begun.
    long searched_step;
    unsigned requests;
    unsigned halted;
    unsigned faulty_atom[fault_count];
    unsigned longest_outer, longest_inner;
    unsigned searches;
    float allowed_move_squared;  ///< Since the last search, for lists that miss no pair.
    unsigned farthest_move;      ///< The bits of the largest such square, if it is over a quarter of that.
    unsigned wants_atom_values;  ///< From when they are cleared until the state is kept.
    unsigned stage;
    unsigned long stage_start;
    unsigned long stage_nanoseconds[stage_count];
    struct Cell cell;
    struct Cell searched_cell;
    struct Cell next_cell;  ///< From the barostat; in force once the atoms are rescaled.
    struct Cell kept_cell;
};

/// How far a list reaches, squared.
struct Reach {
    float both;     ///< Between atoms that both have van der Waals terms.
    float charges;  ///< Between others.
};

/// Free atoms, or clusters of constraints of one form. Atom k of unit u is first_atom + k * count + u.
struct UnitRun {
    unsigned first_thread, first_atom, count;
};

/// Whole networks of constraints, for one group of threads.
struct Bundle {
    unsigned first_atom, end_atom;
    unsigned first_colour, end_colour;
};

struct Layout {
    unsigned atom_count;
    unsigned moving_count;       ///< Virtual sites come after these.
    unsigned first_linked_atom;  ///< Networks come after the units.
    struct UnitRun units[most_unit_runs];
    unsigned stride;  ///< Of the state's arrays.
    unsigned type_count;
    unsigned bricks[3];  ///< Along each edge of the box.
    unsigned cluster_room;
    unsigned outer_room, inner_room;  ///< Entries for each list.
    struct Reach outer, inner, bare;
    unsigned fold_masks[3];
    int partner_images[3];    ///< How many images of a special partner may be in range, on each side of the nearest.
    double least_heights[3];  ///< Below these, coordinates would not tell images apart.
    double cutoff, skin;
    double longest_move_squared;
    double time_step, time_at_step_zero;
    unsigned long seed;
    unsigned sum_count;
    unsigned sum_listed;       ///< Two for each list of terms.
    unsigned sum_meshes;       ///< One for each mesh.
    unsigned sum_group_pairs;  ///< Two for each ordered pair of energy groups.
    unsigned sum_kinetic;      ///< A tensor for each bath, before the update and then after it.
    unsigned sum_momentum;     ///< A vector for each group.
    unsigned energy_group_count, bath_count, momentum_group_count;
    unsigned body_count, atom_column_count, body_column_count;
    unsigned variable_count;  ///< Of the couplings, or a program's values.
};

struct Census {
    unsigned long evaluated;
    unsigned exported;
};

struct ExportedPair {
    int i, j;
    double separation[3];
};

/// What many atoms have in common.
struct Kind {
    double mass, inverse_mass, damping;
    unsigned groups, bath, momentum_group;
    unsigned mobile_axes;  ///< A bit for each.
    unsigned label;
};

/// A label holds the type, the energy group, and a flag for atoms that have no van der Waals terms.
enum { label_type_mask = 0xffff, label_group_shift = 16, label_inert_shift = 24 };

/// Up to a team's worth of instances of one form. Its words are rows of team_size: one for each atom, then one with the
/// place of the parameters.
struct Tile {
    unsigned first_word;
    unsigned form;
    unsigned count;
    unsigned detail;  ///< For listed terms, the list. For weighted sites, the number of parents.
};

#ifndef BRISK_KERNEL
}  // namespace brisk::gpu::molecular
#endif

#endif
