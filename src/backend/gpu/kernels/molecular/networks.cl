// The same update for atoms in networks of constraints. A group takes a bundle of whole networks, and sweeps over their
// bonds colour by colour. The atoms stay in global memory, since a network can be of any size.

#define FOR_EACH_ATOM for (uint atom = bundle.first_atom + local_id(); atom < bundle.end_atom; atom += brick_group)
#define FOR_EACH_BOND(first_colour, end_colour) \
    for (uint bond = colour_starts[first_colour] + local_id(); bond < colour_starts[end_colour]; bond += brick_group)
#define linked(atom) ((atom)-layout.first_linked_atom)

FUNCTION Mover resume_mover(CONTEXT, uint atom) {
    Mover mover = load_mover(PASS, atom, places[atom]);
    FOR_EACH_AXIS { mover.start[axis] = starts[3 * (size_t)linked(atom) + axis]; }
    return mover;
}

FUNCTION void pause_mover(CONTEXT, const Mover* mover, uint atom) {
    FOR_EACH_AXIS {
        positions[state_index(axis, atom)] = mover->position[axis];
        velocities[state_index(axis, atom)] = mover->velocity[axis];
    }
    if (HAS_PROGRAM) {
        set_force(forces + slot_in(places[atom]), mover->force[0], mover->force[1], mover->force[2]);
    }
}

/// A network may run through the box and into itself.
FUNCTION real4 bond_vector(CONTEXT, double* d, bool wraps) {
    if (wraps) {
        TRANSFORM(control->cell.inverse_edges, d[0], d[1], d[2]);
        FOR_EACH_AXIS { d[axis] -= is_open(axis) ? 0 : rint(d[axis]); }
        TRANSFORM(control->cell.edges, d[0], d[1], d[2]);
    }
    const real4 result = {(real)d[0], (real)d[1], (real)d[2], 0};
    return result;
}

FUNCTION void measure_bond(CONTEXT, uint bond, const Holding hold) {
    const Mover first = resume_mover(PASS, bond_ends[bond].x);
    const Mover second = resume_mover(PASS, bond_ends[bond].y);
    double arm[3], from[3], difference[3];
    held_vector(&first, hold, from);
    held_vector(&second, hold, difference);
    FOR_EACH_AXIS {
        arm[axis] = second.start[axis] - first.start[axis];
        difference[axis] -= from[axis];
    }
    bond_arms[bond] = bond_vector(PASS, arm, true);
    bond_differences[bond] = bond_vector(PASS, difference, hold.kind != hold_velocities);
}

/// Returns whether the bond was still off. The fourth component of an arm sums its pushes.
FUNCTION bool relax_bond(CONTEXT, uint bond, bool of_positions) {
    const uint2 ends = bond_ends[bond];
    const real4 facts = bond_facts[bond];  // Squared length, weight, and the inverse masses.
    const real4 difference = bond_differences[bond];
    real4 arm = bond_arms[bond], first = network_shifts[linked(ends.x)], second = network_shifts[linked(ends.y)];
    const Real3 moved = real3(difference.x + (second.x - first.x), difference.y + (second.y - first.y),
                              difference.z + (second.z - first.z));
    BondCorrection correction;
    correct_bond(PASS, of_positions, real3(arm.x, arm.y, arm.z), moved, facts.x, facts.y, &correction);
    const real back = -correction.push * facts.z, forth = correction.push * facts.w;
    first.x += back * arm.x, first.y += back * arm.y, first.z += back * arm.z;
    second.x += forth * arm.x, second.y += forth * arm.y, second.z += forth * arm.z;
    arm.w += correction.push;
    network_shifts[linked(ends.x)] = first;
    network_shifts[linked(ends.y)] = second;
    bond_arms[bond] = arm;
    return !(correction.error <= NETWORK_TOLERANCE);
}

/// `unmet` has room for three sweeps' verdicts: the last, the present and the next. Each is an atom, or NO_ATOM.
FUNCTION void hold_bundle(CONTEXT, const struct Bundle bundle, IN_SHARED uint* unmet, const Holding hold,
                          real* virial) {
    const real4 none = {0, 0, 0, 0};
    sync_group_globally();
    FOR_EACH_BOND(bundle.first_colour, bundle.end_colour) { measure_bond(PASS, bond, hold); }
    FOR_EACH_ATOM { network_shifts[linked(atom)] = none; }
    unmet[0] = NO_ATOM;
    sync_group_globally();
    uint culprit = 0;
    for (int sweep = 0; sweep < MOST_SWEEPS && culprit != NO_ATOM; ++sweep) {
        unmet[(sweep + 1) % 3] = NO_ATOM;
        for (uint colour = bundle.first_colour; colour < bundle.end_colour; ++colour) {
            FOR_EACH_BOND(colour, colour + 1) {
                if (relax_bond(PASS, bond, hold.kind != hold_velocities)) {
                    unmet[sweep % 3] = bond_ends[bond].x;
                }
            }
            sync_group_globally();
        }
        culprit = unmet[sweep % 3];
    }
    if (culprit != NO_ATOM) {
        report_fault(control, fault_constraint, system_indices[culprit]);
    } else {
        FOR_EACH_ATOM {
            Mover mover = resume_mover(PASS, atom);
            const real4 shift = network_shifts[linked(atom)];
            shift_mover(&mover, real3(shift.x, shift.y, shift.z), hold);
            pause_mover(PASS, &mover, atom);
        }
        FOR_EACH_BOND(bundle.first_colour, bundle.end_colour) {
            const real4 arm = bond_arms[bond];
            add_bond_virial(PASS, real3(arm.x, arm.y, arm.z), hold.virial_per_impulse * arm.w, bond_facts[bond].x,
                            virial);
        }
    }
}

/// A halted device gets an empty bundle, which spares the compiler barriers under conditions.
FUNCTION struct Bundle begin_bundle(CONTEXT) {
    const struct Bundle empty = {0, 0, 0, 0};
    const struct Bundle bundle = control->halted ? empty : bundles[group_id()];
    FOR_EACH_ATOM {
        FOR_EACH_AXIS { starts[3 * (size_t)linked(atom) + axis] = positions[state_index(axis, atom)]; }
    }
    return bundle;
}

#define MOVE(number)                            \
    FOR_EACH_ATOM {                             \
        Mover mover = resume_mover(PASS, atom); \
        move_mover(number, &mover);             \
        pause_mover(PASS, &mover, atom);        \
    }
#define HOLD(how) hold_bundle(PASS, bundle, unmet, how, virial);
#define NETWORK_KERNEL(segment, stores, has_virial, work, flushes)                \
    KERNEL(brick_group) void update_networks_##segment(CONTEXT) {                 \
        DECLARE_LANE_SCRATCH(brick_group);                                        \
        SHARED uint unmet[3];                                                     \
        real virial[6] = {0};                                                     \
        double partial[PARTIAL_COUNT] = {0};                                      \
        const struct Bundle bundle = begin_bundle(PASS);                          \
        work;                                                                     \
        FOR_EACH_ATOM {                                                           \
            const Mover mover = resume_mover(PASS, atom);                         \
            store_mover(PASS, control->cell, &mover, atom, places[atom], stores); \
        }                                                                         \
        ADD_VIRIAL(has_virial)                                                    \
        flushes;                                                                  \
    }
EACH_SEGMENT(NETWORK_KERNEL)
#undef MOVE
#undef HOLD
