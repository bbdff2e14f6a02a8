// Deals the atoms into slots. A counting sort puts them into bricks of some 200 atoms, and each brick is cut along its
// longest side into slabs, those into rods, and those into clusters that are close to cubes. With SUPERCLUSTERS it
// is first cut in that way into those, and filled up to whole ones with empty clusters.

enum { piece_size = 512, piece_bits = 9, piece_clusters = piece_size / cluster_size };

enum { slots_at_once = SUPERCLUSTERS ? supercluster_size : cluster_size };

#define count_of(brick) brick_counts[(brick)*count_spacing]

FUNCTION uint slots_for(uint atoms) { return (atoms + slots_at_once - 1) / slots_at_once * slots_at_once; }

/// The box that an atom is in, and its brick there. Both come from the same bits, so they agree on a face.
FUNCTION uint locate(CONTEXT, const double* position, GLOBAL uint* image) {
    const Coordinates at = to_coordinates(control->cell, position, 0, 0);
    const Fixed fixed[3] = {at.x, at.y, at.z};
    uint brick = 0;
    *image = 0;
#pragma unroll
    for (int axis = 2; axis >= 0; --axis) {
        const uint top = (uint)(fixed[axis] >> (FIXED_BITS - 32));
        brick = brick * layout.bricks[axis] + mul_hi(top << image_bits(axis), layout.bricks[axis]);
        *image |= image_field(axis, (int)((ulong)top >> (32 - image_bits(axis))));
    }
    return brick;
}

KERNEL(brick_group) void bin_atoms(CONTEXT) {
    const uint atom = global_id();
    if (atom == 0) {
        enter_stage(control, stage_search);
    }
    if (atom < layout.atom_count && !has_fault()) {
        double position[3];
        load_position(PASS, atom, position);
        const uint brick = locate(PASS, position, places + atom);
        bins[atom] = make_uint2(brick, atomic_add(&count_of(brick), 1));
    }
}

/// One group finds each brick's first cluster, and notes the box that the lists are made for.
KERNEL(brick_group) void scan_bricks(CONTEXT) {
    SHARED uint totals[brick_group];
    const uint share = (brick_count(PASS) + brick_group - 1) / brick_group;
    const uint first = local_id() * share;
    const uint end = min(first + share, brick_count(PASS));
    uint clusters = 0;
    for (uint brick = first; brick < end; ++brick) {
        clusters += slots_for(count_of(brick)) / cluster_size;
    }
    totals[local_id()] = clusters;
    sync_group();
    uint start = 0;
    for (uint earlier = 0; earlier < local_id(); ++earlier) {
        start += totals[earlier];
    }
    for (uint brick = first; brick < end; ++brick) {
        brick_starts[brick] = start;
        brick_sizes[brick] = count_of(brick);
        start += slots_for(count_of(brick)) / cluster_size;
        count_of(brick) = 0;
    }
    if (local_id() == brick_group - 1) {
        brick_starts[brick_count(PASS)] = start;
        control->searched_cell = control->cell;
        control->allowed_move_squared = layout.skin * layout.skin / 4;
        if (!control->halted && control->requests == halt_stale) {
            control->requests = 0;  // No forces have come from the stale list.
        }
        if (control->requests == 0) {
            control->searched_step = control->step + 1;
            ++control->searches;
        }
        FOR_EACH_AXIS {
            if (!(height(&control->cell, axis) >= layout.least_heights[axis])) {
                atomic_or(&control->requests, halt_shrunk);
            }
        }
    }
}

KERNEL(brick_group) void fill_bricks(CONTEXT) {
    const uint atom = global_id();
    if (atom < layout.atom_count && !has_fault()) {
        occupants[brick_starts[bins[atom].x] * cluster_size + bins[atom].y] = atom;
    }
}

/// Places in a brick came from atomics. This gives each atom its rank there instead, for a second filling.
KERNEL(brick_group) void rank_in_bricks(CONTEXT) {
    const uint atom = global_id();
    if (atom < layout.atom_count && !has_fault()) {
        const uint brick = bins[atom].x;
        uint rank = 0;
        for (uint k = 0; k < brick_sizes[brick]; ++k) {
            rank += occupants[brick_starts[brick] * cluster_size + k] < atom;
        }
        bins[atom].y = rank;
    }
}

/// A brick's atoms while they are arranged. A segment is a run of units, which are clusters or superclusters. It is
/// named by its first and its count.
typedef struct {
    uint where[3][piece_size];  ///< Cartesian, in 23 bits.
    uint atom[piece_size];
    uint4 key_quads[piece_size / 4];  ///< By present position; the low bits name the member. All ones past the end.
    ushort position[piece_size];
    uchar first[piece_size], count[piece_size];
    uint low[piece_clusters][3], high[piece_clusters][3];
} Piece;

#define key_at(piece, position) ((IN_SHARED uint*)(piece)->key_quads)[position]
#define FOR_EACH_MEMBER for (uint member = local_id(); member < size; member += brick_group)

