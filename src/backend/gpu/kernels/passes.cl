// The passes of a step program, around the text that ProgramCode writes. The including pipeline supplies the type
// Mover, and PROGRAM_ATOMS, PROGRAM_BODIES, PROGRAM_SEED and ATOM_IMAGE(axis, image at the load).

#define TOTALS_AT GLOBAL_COUNT
#define BOX_AT (TOTALS_AT + totals_count)
#define PARTIAL_COUNT (GLOBAL_COUNT + 1)
#define ATOM_COLUMN(column) atom_columns[(size_t)(column)*PROGRAM_ATOMS + index]
#define ATOM_FACT(column) ATOM_COLUMN(ATOM_COLUMN_COUNT + (column))
#define BODY_COLUMN(column) body_columns[(size_t)(column)*PROGRAM_BODIES + body]
#define UNIFORM_NOISE(stream, step, k) random_fraction(random_bits(PROGRAM_SEED, stream, step, index).word[k])
#if DOUBLE_PRECISION
#define NORMAL_NOISE(stream, step, k) random_normals(PROGRAM_SEED, stream, step, index).value[k]
#else
#define NORMAL_NOISE(stream, step, k) random_single_normals(PROGRAM_SEED, stream, step, index).value[k]
#endif

/// Adds a whole team's values to a global, or to one of the totals after them. All threads of the group must call.
#define add_to_program_sum(index, value)                                                  \
    {                                                                                     \
        const double team_total = sum_lanes((double)(value), program_team);               \
        if (local_id() % program_team == 0 && team_total != 0) {                          \
            add_to_parts(program_sums + (index), program_sum_copies, BOX_AT, team_total); \
        }                                                                                 \
    }
#define FLUSH(index) add_to_program_sum(index, partial[index])

FUNCTION void add_to_body(CONTEXT, int body, int column, double value) {
    if (body >= 0 && value != 0) {
        atomic_add_double(&BODY_COLUMN(BODY_COLUMN_COUNT + column), value);
    }
}

/// `step` is that of the last forces.
FUNCTION void run_atom_pass(CONTEXT, const int pass, long step, Mover* atom, double* partial) {
    const uint index = atom->index;
    const int body = BODY_FACT < 0 ? -1 : (int)ATOM_FACT(BODY_FACT);
    switch (pass) { ATOM_PASSES default:; }
}

FUNCTION void run_body_pass(CONTEXT, const int pass, long step, uint body, double* partial) {
    const uint index = body;
    switch (pass) { BODY_PASSES default:; }
}

FUNCTION void run_once_pass(CONTEXT, const int pass, long step) {
    const uint index = 0;
    switch (pass) { ONCE_PASSES default:; }
}

#define close_program_sum(index) take_parts(program_sums + (index), program_sum_copies, BOX_AT)

/// Gives a pipeline's cell the periodic edges of the program's box, and moves its origin as the box's has moved. There
/// is a bit in `periodic` for each edge.
FUNCTION void follow_box(CONTEXT, uint periodic, GLOBAL double* origin, GLOBAL double* edges) {
    GLOBAL double* box = program_values + BOX_AT;
    FOR_EACH_AXIS {
        origin[axis] += box[axis] - box[box_count + axis];
        box[box_count + axis] = box[axis];
    }
    for (int k = 0; k < 6; ++k) {
        if (periodic >> (k < 3 ? k : k == 3 ? 1 : 2) & 1) {
            edges[k] = box[3 + k];
        }
    }
}
