// Geometry and bookkeeping that all kernels of a molecular run use.
//
// Coordinates are fixed-point fractions of a period of 2^IMAGE_BITS boxes, with the charge as the fourth word. The
// period is over twice as long as any listed separation, so integer overflow does the periodic wrap. In all but small
// boxes it is the box itself. An atom's `place` is its slot and the image that put it inside the box at the last
// search. If the run is FOLDED, "box" here means the real one with its edges stretched, as Folding describes.

#define IMAGE_SHIFT_X (mask_shift - IMAGE_BITS_X)
#define IMAGE_SHIFT_Y (IMAGE_SHIFT_X - IMAGE_BITS_Y)
#define IMAGE_SHIFT_Z (IMAGE_SHIFT_Y - IMAGE_BITS_Z)
#define image_bits(axis) ((axis) == 0 ? IMAGE_BITS_X : (axis) == 1 ? IMAGE_BITS_Y : IMAGE_BITS_Z)
#define image_shift(axis) ((axis) == 0 ? IMAGE_SHIFT_X : (axis) == 1 ? IMAGE_SHIFT_Y : IMAGE_SHIFT_Z)
#define slot_in(word) ((word) & ((1u << IMAGE_SHIFT_Z) - 1))
#define FIXED_BITS (8 * (int)sizeof(Fixed))
#define FIXED_UNIT (DOUBLE_PRECISION ? 0x1p-64 : 0x1p-32)
#define NUMBER(index) numbers[index]
#define NO_ATOM 0xffffffffu
#define state_index(axis, atom) ((size_t)(axis)*layout.stride + (atom))
#define time_now() (layout.time_at_step_zero + (double)control->step * layout.time_step)
#define is_inert(label) ((label) >> label_inert_shift)
#define is_open(axis) (FOLDED && control->cell.open_axes >> (axis)&1)
#define stretch_of(cell, axis) (FOLDED ? (cell).stretches[axis] : 1.0)
#define wants_atom_values() (control->wants_atom_values != 0)
#define EMPTY_LABEL (2u << label_inert_shift)

#if DOUBLE_PRECISION
#define as_real(word) as_double(word)
#define as_word(number) as_ulong(number)
#else
#define as_real(word) as_float(word)
#define as_word(number) as_uint(number)
#endif

/// The image part of an entry or a place.
FUNCTION uint image_field(int axis, int image) { return (image & ((1u << image_bits(axis)) - 1)) << image_shift(axis); }

typedef struct {
    real at[6];
} Edges;

/// The edges for one unit of fixed-point numbers that span the period, or else the real box.
FUNCTION Edges unit_edges(GLOBAL const struct Cell* cell, bool spans_period) {
    Edges edges;
#pragma unroll
    for (int k = 0; k < (TILTED ? 6 : 3); ++k) {
        const int axis = k < 3 ? k : k == 3 ? 1 : 2;
        edges.at[k] = (real)(cell->edges[k] * (spans_period ? stretch_of(*cell, axis) : 1.0)) *
                      (real)(FIXED_UNIT * (spans_period ? 1 << image_bits(axis) : 1));
    }
    return edges;
}

FUNCTION Real3 to_length(const Edges edges, Fixed x, Fixed y, Fixed z) {
    Real3 d = real3((real)(SignedFixed)x, (real)(SignedFixed)y, (real)(SignedFixed)z);
    TRANSFORM(edges.at, d.x, d.y, d.z);
    return d;
}

/// From `origin` to the image of `other` that `entry` names. The edges span the period.
FUNCTION Real3 listed_offset(const Edges edges, Coordinates origin, Coordinates other, uint entry) {
    return to_length(edges, other.x - origin.x + image_offset(entry, IMAGE_SHIFT_X, IMAGE_BITS_X),
                     other.y - origin.y + image_offset(entry, IMAGE_SHIFT_Y, IMAGE_BITS_Y),
                     other.z - origin.z + image_offset(entry, IMAGE_SHIFT_Z, IMAGE_BITS_Z));
}

/// From `origin` to the nearest image of `other`, unless the run is folded. The edges span one box.
FUNCTION Real3 nearest_offset(const Edges edges, Coordinates origin, Coordinates other) {
    return to_length(edges, (other.x - origin.x) << IMAGE_BITS_X, (other.y - origin.y) << IMAGE_BITS_Y,
                     (other.z - origin.z) << IMAGE_BITS_Z);
}

/// From a point to the nearest image of an atom, in any run.
FUNCTION Real3 unfolded_offset(CONTEXT, const double* point, uint atom) {
    double d[3], turns[3];
    FOR_EACH_AXIS { d[axis] = turns[axis] = positions[state_index(axis, atom)] - point[axis]; }
    TRANSFORM(control->cell.inverse_edges, turns[0], turns[1], turns[2]);
    FOR_EACH_AXIS { turns[axis] = is_open(axis) ? 0 : rint(turns[axis]); }
    TRANSFORM(control->cell.edges, turns[0], turns[1], turns[2]);
    return real3(d[0] - turns[0], d[1] - turns[1], d[2] - turns[2]);
}

FUNCTION void load_position(CONTEXT, uint atom, double* position) {
    FOR_EACH_AXIS { position[axis] = positions[state_index(axis, atom)]; }
}

