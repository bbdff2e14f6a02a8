// Which atoms are near a run of OWN_SLOTS slots, and which of those it meets. All of it is as of the last sorting.
// Without FULL_LISTS each pair is met from one side.

#define earlier_lanes(votes) popcount((votes) & ((1u << local_id()) - 1))

/// The bricks that a box of atoms can reach, as runs along x that do not cross a face of the periodic box.
typedef struct {
    int first[3], count[3];
    int runs_per_row;
} Surroundings;

FUNCTION int floor_divide(int a, int b) { return (a >= 0 ? a : a - b + 1) / b; }

FUNCTION Surroundings surroundings_of(CONTEXT, Coordinates centre, float4 sides) {
    GLOBAL const double* inverse = control->searched_cell.inverse_edges;
    const Fixed at[3] = {centre.x, centre.y, centre.z};
    const float spans[3] = {
        sides.x * (float)inverse[0] + sides.y * fabs((float)inverse[3]) + sides.z * fabs((float)inverse[4]),
        sides.y * (float)inverse[1] + sides.z * fabs((float)inverse[5]), sides.z * (float)inverse[2]};
    Surroundings around;
    FOR_EACH_AXIS {
        const int bricks = layout.bricks[axis];
        const float middle = (float)at[axis] * (float)(FIXED_UNIT * (1 << image_bits(axis)));
        const float reach = sqrt(fmax(layout.outer.both, 0.0f)) / (float)height(&control->searched_cell, axis);
        const float span = (spans[axis] + reach) / (float)stretch_of(control->searched_cell, axis) + 1e-6f;
        around.first[axis] = (int)floor((middle - span) * bricks);
        around.count[axis] =
            min((int)floor((middle + span) * bricks) - around.first[axis] + 1, bricks << image_bits(axis));
    }
    around.runs_per_row = floor_divide(around.first[0] + around.count[0] - 1, layout.bricks[0]) -
                          floor_divide(around.first[0], layout.bricks[0]) + 1;
    return around;
}

FUNCTION int run_count(const Surroundings around) { return around.runs_per_row * around.count[1] * around.count[2]; }

typedef struct {
    uint next, end;  ///< Clusters.
    uint image;
} Run;

FUNCTION Run run_at(CONTEXT, const Surroundings around, int index) {
    const int row = index / around.runs_per_row;
    const int y = around.first[1] + row % around.count[1];
    const int z = around.first[2] + row / around.count[1];
    const int width = layout.bricks[0];
    const int image[3] = {floor_divide(around.first[0], width) + index % around.runs_per_row,
                          floor_divide(y, layout.bricks[1]), floor_divide(z, layout.bricks[2])};
    GLOBAL const uint* starts =
        brick_starts + ((z - image[2] * layout.bricks[2]) * layout.bricks[1] + y - image[1] * layout.bricks[1]) * width;
    const int x = around.first[0] - image[0] * width;
    const Run run = {starts[max(x, 0)], starts[min(x + around.count[0], width)],
                     image_field(0, image[0]) | image_field(1, image[1]) | image_field(2, image[2])};
    return run;
}

/// A team works out its first runs at once, a thread for each. It must synchronise before it takes any.
FUNCTION void prepare_runs(CONTEXT, const Surroundings around, IN_SHARED Run* runs) {
    if (local_id() < run_count(around)) {
        runs[local_id()] = run_at(PASS, around, local_id());
    }
}

FUNCTION Run take_run(CONTEXT, const Surroundings around, IN_SHARED const Run* runs, int index) {
    return index < team_size ? runs[index] : run_at(PASS, around, index);
}

/// The squared distance between two boxes whose centres are `d` apart.
FUNCTION float squared_gap(Real3 d, float4 sides, float4 more) {
    const float x = fmax((float)fabs(d.x) - sides.x - more.x, 0.0f);
    const float y = fmax((float)fabs(d.y) - sides.y - more.y, 0.0f);
    const float z = fmax((float)fabs(d.z) - sides.z - more.z, 0.0f);
    return x * x + y * y + z * z;
}

/// Whether the first of two runs of slots lists the pairs between them.
FUNCTION bool is_lister(uint own, uint other) {
    return FULL_LISTS || other == own || ((own + other) & 1) == (own < other);
}

/// The runs of slots for which is_lister holds, numbered in order with `own` as zero.
FUNCTION uint listed_at(uint own, int rank) { return own + (FULL_LISTS ? rank : 2 * rank - (rank > 0)); }

/// The rank of the first of those from `other` on.
FUNCTION int rank_from(uint own, uint other) {
    return FULL_LISTS ? other - own : other > own ? (other - own) / 2 + 1 : -((own - other) / 2);
}

FUNCTION void note_length(GLOBAL struct Control* control, GLOBAL uint* longest, uint length, uint room) {
    if (length > *longest) {
        atomic_max(longest, length);
    }
    if (length > room) {
        atomic_or(&control->requests, halt_overflow);
    }
}
