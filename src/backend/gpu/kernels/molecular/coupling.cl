// Sums over velocities, the couplings, and the rescaling that they ask for.

#define FOR_EACH_MOVING_ATOM \
    for (uint atom = global_id(); atom < layout.moving_count; atom += group_count() * brick_group)

/// The argument is 1 for the velocities that the couplings act on, and 0 for those of half a step before.
KERNEL(brick_group) void measure_motion(CONTEXT) {
    DECLARE_LANE_SCRATCH(brick_group);
    if (global_id() == 0) {
        enter_stage(control, stage_coupling);
    }
    for (uint group = 0; group < max(layout.bath_count, layout.momentum_group_count); ++group) {
        double parts[9] = {0};
        FOR_EACH_MOVING_ATOM {
            const struct Kind kind = kinds[kind_of[atom]];
            double v[3];
            FOR_EACH_AXIS { v[axis] = velocities[state_index(axis, atom)]; }
            const double mass = kind.bath == group ? kind.mass : 0;
            FOR_EACH_AXIS {
                parts[axis] += mass * v[axis] * v[axis];
                parts[3 + axis] += mass * v[axis / 2] * v[axis == 0 ? 1 : 2];
                parts[6 + axis] += kind.momentum_group == group ? kind.mass * v[axis] : 0;
            }
        }
        const bool has_momentum = argument == 1 && group < layout.momentum_group_count;
        for (uint k = 0; k < 9; ++k) {
            add_to_sum(k < 6 ? layout.sum_kinetic + 6 * (argument * layout.bath_count + group) + k
                             : layout.sum_momentum + 3 * group + k - 6,
                       k < 6 || has_momentum ? parts[k] : 0);
        }
    }
}

/// One group adds up the copies of the sums, and its first thread runs the couplings that the argument names.
KERNEL(brick_group) void couple(CONTEXT) {
    close_sums(PASS, argument & due_adding, brick_group);
    sync_group_globally();
    if (local_id() == 0 && !control->halted && (argument & ~due_adding) != 0) {
        control->next_cell = control->cell;
        run_couplings(PASS, time_now());
        if (argument & due_barostat) {
            complete_next_cell(PASS);
        }
    }
}

KERNEL(brick_group) void rescale(CONTEXT) {
    const uint atom = global_id();
    if (atom >= layout.moving_count || control->halted) {
        return;
    }
    const struct Kind kind = kinds[kind_of[atom]];
    double mobility[3], vector[3];
    FOR_EACH_AXIS { mobility[axis] = kind.mobile_axes >> axis & 1; }
    if (argument & rescale_velocities) {
        FOR_EACH_AXIS { vector[axis] = velocities[state_index(axis, atom)]; }
        rescale_velocity(PASS, kind.bath, kind.momentum_group, mobility, vector);
        FOR_EACH_AXIS { velocities[state_index(axis, atom)] = vector[axis]; }
    }
    if (argument & rescale_positions) {
        FOR_EACH_AXIS { vector[axis] = positions[state_index(axis, atom)]; }
        rescale_position(PASS, mobility, vector);
        FOR_EACH_AXIS { positions[state_index(axis, atom)] = vector[axis]; }
        publish(PASS, control->next_cell, atom, places[atom], vector);
        if (atom == 0) {
            control->cell = control->next_cell;
        }
    }
}
