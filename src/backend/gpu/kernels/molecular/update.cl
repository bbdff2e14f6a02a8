// From the forces of one step to the positions of the next. AFTER_FORCES and BEFORE_FORCES are the plan's stages, spelt
// with MOVE, HOLD_POSITIONS and HOLD_VELOCITIES. The argument says which of the two are wanted.

FUNCTION Mover load_mover(CONTEXT, uint atom, uint place) {
    const struct Kind kind = kinds[kind_of[atom]];
    const real4 force = forces[slot_in(place)];
    Mover mover = {{0}, {0}, {force.x, force.y, force.z}};
    FOR_EACH_AXIS {
        mover.position[axis] = mover.start[axis] = positions[state_index(axis, atom)];
        mover.velocity[axis] = velocities[state_index(axis, atom)];
    }
    mover.inverse_mass = kind.inverse_mass;
    mover.groups = kind.groups;
#if HAS_FRICTION
#if DOUBLE_PRECISION
    const struct RandomNormals noise =
        random_normals(layout.seed, stream_friction, control->step, system_indices[atom]);
#else
    const struct RandomSingleNormals noise =
        random_single_normals(layout.seed, stream_friction, control->step, system_indices[atom]);
#endif
    FOR_EACH_AXIS { mover.noise[axis] = noise.value[axis]; }
    mover.damping = kind.damping;
    find_bath_target(PASS, kind.bath, time_now(), &mover.thermal_energy);
#endif
    return mover;
}

/// After the last stage. The force is cleared once the next step is under way.
FUNCTION void store_mover(CONTEXT, const struct Cell cell, const Mover* mover, uint atom, uint place, uint parts) {
    double move_squared = 0;
    FOR_EACH_AXIS {
        velocities[state_index(axis, atom)] = mover->velocity[axis];
        const double move = mover->position[axis] - mover->start[axis];
        move_squared += move * move;
    }
    if (parts & part_before_forces && !(parts & part_trial)) {
        FOR_EACH_AXIS { positions[state_index(axis, atom)] = mover->position[axis]; }
        publish(PASS, cell, atom, place, mover->position);
        const real4 none = {0, 0, 0, 0};
        forces[slot_in(place)] = none;
    }
    if (!isfinite(mover->force[0] + mover->force[1] + mover->force[2])) {
        report_fault(control, fault_force, system_indices[atom]);
    } else if (!(move_squared <= layout.longest_move_squared)) {
        report_fault(control, fault_runaway, system_indices[atom]);
    }
}

FUNCTION Real3 difference_of(const double* to, const double* from) {
    return real3(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
}

/// `inverse_time` turns a shift of position into one of velocity.
FUNCTION void shift_mover(Mover* mover, Real3 shift, const bool of_position, real inverse_time) {
    const real parts[3] = {shift.x, shift.y, shift.z};
    FOR_EACH_AXIS {
        if (of_position) {
            mover->position[axis] += parts[axis];
        }
        mover->velocity[axis] += parts[axis] * inverse_time;
    }
}

enum { largest_unit = 5 };

/// A unit is a free atom or a cluster of constraints, whose atoms are never split by the box.
typedef struct {
    Mover movers[largest_unit];
    uint first_atom;
    GLOBAL const real* row;
    real* virial;
} Unit;

FUNCTION void hold_unit(CONTEXT, Unit* unit, const int form, const int size, const bool of_positions, real inverse_time,
                        real virial_per_impulse) {
    if (size == 1) {
        return;
    }
    Mover* movers = unit->movers;
    Real3 arms[largest_unit], differences[largest_unit], shifts[largest_unit];
#pragma unroll
    for (int k = 1; k < size; ++k) {
        arms[k - 1] = difference_of(movers[k].start, movers[0].start);
        differences[k - 1] = of_positions ? difference_of(movers[k].position, movers[0].position)
                                          : difference_of(movers[k].velocity, movers[0].velocity);
    }
    real outcome[7];  // A virial, and the measure of failure.
    correct_cluster(PASS, 2 * form + of_positions, arms, differences, unit->row, shifts, outcome);
    if (!(outcome[6] < 1)) {
        report_fault(control, fault_constraint, system_indices[unit->first_atom]);
        return;
    }
#pragma unroll
    for (int k = 0; k < size; ++k) {
        shift_mover(movers + k, shifts[k], of_positions, inverse_time);
    }
#pragma unroll
    for (int k = 0; k < 6; ++k) {
        unit->virial[k] += virial_per_impulse * outcome[k];
    }
}

#define MOVE(segment) _Pragma("unroll") for (int k = 0; k < size; ++k) move_atom(PASS, segment, unit.movers + k);
#define HOLD_POSITIONS(inverse_time, weight) hold_unit(PASS, &unit, form, size, true, inverse_time, weight);
#define HOLD_VELOCITIES hold_unit(PASS, &unit, form, size, false, 1, 0);

FUNCTION void update_unit(CONTEXT, const struct UnitRun run, const int form, const int size, uint parts, real* virial) {
    const uint index = global_id() - run.first_thread;
    if (index >= run.count) {
        return;
    }
    const bool is_halted = control->halted;
    const struct Cell cell = control->cell;
    Unit unit;
    unit.first_atom = run.first_atom + index;
    unit.row = parameters + (size > 1 ? unit_rows[global_id()] : 0);
    unit.virial = virial;
    uint place[largest_unit];
#pragma unroll
    for (int k = 0; k < size; ++k) {
        place[k] = places[unit.first_atom + k * run.count];
        unit.movers[k] = load_mover(PASS, unit.first_atom + k * run.count, place[k]);
    }
    if (is_halted) {
        return;
    }
    if (parts & part_after_forces) {
        AFTER_FORCES
    }
    if (parts & part_before_forces) {
        BEFORE_FORCES
    }
#pragma unroll
    for (int k = 0; k < size; ++k) {
        store_mover(PASS, cell, unit.movers + k, unit.first_atom + k * run.count, place[k], parts);
    }
}

#undef MOVE
#undef HOLD_POSITIONS
#undef HOLD_VELOCITIES

#define UPDATE_UNIT(run, form, size) update_unit(PASS, layout.units[run], form, size, parts, virial);

/// The last thread only keeps the books.
FUNCTION void update_any_unit(CONTEXT, uint parts, real* virial) {
    if (global_id() == group_count() * term_group - 1) {
        enter_stage(control, stage_update);
    }
    EACH_UNIT(UPDATE_UNIT)
}

KERNEL(term_group) void update_units(CONTEXT) {
    real unused[6] = {0};
    update_any_unit(PASS, part_after_forces | part_before_forces, unused);
}

KERNEL(term_group) void update_units_with_totals(CONTEXT) {
    DECLARE_LANE_SCRATCH(term_group);
    real virial[6] = {0};
    update_any_unit(PASS, argument, virial);
    for (int k = 0; k < 6; ++k) {
        add_to_sum(sum_virial + k, argument & part_virial ? virial[k] : 0);
    }
}