/// Sorts each segment by its keys, and cuts it into `parts`. A unit has `unit` atoms.
FUNCTION void rank_member(IN_SHARED Piece* piece, uint size, uint unit, uint member, uint parts) {
    const uint first = piece->first[member];
    const uint count = piece->count[member];
    const uint own = key_at(piece, piece->position[member]);
    const uint end = min((first + count) * unit, size);
    uint rank = 0;
    for (uint quad = first * unit / 4; quad < (end + 3) / 4; ++quad) {
        const uint4 keys = piece->key_quads[quad];
        rank += (keys.x < own) + (keys.y < own) + (keys.z < own) + (keys.w < own);
    }
    const uint part = (rank / unit * parts + parts - 1) / count;
    piece->position[member] = first * unit + rank;
    piece->first[member] = first + part * count / parts;
    piece->count[member] = (part + 1) * count / parts - part * count / parts;
}

/// Gives a member its key along its segment's longest side. Returns into how many parts the segment is to be cut.
FUNCTION uint choose_cut(IN_SHARED Piece* piece, uint member, int cuts_left) {
    const uint first = piece->first[member];
    const uint count = piece->count[member];
    float side[3];
    FOR_EACH_AXIS { side[axis] = piece->high[first][axis] - piece->low[first][axis] + 1; }
    const int longest = side[0] >= fmax(side[1], side[2]) ? 0 : side[1] >= side[2] ? 1 : 2;
    key_at(piece, piece->position[member]) = piece->where[longest][member] << piece_bits | member;
    const float a = fmax(side[0], fmax(side[1], side[2]));
    const float c = fmin(side[0], fmin(side[1], side[2]));
    const float b = side[0] + side[1] + side[2] - a - c;
    const float flat = sqrt(count * a / b);
    const float parts = cuts_left == 1 ? count : cuts_left == 2 ? flat : fmin(flat, cbrt(count * a / b * a / c));
    return max(min((uint)(parts + 0.5f), count), 1u);
}

FUNCTION void cut_segments(IN_SHARED Piece* piece, uint size, uint unit, int cuts_left) {
    if (local_id() < 3 * piece_clusters) {
        piece->low[local_id() / 3][local_id() % 3] = ~0u;
        piece->high[local_id() / 3][local_id() % 3] = 0;
    }
    sync_group();
    FOR_EACH_MEMBER {
        FOR_EACH_AXIS {
            atomic_min(&piece->low[piece->first[member]][axis], piece->where[axis][member]);
            atomic_max(&piece->high[piece->first[member]][axis], piece->where[axis][member]);
        }
    }
    sync_group();
    uint parts = 0;  // A byte for each of this thread's members.
    FOR_EACH_MEMBER { parts |= choose_cut(piece, member, cuts_left) << member / brick_group * 8; }
    sync_group();
    FOR_EACH_MEMBER { rank_member(piece, size, unit, member, parts >> member / brick_group * 8 & 0xff); }
}

FUNCTION void cut_into_units(IN_SHARED Piece* piece, uint size, uint unit) {
#pragma unroll 1
    for (int cuts_left = 3; cuts_left > 0; --cuts_left) {
        cut_segments(piece, size, unit, cuts_left);
    }
}

FUNCTION void cut_into_clusters(IN_SHARED Piece* piece, uint size) {
    if (SUPERCLUSTERS) {
        cut_into_units(piece, size, supercluster_size);
        FOR_EACH_MEMBER {
            const uint first_atom = piece->first[member] * supercluster_size;
            piece->first[member] = first_atom / cluster_size;
            piece->count[member] = (min(size - first_atom, (uint)supercluster_size) + cluster_size - 1) / cluster_size;
        }
    }
    cut_into_units(piece, size, cluster_size);
}

/// How many boxes an atom is from the place that its coordinates name.
FUNCTION uint4 fold_of(CONTEXT, uint atom, Coordinates now) {
    const Fixed inside[3] = {now.x << IMAGE_BITS_X, now.y << IMAGE_BITS_Y, now.z << IMAGE_BITS_Z};
    double position[3], fraction[3];
    load_position(PASS, atom, position);
    to_fractions(control->cell, position, fraction);
    uint fold[3];
    FOR_EACH_AXIS { fold[axis] = (uint)(long)rint(fraction[axis] - (double)inside[axis] * FIXED_UNIT); }
    return make_uint4(fold[0], fold[1], fold[2], 0);
}

FUNCTION Coordinates fresh_coordinates(CONTEXT, uint atom) {
    double position[3];
    load_position(PASS, atom, position);
    return to_coordinates(control->cell, position, places[atom], charges[atom]);
}

