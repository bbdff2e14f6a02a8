// From the forces of one step to the positions of the next. EACH_SEGMENT lists the kernels, whose work is spelt with
// MOVE and the HOLD macros. A kernel's argument says whether the virial of its constraints is wanted.

#if HAS_PROGRAM
#define HAS_FRICTION 0
#define move_mover(number, mover) run_atom_pass(PASS, number, control->step, mover, partial)
#else
#define move_mover(number, mover) move_atom(PASS, number, mover)
#define PARTIAL_COUNT 1
#endif

enum Hold { hold_velocities, hold_positions, hold_by_forces };

/// The numbers that go with a kind of Hold.
typedef struct {
    int kind;
    real gain;  ///< Turns a shift into a change of velocity, or times the mass into a force.
    real virial_per_impulse;
    double velocity_time, squared_time;
} Holding;

FUNCTION Holding holding(int kind, real gain, real virial_per_impulse, double velocity_time, double squared_time) {
    const Holding result = {kind, gain, virial_per_impulse, velocity_time, squared_time};
    return result;
}

#define HOLD_VELOCITIES HOLD(holding(hold_velocities, 1, 0, 0, 0))
#define HOLD_POSITIONS(inverse_time, weight) HOLD(holding(hold_positions, inverse_time, weight, 0, 0))
#define HOLD_BY_FORCES(time, squared_time) \
    HOLD(holding(hold_by_forces, 1 / squared_time, 1 / squared_time, time, squared_time))

FUNCTION Mover load_mover(CONTEXT, uint atom, uint place) {
    const struct Kind kind = kinds[kind_of[atom]];
    const Real3 force = load_force(forces + slot_in(place));
    Mover mover = {{0}, {0}, {force.x, force.y, force.z}};
    FOR_EACH_AXIS {
        mover.position[axis] = mover.start[axis] = positions[state_index(axis, atom)];
        mover.velocity[axis] = velocities[state_index(axis, atom)];
    }
    mover.inverse_mass = kind.inverse_mass;
    mover.mass = kind.mass;
    mover.groups = kind.groups;
    mover.type = kind.label & label_type_mask;
    mover.index = system_indices[atom];
#if HAS_FRICTION
#if DOUBLE_PRECISION
    const struct RandomNormals noise = random_normals(layout.seed, stream_friction, control->step, mover.index);
#else
    const struct RandomSingleNormals noise =
        random_single_normals(layout.seed, stream_friction, control->step, mover.index);
#endif
    FOR_EACH_AXIS { mover.noise[axis] = noise.value[axis]; }
    mover.damping = kind.damping;
    find_bath_target(PASS, kind.bath, time_now(), &mover.thermal_energy);
#endif
    return mover;
}

/// The force is cleared once the next step is under way.
FUNCTION void store_mover(CONTEXT, const struct Cell cell, const Mover* mover, uint atom, uint place,
                          const uint stores) {
    double move_squared = 0;
    FOR_EACH_AXIS {
        if (stores & stores_velocity) {
            velocities[state_index(axis, atom)] = mover->velocity[axis];
        }
        if (stores & stores_position) {
            positions[state_index(axis, atom)] = mover->position[axis];
            const double move = mover->position[axis] - mover->start[axis];
            move_squared += move * move;
        }
    }
    if (stores & publishes) {
        publish(PASS, cell, atom, place, mover->position);
        set_force(forces + slot_in(place), 0, 0, 0);
    } else if (stores & stores_force) {
        set_force(forces + slot_in(place), mover->force[0], mover->force[1], mover->force[2]);
    }
    if (!isfinite(mover->force[0] + mover->force[1] + mover->force[2])) {
        report_fault(control, fault_force, mover->index);
    } else if (!(move_squared <= layout.longest_move_squared)) {
        report_fault(control, fault_runaway, mover->index);
    }
}