/// From the atom in one slot to the nearest image of that in another.
FUNCTION Real3 nearest_arm(CONTEXT, const Edges edges, uint from, uint to) {
    if (!FOLDED) {
        return nearest_offset(edges, coordinates[from], coordinates[to]);
    }
    double start[3];
    load_position(PASS, occupants[from], start);
    return unfolded_offset(PASS, start, occupants[to]);
}

/// The shortest image of a separation that spans at most half of each periodic edge.
FUNCTION Real3 shortened(CONTEXT, const Edges edges, Real3 nearest) {
    Real3 shortest = nearest;
    // In a tilted box another image may be nearer, but only if this one is over half of a diagonal element.
    const real box = 1 / FIXED_UNIT;
    const real safe = (real)0.5 * box * fmin(edges.at[0], fmin(edges.at[1], edges.at[2]));
    if (TILTED && squared_length(nearest) > safe * safe) {
#pragma unroll 1
        for (int index = 0; index < 27; ++index) {
            Real3 d = real3(is_open(0) ? 0 : (index % 3 - 1) * box, is_open(1) ? 0 : (index / 3 % 3 - 1) * box,
                            is_open(2) ? 0 : (index / 9 - 1) * box);
            TRANSFORM(edges.at, d.x, d.y, d.z);
            add_scaled(&d, 1, nearest);
            if (squared_length(d) < squared_length(shortest)) {
                shortest = d;
            }
        }
    }
    return shortest;
}

FUNCTION Real3 shortest_arm(CONTEXT, const Edges edges, uint from, uint to) {
    return shortened(PASS, edges, nearest_arm(PASS, edges, from, to));
}

FUNCTION void to_fractions(const struct Cell cell, const double* position, double* fraction) {
    FOR_EACH_AXIS { fraction[axis] = position[axis] - cell.origin[axis]; }
    TRANSFORM(cell.inverse_edges, fraction[0], fraction[1], fraction[2]);
    FOR_EACH_AXIS { fraction[axis] /= stretch_of(cell, axis); }
}

FUNCTION Coordinates to_coordinates(const struct Cell cell, const double* position, uint place, real charge) {
    double fraction[3];
    to_fractions(cell, position, fraction);
    Fixed fixed[3];
    FOR_EACH_AXIS {
        fixed[axis] = to_fixed(fraction[axis] / (1 << image_bits(axis))) -
                      image_offset(place, image_shift(axis), image_bits(axis));
    }
    Coordinates result;
    result.x = fixed[0];
    result.y = fixed[1];
    result.z = fixed[2];
    result.w = as_word(charge);
    return result;
}

/// The distance between the two faces that an edge of the real box joins.
FUNCTION double height(GLOBAL const struct Cell* cell, int axis) {
    GLOBAL const double* inverse = cell->inverse_edges;
    const double second = axis == 0 ? inverse[3] : axis == 1 ? inverse[5] : 0;
    const double third = axis == 0 ? inverse[4] : 0;
    return TILTED ? rsqrt(inverse[axis] * inverse[axis] + second * second + third * third) : cell->edges[axis];
}

FUNCTION uint brick_count(CONTEXT) { return layout.bricks[0] * layout.bricks[1] * layout.bricks[2]; }

/// Adds a whole team's values to one of the sums. All threads of the group must call.
#define add_to_sum(index, value)                                                    \
    {                                                                               \
        const double team_total = sum_lanes((double)(value), team_size);            \
        if (local_id() % team_size == 0 && team_total != 0) {                       \
            add_to_parts(sums + (index), sum_copies, layout.sum_count, team_total); \
        }                                                                           \
    }

/// Adds a share of a virial and, in the seventh place, an energy to the values of the atom in a slot.
FUNCTION void add_atom_values(CONTEXT, uint slot, const real* values, real share) {
#pragma unroll
    for (int k = 0; k < 7; ++k) {
        if (values[k] != 0) {
            const size_t atom = system_indices[occupants[slot]];
            atomic_add_double(atom_values + (k < 6 ? layout.atom_count + 6 * atom + k : atom),
                              energy_term(share * values[k]));
        }
    }
}

/// Books the time since the last change of stage. For one thread of a launch.
FUNCTION void enter_stage(GLOBAL struct Control* control, uint stage) {
    const ulong now = device_nanoseconds();
    control->stage_nanoseconds[control->stage] += now - control->stage_start;
    control->stage_start = now;
    control->stage = stage;
}

FUNCTION void report_fault(GLOBAL struct Control* control, int fault, uint system_index) {
    atomic_min(&control->faulty_atom[fault], system_index);
    atomic_or(&control->requests, halt_fault);
}

/// After a fault all atoms may be in one spot, and a search would take hours.
#define has_fault() (control->requests & halt_fault)

/// Hands an atom's new position to the force kernels.
FUNCTION void publish(CONTEXT, const struct Cell cell, uint atom, uint place, const double* position) {
    const Coordinates now = to_coordinates(cell, position, place, charges[atom]);
    coordinates[slot_in(place)] = now;
    if (EXACT_LISTS) {
        const Real3 move = listed_offset(unit_edges(&control->searched_cell, true), searched_at[atom], now, 0);
        const float squared = squared_length(move);
        const float allowed = control->allowed_move_squared;
        if (squared > allowed) {
            atomic_or(&control->requests, halt_stale);
        }
        if (squared > allowed / 4 && as_uint(squared) > control->farthest_move) {
            atomic_max(&control->farthest_move, as_uint(squared));
        }
    }
}
