// What follows the forces in a program. The kernel without output takes the first segment of `between` if that is over
// atoms; every other segment is a kernel, and the last tick of a batch always has output.

#define is_opening(segment) ((segment) >= OPENING_BEGIN && (segment) < OPENING_END)

/// That of the last forces. A batch opens before its tick 0.
FUNCTION int segment_tick(CONTEXT, int segment) { return is_opening(segment) ? -1 : (int)control->clock[slot]; }

FUNCTION bool segment_is_due(CONTEXT, int segment) {
    return is_opening(segment) || control->clock[slot ^ 1] != control->clock[slot];
}

FUNCTION long segment_step(CONTEXT, int segment) { return control->first_step + segment_tick(PASS, segment); }

FUNCTION void fold_totals(CONTEXT, bool is_first) {
    if (local_id() < totals_count) {
        program_values[TOTALS_AT + local_id()] = close_program_sum(TOTALS_AT + local_id());
    }
}

FUNCTION void take_totals(CONTEXT) {}

FUNCTION void adopt_box(CONTEXT, int segment) {
    GLOBAL struct Geometry* geometry = &control->geometry;
    follow_box(PASS, PERIODIC_AXES, geometry->origin, geometry->edges);
    invert_edges(geometry->edges, geometry->inverse_edges);
    for (int k = 0; k < 6; ++k) {
        const double periods = geometry->periods_per_edge[k < 3 ? k : k == 3 ? 1 : 2];
        geometry->anchor_edges[k] = geometry->edges[k] * 0x1p-32;
        control->coordinate_edges[k] = geometry->edges[k] / periods * (DOUBLE_PRECISION ? 0x1p-64 : 0x1p-32);
    }
    const double stretch = 1 - strain_between(control->listed_inverse, geometry->edges);
    const double move = ((settings.cutoff + control->skin) * stretch - settings.cutoff) / 2;
    control->allowed_move_squared = settings.cutoff > 0 ? move * fabs(move) : INFINITY;
    control->strain = strain_between(control->planned_inverse, geometry->edges);
    if (!(control->strain < settings.most_strain)) {
        control->halt_tick = segment_tick(PASS, segment) + 1;
    }
}

#define MOVE(pass) run_atom_pass(PASS, pass, step, atom, partial);

/// After a segment's work. `tick` is that of the last forces.
FUNCTION void store_atom(CONTEXT, const Mover* atom, const Mover* before, uint in_use, uint i, int tick,
                         const uint stores) {
    if (stores & publishes) {
        publish(PASS, atom, built_at[i], control->allowed_move_squared, i, tick + 1);
    } else if (stores & stores_force) {
        FOR_EACH_AXIS { sorted_forces[state_index(0, axis, i)] = atom->force[axis]; }
    }
    if (stores & stores_velocity) {
        store_velocity(PASS, atom, in_use, i);
    }
    if (stores & stores_position) {
        store_position(PASS, atom, before, in_use, i, tick + 1);
    }
    if (stores & stores_force) {
        check_force(PASS, atom, tick + 1);
    }
}

FUNCTION void follow_forces(CONTEXT, Mover* atom, uint in_use, uint i, uint tick, bool is_last, double* kinetic,
                            double* partial) {
    const Mover before = *atom;
    const long step = control->first_step + tick;
    if (OUTPUT == 0) {
        FIRST_WORK
    }
    store_atom(PASS, atom, &before, in_use, i, tick, (OUTPUT == 0 ? FIRST_STORES : 0) | stores_force);
}

#define ATOM_KERNEL(segment, stores, work, flushes)                                          \
    KERNEL(step_group) void run_segment_##segment(CONTEXT) {                                 \
        DECLARE_LANE_SCRATCH(step_group);                                                    \
        const uint i = global_id();                                                          \
        const uint in_use = control->half_in_use;                                            \
        const long step = segment_step(PASS, segment);                                       \
        double partial[PARTIAL_COUNT] = {0};                                                 \
        if (i < settings.atom_count && segment_is_due(PASS, segment)) {                      \
            Mover before = load_atom(PASS, in_use, i);                                       \
            FOR_EACH_AXIS { before.force[axis] = sorted_forces[state_index(0, axis, i)]; }   \
            Mover moved = before;                                                            \
            Mover* atom = &moved;                                                            \
            work;                                                                            \
            store_atom(PASS, atom, &before, in_use, i, segment_tick(PASS, segment), stores); \
        }                                                                                    \
        flushes;                                                                             \
    }
EACH_ATOM_SEGMENT(ATOM_KERNEL)
#undef MOVE

#if OUTPUT == 0
KERNEL(step_group) void start_batch(CONTEXT) {
    const uint i = global_id();
    if (i == 0) {
        enter_stage(control, stage_step);
    }
    if (i < settings.atom_count) {
        Mover atom = load_atom(PASS, control->half_in_use, i);
        wake_atom(PASS, &atom);
        FOR_EACH_AXIS { sorted_forces[state_index(0, axis, i)] = atom.force[axis]; }
    }
}
#else
KERNEL(step_group) void end_batch(CONTEXT) {
    DECLARE_LANE_SCRATCH(step_group);
    const uint i = global_id();
    double kinetic[6] = {0};
    if (i < settings.atom_count && segment_is_due(PASS, 0)) {
        Mover atom = load_atom(PASS, control->half_in_use, i);
        FOR_EACH_AXIS { atom.force[axis] = sorted_forces[state_index(0, axis, i)]; }
        rest_atom(PASS, &atom, kinetic);
    }
    for (int k = 0; k < 6; ++k) {
        store_partial_total(total_kinetic + k, kinetic[k]);
    }
}
#endif
