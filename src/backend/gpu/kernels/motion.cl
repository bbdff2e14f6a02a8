// An atom's way from one force computation to the next, for the kernels of step.cl and segments.cl.

FUNCTION Mover load_atom(CONTEXT, uint in_use, uint i) {
    const uint2 identity = identities[(size_t)in_use * settings.stride + i];
    const struct Kind kind = kinds[identity.y];
    Mover atom = {{0}, {0}, {0}, kind.mass, kind.inverse_mass, kind.groups, kind.type, identity.x};
    FOR_EACH_AXIS {
        atom.position[axis] = positions[state_index(in_use, axis, i)];
        atom.velocity[axis] = velocities[state_index(in_use, axis, i)];
    }
    return atom;
}

FUNCTION void store_velocity(CONTEXT, const Mover* atom, uint in_use, uint i) {
    FOR_EACH_AXIS { velocities[state_index(in_use, axis, i)] = atom->velocity[axis]; }
}

/// `tick` is the next one.
FUNCTION void store_position(CONTEXT, const Mover* atom, const Mover* before, uint in_use, uint i, uint tick) {
    double move_squared = 0;
    FOR_EACH_AXIS {
        positions[state_index(in_use, axis, i)] = atom->position[axis];
        const double move = atom->position[axis] - before->position[axis];
        move_squared += move * move;
    }
    if (!(move_squared <= settings.longest_move_squared)) {
        report_fault(PASS, fault_runaway, atom->index, tick);
    }
}

/// Leaves `tick` its coordinates. `listed` are those at which the list was built.
FUNCTION void publish(CONTEXT, const Mover* atom, Coordinates listed, float allowed_move_squared, uint i, uint tick) {
    double fraction[3];
    to_fractions(GEOMETRY, atom->position, fraction);
    const Coordinates now = to_coordinates(GEOMETRY, fraction, atom->type);
    coordinates_at(tick)[i] = now;
    if (squared_length(separation(PASS, now, listed, 0)) > allowed_move_squared) {
        control->stale_tick = tick;
    }
    bool escaped = false;
    FOR_EACH_AXIS { escaped |= fabs(fraction[axis]) > GEOMETRY.farthest_fraction[axis]; }
    if (escaped) {
        report_fault(PASS, fault_escape, atom->index, tick);
    }
}

FUNCTION void check_force(CONTEXT, const Mover* atom, uint next_tick) {
    if (!isfinite(atom->force[0] + atom->force[1] + atom->force[2])) {
        report_fault(PASS, fault_force, atom->index, next_tick);
    }
}

/// Ends a batch: keeps the force for the next one, and gives m v v^T.
FUNCTION void rest_atom(CONTEXT, const Mover* atom, double* kinetic) {
    FOR_EACH_AXIS {
        forces[3 * (size_t)atom->index + axis] = atom->force[axis];
        kinetic[axis] = atom->mass * atom->velocity[axis] * atom->velocity[axis];
        kinetic[3 + axis] = atom->mass * atom->velocity[axis / 2] * atom->velocity[axis == 0 ? 1 : 2];
    }
}

FUNCTION void wake_atom(CONTEXT, Mover* atom) {
    FOR_EACH_AXIS { atom->force[axis] = forces[3 * (size_t)atom->index + axis]; }
}

/// All threads of the group must call.
#define store_partial_total(total, value)                                                              \
    {                                                                                                  \
        const double sum = sum_lanes(value, search_group);                                             \
        if (local_id() % search_group == 0) {                                                          \
            partial_totals[(size_t)(total)*settings.partial_count + global_id() / search_group] = sum; \
        }                                                                                              \
    }