FUNCTION Real3 difference_of(const double* to, const double* from) {
    return real3(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
}

/// What the constraints are to correct.
FUNCTION void held_vector(const Mover* mover, const Holding hold, double* vector) {
    FOR_EACH_AXIS {
        vector[axis] = hold.kind == hold_velocities ? mover->velocity[axis] : mover->position[axis];
        if (hold.kind == hold_by_forces) {
            vector[axis] += hold.velocity_time * mover->velocity[axis] +
                            hold.squared_time * mover->inverse_mass * mover->force[axis];
        }
    }
}

FUNCTION void shift_mover(Mover* mover, Real3 shift, const Holding hold) {
    const real parts[3] = {shift.x, shift.y, shift.z};
    FOR_EACH_AXIS {
        if (hold.kind == hold_positions) {
            mover->position[axis] += parts[axis];
        }
        if (hold.kind == hold_by_forces) {
            mover->force[axis] += mover->mass * (parts[axis] * hold.gain);
        } else {
            mover->velocity[axis] += parts[axis] * hold.gain;
        }
    }
}

enum { largest_unit = 5 };

/// A unit is a free atom or a cluster of constraints, whose atoms are never split by the box.
typedef struct {
    Mover movers[largest_unit];
    uint places[largest_unit];
    uint first_atom, atom_stride;
    GLOBAL const real* row;
    struct Cell cell;
} Unit;

/// Returns whether this thread has such a unit to update.
FUNCTION bool load_unit(CONTEXT, Unit* unit, const struct UnitRun run, const int size) {
    const uint index = global_id() - run.first_thread;
    if (index >= run.count) {
        return false;
    }
    unit->cell = control->cell;
    unit->first_atom = run.first_atom + index;
    unit->atom_stride = run.count;
    unit->row = parameters + (size > 1 ? unit_rows[global_id()] : 0);
#pragma unroll
    for (int k = 0; k < size; ++k) {
        unit->places[k] = places[unit->first_atom + k * run.count];
        unit->movers[k] = load_mover(PASS, unit->first_atom + k * run.count, unit->places[k]);
    }
    return !control->halted;
}

FUNCTION void store_unit(CONTEXT, const Unit* unit, const int size, const uint stores) {
#pragma unroll
    for (int k = 0; k < size; ++k) {
        store_mover(PASS, unit->cell, unit->movers + k, unit->first_atom + k * unit->atom_stride, unit->places[k],
                    stores);
    }
}

FUNCTION void hold_unit(CONTEXT, Unit* unit, const int form, const int size, const Holding hold, real* virial) {
    if (size == 1) {
        return;
    }
    Mover* movers = unit->movers;
    Real3 arms[largest_unit], differences[largest_unit], shifts[largest_unit];
    double first[3], other[3];
    held_vector(movers, hold, first);
#pragma unroll
    for (int k = 1; k < size; ++k) {
        held_vector(movers + k, hold, other);
        arms[k - 1] = difference_of(movers[k].start, movers[0].start);
        differences[k - 1] = difference_of(other, first);
    }
    real outcome[7];  // A virial, and the measure of failure.
    correct_cluster(PASS, 2 * form + (hold.kind != hold_velocities), arms, differences, unit->row, shifts, outcome);
    if (!(outcome[6] < 1)) {
        report_fault(control, fault_constraint, movers[0].index);
        return;
    }
#pragma unroll
    for (int k = 0; k < size; ++k) {
        shift_mover(movers + k, shifts[k], hold);
    }
#pragma unroll
    for (int k = 0; k < 6; ++k) {
        virial[k] += hold.virial_per_impulse * outcome[k];
    }
}

#define ADD_VIRIAL(may_have_it)                                   \
    for (int k = 0; k < (may_have_it && argument ? 6 : 0); ++k) { \
        add_to_sum(sum_virial + k, virial[k]);                    \
    }

#define MOVE(number) _Pragma("unroll") for (int k = 0; k < size; ++k) move_mover(number, unit.movers + k);
#define HOLD(how) hold_unit(PASS, &unit, form, size, how, virial);
#define UPDATE_UNIT(run, segment, its_form, its_size) \
    update_unit_##segment(PASS, layout.units[run], its_form, its_size, virial, partial);

/// The last thread only keeps the books.
#define UNIT_KERNEL(segment, stores, has_virial, work, flushes)                                            \
    FUNCTION void update_unit_##segment(CONTEXT, const struct UnitRun run, const int form, const int size, \
                                        real* virial, double* partial) {                                   \
        Unit unit;                                                                                         \
        if (load_unit(PASS, &unit, run, size)) {                                                           \
            work;                                                                                          \
            store_unit(PASS, &unit, size, stores);                                                         \
        }                                                                                                  \
    }                                                                                                      \
    KERNEL(term_group) void update_units_##segment(CONTEXT) {                                              \
        DECLARE_LANE_SCRATCH(term_group);                                                                  \
        real virial[6] = {0};                                                                              \
        double partial[PARTIAL_COUNT] = {0};                                                               \
        if (global_id() == group_count() * term_group - 1) {                                               \
            enter_stage(control, stage_update);                                                            \
        }                                                                                                  \
        EACH_UNIT(UPDATE_UNIT, segment)                                                                    \
        ADD_VIRIAL(has_virial)                                                                             \
        flushes;                                                                                           \
    }
EACH_SEGMENT(UNIT_KERNEL)
#undef MOVE
#undef HOLD
