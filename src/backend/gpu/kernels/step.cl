// A whole time step in one kernel: forces from the list, the end of this step and the start of the next.

FUNCTION MovingAtom load_atom(CONTEXT, uint in_use, uint i, const struct Kind kind) {
    MovingAtom atom;
    FOR_EACH_AXIS {
        atom.position[axis] = positions[state_index(in_use, axis, i)];
        atom.velocity[axis] = velocities[state_index(in_use, axis, i)];
    }
    atom.inverse_mass = kind.inverse_mass;
    atom.groups = kind.groups;
    return atom;
}

/// Runs the stages before the forces of `tick`, and leaves that tick its coordinates.
FUNCTION void start_step(CONTEXT, MovingAtom atom, uint in_use, uint i, uint index, uint type, uint tick) {
    const Coordinates listed = built_at[i];
    const float allowed = control->allowed_move_squared;
    const MovingAtom before = atom;
    before_forces(PASS, &atom);

    double fraction[3];
    to_fractions(settings.geometry, atom.position, fraction);
    const Coordinates now = to_coordinates(settings.geometry, fraction, type);
    coordinates_at(tick)[i] = now;
    double move_squared = 0;
    bool escaped = false;
    FOR_EACH_AXIS {
        positions[state_index(in_use, axis, i)] = atom.position[axis];
        velocities[state_index(in_use, axis, i)] = atom.velocity[axis];
        const double move = atom.position[axis] - before.position[axis];
        move_squared += move * move;
        escaped |= fabs(fraction[axis]) > settings.geometry.farthest_fraction[axis];
    }
    if (squared_length(separation(now, listed, 0, constants)) > allowed) {
        control->stale_tick = tick;
    }
    if (escaped) {
        report_fault(PASS, fault_escape, index, tick);
    }
    if (!(move_squared <= settings.longest_move_squared)) {
        report_fault(PASS, fault_runaway, index, tick);
    }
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
        const uint2 identity = identities[(size_t)in_use * settings.stride + i];
        const struct Kind kind = kinds[identity.y];
        MovingAtom atom = load_atom(PASS, in_use, i, kind);
        FOR_EACH_AXIS { atom.force[axis] = forces[3 * (size_t)identity.x + axis]; }
        start_step(PASS, atom, in_use, i, identity.x, kind.type, 0);
    }
}
#endif

/// Ends a batch: keeps the force for the next one, and gives m v v^T.
FUNCTION void finish_step(CONTEXT, MovingAtom atom, uint in_use, uint i, size_t index, double mass, double* kinetic) {
    if (control->is_step) {
        after_forces(PASS, &atom);
    }
    FOR_EACH_AXIS {
        velocities[state_index(in_use, axis, i)] = atom.velocity[axis];
        forces[3 * index + axis] = atom.force[axis];
        kinetic[axis] = mass * atom.velocity[axis] * atom.velocity[axis];
    }
    kinetic[3] = mass * atom.velocity[0] * atom.velocity[1];
    kinetic[4] = mass * atom.velocity[0] * atom.velocity[2];
    kinetic[5] = mass * atom.velocity[1] * atom.velocity[2];
}

KERNEL(step_group) void take_step(CONTEXT) {
    DECLARE_LANE_SCRATCH(step_group);
    const uint tick = control->clock[slot];
    const uint in_use = control->half_in_use;
    const bool is_last = tick == control->last_tick;
    const bool due = is_due(control, tick);
    if (global_id() == 0) {
        control->tick = control->clock[slot ^ 1] = tick + due;
        if (due) {
            enter_stage(control, stage_step);
        }
    }
    if (!due) {
        return;
    }
    const bool exists = global_id() / LANES < settings.atom_count;
    const uint i = exists ? global_id() / LANES : 0;
    const uint lane = global_id() % LANES;

    AtomSums sums = sum_list(PASS, tick, i, exists, false);
    if (exists && lane == 0) {
        collect_deposits(PASS, i, &sums);
    }
    double force[3];
    force[0] = sum_lanes(sums.force.x, LANES);
    force[1] = sum_lanes(sums.force.y, LANES);
    force[2] = sum_lanes(sums.force.z, LANES);
    double totals[total_count] = {sums.van_der_waals, sums.coulomb,   sums.virial[0], sums.virial[1],
                                  sums.virial[2],     sums.virial[3], sums.virial[4], sums.virial[5]};
    size_t index = 0;

    if (exists && lane == 0) {
        const uint2 identity = identities[(size_t)in_use * settings.stride + i];
        const struct Kind kind = kinds[identity.y];
        index = identity.x;
        MovingAtom atom = load_atom(PASS, in_use, i, kind);
        FOR_EACH_AXIS { atom.force[axis] = force[axis]; }
        if (!isfinite(force[0] + force[1] + force[2])) {
            report_fault(PASS, fault_force, index, tick + 1);
        }
        if (OUTPUT == 0 && !is_last) {
            after_forces(PASS, &atom);
            start_step(PASS, atom, in_use, i, index, kind.type, tick + 1);
        } else {
            finish_step(PASS, atom, in_use, i, index, kind.mass, totals + total_kinetic);
        }
    }

#if OUTPUT == 2
    for (int k = 0; k <= 6; ++k) {
        const bool is_energy = k == 6;
        const double value = sum_lanes(is_energy ? sums.van_der_waals + sums.coulomb : sums.virial[k], LANES);
        if (exists && lane == 0) {
            atom_values[is_energy ? index : settings.atom_count + 6 * index + k] = value;
        }
    }
#endif
#if OUTPUT > 0
    for (int k = 0; k < total_count; ++k) {
        const double sum = sum_lanes(totals[k], search_group);
        if (local_id() % search_group == 0) {
            partial_totals[(size_t)k * settings.partial_count + global_id() / search_group] = sum;
        }
    }
#endif
    if (LANES > 1 || OUTPUT > 0) {
        end_after_syncs();
    }
}
