// One group for each box. A thread keeps four targets in registers and takes every fifth source, so that a source is
// read once for four pairs, and 125 of 128 threads work.

#define TARGETS 4
#define SLICE_THREADS (BOX_SIZE / TARGETS)
#define SLICES (GROUP_SIZE / SLICE_THREADS)
#define PARTICLE_NUMBERS 5
#define SOURCE_VECTORS 4
#define BOX_VECTORS (BOX_SIZE * SOURCE_VECTORS)

KERNEL(GROUP_SIZE)
void make_sources(GLOBAL const double* RESTRICT particles, uint count, GLOBAL double2* RESTRICT sources) {
    const ulong index = global_id();
    if (index < count) {
        double j[2 * SOURCE_VECTORS];
        as_source(particles + index * PARTICLE_NUMBERS, j);
#pragma unroll
        for (int k = 0; k < SOURCE_VECTORS; ++k) {
            double2 two;
            two.x = j[2 * k];
            two.y = j[2 * k + 1];
            sources[index * SOURCE_VECTORS + k] = two;
        }
    }
}

/// The block of boxes that act on one.
typedef struct {
    uint corner, edge;
    uint size[3];
} NearBoxes;

FUNCTION NearBoxes boxes_near(uint box, uint edge) {
    NearBoxes near = {box, edge};
#pragma unroll
    for (uint axis = 0, stride = 1; axis < 3; ++axis, stride *= edge) {
        const uint at = box / stride % edge;
        near.corner -= at > 0 ? stride : 0;
        near.size[axis] = 1 + (at > 0) + (at + 1 < edge);
    }
    return near;
}

FUNCTION Copies stage_box(IN_SHARED double2* to, GLOBAL const double2* sources, NearBoxes near, uint k) {
    const uint row = k / near.size[0];
    const ulong box =
        near.corner + k % near.size[0] + near.edge * (row % near.size[1] + near.edge * (row / near.size[1]));
    return copy_to_shared(to, sources + box * BOX_VECTORS, BOX_VECTORS * sizeof(double2), GROUP_SIZE, no_copies);
}

FUNCTION void add_slice(double sums[TARGETS][4], double targets[TARGETS][4], IN_SHARED const double2* first_source,
                        IN_SHARED const ulong* powers) {
#pragma unroll 2
    for (int step = 0; step < BOX_SIZE / SLICES; ++step) {
        double j[2 * SOURCE_VECTORS];
#pragma unroll
        for (int k = 0; k < SOURCE_VECTORS; ++k) {
            const double2 two = first_source[step * SLICES * SOURCE_VECTORS + k];
            j[2 * k] = two.x;
            j[2 * k + 1] = two.y;
        }
#pragma unroll
        for (int t = 0; t < TARGETS; ++t) {
            add_pair(sums[t], targets[t], j, powers);
        }
    }
}

KERNEL_WITH_ROOM(GROUP_SIZE, 4)
void sum_boxes(GLOBAL const double* RESTRICT particles, GLOBAL const double2* RESTRICT sources, int edge,
               GLOBAL double* RESTRICT results) {
    SHARED ulong table[TABLE_SIZE * TABLE_COPIES];
    SHARED double2 staged[2][BOX_VECTORS];

    const NearBoxes near = boxes_near(group_id(), edge);
    Copies copies = stage_box(staged[0], sources, near, 0);
    fill_powers(table);

    const ulong first = (ulong)group_id() * BOX_SIZE;
    const uint place = local_id() % SLICE_THREADS;
    const uint slice = local_id() / SLICE_THREADS;
    double targets[TARGETS][4];
    double sums[TARGETS][4] = {{0}};
#pragma unroll
    for (int t = 0; t < TARGETS; ++t) {
        as_target(particles + (first + t * SLICE_THREADS + place) * PARTICLE_NUMBERS, targets[t]);
    }

    const uint box_count = near.size[0] * near.size[1] * near.size[2];
    for (uint k = 0; k < box_count; ++k) {
        await_copies(copies);
        if (k + 1 < box_count) {
            copies = stage_box(staged[~k & 1], sources, near, k + 1);
        }
        add_slice(sums, targets, staged[k & 1] + slice % SLICES * SOURCE_VECTORS, table + local_id() % TABLE_COPIES);
    }

    // The slices' sums meet where the table was. Those of the threads that are left over are never read.
    sync_group();
#pragma unroll
    for (int k = 0; k < 4 * TARGETS; ++k) {
        table[(slice * 4 + k % 4) * BOX_SIZE + k / 4 * SLICE_THREADS + place] = as_ulong(sums[k / 4][k % 4]);
    }
    sync_group();
    if (local_id() < BOX_SIZE) {
        double total[4] = {0};
#pragma unroll
        for (int k = 0; k < 4 * SLICES; ++k) {
            total[k % 4] += as_double(table[k * BOX_SIZE + local_id()]);
        }
        const ulong index = first + local_id();
        result_of(total, particles + index * PARTICLE_NUMBERS, results + index * 4);
    }
    end_after_syncs();
}
