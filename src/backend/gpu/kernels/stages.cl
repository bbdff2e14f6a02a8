// What follows the forces in a plan of stages.

#define PARTIAL_COUNT 1
#define FIRST_FLUSHES

/// Runs the stages before the forces of `tick`.
FUNCTION void start_step(CONTEXT, Mover* atom, uint in_use, uint i, uint tick) {
    const Coordinates listed = built_at[i];
    const float allowed = control->allowed_move_squared;
    const Mover before = *atom;
    before_forces(PASS, atom);
    publish(PASS, atom, listed, allowed, i, tick);
    store_velocity(PASS, atom, in_use, i);
    store_position(PASS, atom, &before, in_use, i, tick);
}

#if OUTPUT == 0
/// Starts a batch from the forces that the last one stored.
KERNEL(step_group) void start_batch(CONTEXT) {
    const uint i = global_id();
    if (i == 0) {
        enter_stage(control, stage_step);
    }
    if (i < settings.atom_count) {
        const uint in_use = control->half_in_use;
        Mover atom = load_atom(PASS, in_use, i);
        wake_atom(PASS, &atom);
        start_step(PASS, &atom, in_use, i, 0);
    }
}
#endif

FUNCTION void follow_forces(CONTEXT, Mover* atom, uint in_use, uint i, uint tick, bool is_last, double* kinetic,
                            double* partial) {
    if (OUTPUT == 0 && !is_last) {
        after_forces(PASS, atom);
        start_step(PASS, atom, in_use, i, tick + 1);
        return;
    }
    if (control->is_step) {
        after_forces(PASS, atom);
    }
    store_velocity(PASS, atom, in_use, i);
    rest_atom(PASS, atom, kinetic);
}