FUNCTION void load_piece(CONTEXT, IN_SHARED Piece* piece, uint first_slot, uint size) {
    const Edges edges = unit_edges(&control->cell, true);
    const Coordinates origin = fresh_coordinates(PASS, occupants[first_slot]);
    GLOBAL const double* box = control->cell.edges;
    const double sides[3] = {box[0], box[1] + fabs(box[3]), box[2] + fabs(box[4]) + fabs(box[5])};
    real widest = 0;
    FOR_EACH_AXIS { widest += sides[axis] * stretch_of(control->cell, axis) / layout.bricks[axis]; }
    FOR_EACH_MEMBER {
        const uint atom = occupants[first_slot + member];
        const Real3 d = scaled(0x1p21f / widest, listed_offset(edges, origin, fresh_coordinates(PASS, atom), 0));
        piece->where[0][member] = (int)d.x + (1 << 22);
        piece->where[1][member] = (int)d.y + (1 << 22);
        piece->where[2][member] = (int)d.z + (1 << 22);
        piece->atom[member] = atom;
        piece->position[member] = member;
        piece->first[member] = 0;
        piece->count[member] = slots_for(size) / slots_at_once;
    }
    if (size + local_id() < (size + 3) / 4 * 4) {
        key_at(piece, size + local_id()) = ~0u;
    }
}

FUNCTION void store_piece(CONTEXT, IN_SHARED Piece* piece, uint first_slot, uint size) {
    FOR_EACH_MEMBER {
        const uint atom = piece->atom[member];
        const uint slot = first_slot + piece->position[member];
        const Coordinates now = fresh_coordinates(PASS, atom);
        coordinates[slot] = now;
        if (EXACT_LISTS) {
            searched_at[atom] = now;
        }
        if (FOLDED) {
            folds[slot] = fold_of(PASS, atom, now);
        }
        occupants[slot] = atom;
        labels[slot] = kinds[kind_of[atom]].label;
        set_force(forces + slot, 0, 0, 0);
    }
    if (size + local_id() < slots_for(size)) {
        occupants[first_slot + size + local_id()] = NO_ATOM;
        labels[first_slot + size + local_id()] = EMPTY_LABEL;
    }
}

/// The centre and the half sides of a box around `size` atoms.
FUNCTION void enclose(CONTEXT, uint first_slot, uint size, GLOBAL Coordinates* middle, GLOBAL float4* halves) {
    GLOBAL const Coordinates* members = coordinates + first_slot;
    Coordinates low = members[0];
    Coordinates high = low;
    for (uint k = 0; k < size; ++k) {
        const Coordinates at = members[k];
        low.x = min(low.x, at.x), low.y = min(low.y, at.y), low.z = min(low.z, at.z);
        high.x = max(high.x, at.x), high.y = max(high.y, at.y), high.z = max(high.z, at.z);
    }
    Coordinates centre = low;
    centre.x += (high.x - low.x) / 2, centre.y += (high.y - low.y) / 2, centre.z += (high.z - low.z) / 2;
    const Edges edges = unit_edges(&control->cell, true);
    float4 sides = make_float4(0, 0, 0, 0);
    for (uint k = 0; k < size; ++k) {
        const Real3 d = listed_offset(edges, centre, members[k], 0);
        sides = make_float4(fmax(sides.x, (float)fabs(d.x)), fmax(sides.y, (float)fabs(d.y)),
                            fmax(sides.z, (float)fabs(d.z)), 0);
    }
    *middle = centre;
    *halves = sides;
}

/// `atoms` is how many the piece has from this cluster on.
FUNCTION void describe_cluster(CONTEXT, uint cluster, int atoms) {
    const uint first_slot = cluster * cluster_size;
    const uint size = min(max(atoms, 0), (int)cluster_size);
    uint active = 0;
    for (uint k = 0; k < size; ++k) {
        active += !is_inert(labels[first_slot + k]);
    }
    cluster_sizes[cluster] = make_uint2(size, active);
    enclose(PASS, first_slot, size, centres + cluster, half_sides + cluster);
    if (SUPERCLUSTERS && first_slot % supercluster_size == 0) {
        const uint index = first_slot / supercluster_size;
        enclose(PASS, first_slot, min(atoms, (int)supercluster_size), super_centres + index, super_half_sides + index);
    }
}

/// One group for each brick. An overfull one is done in pieces, whose clusters are less compact.
KERNEL(brick_group) void arrange_bricks(CONTEXT) {
    SHARED Piece piece;
    const uint atoms = has_fault() ? 0 : brick_sizes[group_id()];
    for (uint done = 0; done < atoms; done += piece_size) {
        const uint size = min(atoms - done, (uint)piece_size);
        const uint first_slot = brick_starts[group_id()] * cluster_size + done;
        load_piece(PASS, &piece, first_slot, size);
        cut_into_clusters(&piece, size);
        sync_group();
        FOR_EACH_MEMBER {
            const uint inert = is_inert(kinds[kind_of[piece.atom[member]]].label);
            key_at(&piece, piece.position[member]) = inert << piece_bits | piece.position[member];
        }
        sync_group_globally();
        FOR_EACH_MEMBER { rank_member(&piece, size, cluster_size, member, 1); }
        store_piece(PASS, &piece, first_slot, size);
        FOR_EACH_MEMBER { places[piece.atom[member]] |= first_slot + piece.position[member]; }
        sync_group_globally();
        if (local_id() * cluster_size < slots_for(size)) {
            describe_cluster(PASS, first_slot / cluster_size + local_id(), (int)size - (int)local_id() * cluster_size);
        }
    }
}
