// Half lists of single atoms for each cluster. A rare search makes the outer list, and pruning thins it to the inner.
// Both start with the atoms that have van der Waals terms. The outer list keeps the others at the far end of its room.

enum { queue_size = 64, clusters_per_round = team_size / cluster_size, filter_words = 64 };

/// A cluster's atoms, such that |x - atom|^2 - reach = |x|^2 + dot(x, twice_back) + excess.
typedef struct {
    float twice_back[cluster_size][3];
    float excess[2][cluster_size];  ///< For an x with van der Waals terms, and for an inert one.
} Probes;

FUNCTION Probes load_probes(CONTEXT, const Edges edges, Coordinates origin, uint cluster, struct Reach reach) {
    const uint2 sizes = cluster_sizes[cluster];
    Probes probes;
#pragma unroll
    for (uint k = 0; k < cluster_size; ++k) {
        const Real3 d = listed_offset(edges, origin, coordinates[cluster * cluster_size + k], 0);
        // Shrinking the square outweighs the rounding of the sum.
        const float square = k < sizes.x ? (float)squared_length(d) * (1 - 2e-6f) : INFINITY;
        probes.twice_back[k][0] = -2 * d.x;
        probes.twice_back[k][1] = -2 * d.y;
        probes.twice_back[k][2] = -2 * d.z;
        probes.excess[0][k] = square - (k < sizes.y ? reach.both : reach.charges);
        probes.excess[1][k] = square - reach.charges;
    }
    return probes;
}

FUNCTION bool is_in_reach(const Probes* probes, Real3 offset, bool inert) {
    const float x = offset.x, y = offset.y, z = offset.z;
    float least = INFINITY;
#pragma unroll
    for (int k = 0; k < cluster_size; ++k) {
        const float excess = inert ? probes->excess[1][k] : probes->excess[0][k];
        least = fmin(least, excess + x * probes->twice_back[k][0] + y * probes->twice_back[k][1] +
                                z * probes->twice_back[k][2]);
    }
    return least + x * x + y * y + z * z < 0;
}

#define earlier_lanes(votes) popcount((votes) & ((1u << local_id()) - 1))
#define filter_word(cluster) ((cluster) / 32 % filter_words)

/// Marks, with some false alarms, the clusters that hold a special partner of one of this cluster's atoms.
FUNCTION void fill_filter(CONTEXT, uint cluster, IN_SHARED uint* filter) {
    const uint atom = occupants[cluster * cluster_size + local_id() / clusters_per_round];
    if (atom != NO_ATOM) {
        for (uint k = special_starts[atom] + local_id() % clusters_per_round; k < special_starts[atom + 1];
             k += clusters_per_round) {
            const uint other = slot_in(places[special_partners[k]]) / cluster_size;
            atomic_or(filter + filter_word(other), 1u << other % 32);
        }
    }
}

/// The atoms of `cluster` that are special partners of an entry's atom. Only the nearest image of a partner is.
FUNCTION uint special_mask(CONTEXT, uint cluster, uint entry) {
    const uint atom = occupants[slot_in(entry)];
    const Coordinates b = coordinates[slot_in(entry)];
    uint mask = 0;
    for (uint k = special_starts[atom]; k < special_starts[atom + 1]; ++k) {
        const uint slot = slot_in(places[special_partners[k]]);
        if (slot / cluster_size == cluster) {
            const Coordinates a = coordinates[slot];
            const bool is_nearest = within_half_box(a.x, b.x, entry, IMAGE_SHIFT_X, IMAGE_BITS_X) &&
                                    within_half_box(a.y, b.y, entry, IMAGE_SHIFT_Y, IMAGE_BITS_Y) &&
                                    within_half_box(a.z, b.z, entry, IMAGE_SHIFT_Z, IMAGE_BITS_Z);
            mask |= (uint)is_nearest << slot % cluster_size;
        }
    }
    return mask;
}

/// Within a cluster an atom meets those before it, and half of its own images.
FUNCTION uint own_mask(uint entry) {
    int sign = 0;
    FOR_EACH_AXIS {
        const SignedFixed image = image_offset(entry, image_shift(axis), image_bits(axis));
        sign = image == 0 ? sign : image > 0 ? 1 : -1;
    }
    return (1u << (entry % cluster_size + (sign > 0))) - 1;
}

/// The bricks that a cluster can reach, as runs along x that do not cross a face of the box.
typedef struct {
    int first[3], count[3];
    int runs_per_row;
} Surroundings;

FUNCTION int floor_divide(int a, int b) { return (a >= 0 ? a : a - b + 1) / b; }

FUNCTION Surroundings surroundings_of(CONTEXT, Coordinates centre, float4 sides) {
    GLOBAL const double* inverse = control->cell.inverse_edges;
    const Fixed at[3] = {centre.x, centre.y, centre.z};
    const float spans[3] = {
        sides.x * (float)inverse[0] + sides.y * fabs((float)inverse[3]) + sides.z * fabs((float)inverse[4]),
        sides.y * (float)inverse[1] + sides.z * fabs((float)inverse[5]), sides.z * (float)inverse[2]};
    Surroundings around;
    FOR_EACH_AXIS {
        const int bricks = layout.bricks[axis];
        const float middle = (float)at[axis] * (float)(FIXED_UNIT * (1 << image_bits(axis)));
        const float span = spans[axis] + sqrt(layout.outer.both) / (float)height(&control->cell, axis) + 1e-6f;
        around.first[axis] = (int)floor((middle - span) * bricks);
        around.count[axis] =
            min((int)floor((middle + span) * bricks) - around.first[axis] + 1, bricks << image_bits(axis));
    }
    around.runs_per_row = floor_divide(around.first[0] + around.count[0] - 1, layout.bricks[0]) -
                          floor_divide(around.first[0], layout.bricks[0]) + 1;
    return around;
}

typedef struct {
    uint next, end;  ///< Clusters.
    uint image;
} Run;

FUNCTION Run run_at(CONTEXT, const Surroundings around, int index) {
    const int row = index / around.runs_per_row;
    const int y = around.first[1] + row % around.count[1];
    const int z = around.first[2] + row / around.count[1];
    const int width = layout.bricks[0];
    const int image[3] = {floor_divide(around.first[0], width) + index % around.runs_per_row,
                          floor_divide(y, layout.bricks[1]), floor_divide(z, layout.bricks[2])};
    GLOBAL const uint* starts =
        brick_starts + ((z - image[2] * layout.bricks[2]) * layout.bricks[1] + y - image[1] * layout.bricks[1]) * width;
    const int x = around.first[0] - image[0] * width;
    const Run run = {starts[max(x, 0)], starts[min(x + around.count[0], width)],
                     image_field(0, image[0]) | image_field(1, image[1]) | image_field(2, image[2])};
    return run;
}

/// Whether `cluster` lists the pairs that it has with an image of `other`, and could have any.
FUNCTION bool is_candidate(CONTEXT, const Edges edges, uint cluster, Coordinates centre, float4 sides, uint other,
                           uint image) {
    if (other != cluster && ((cluster + other) & 1) != (cluster < other)) {
        return false;
    }
    const Real3 d = listed_offset(edges, centre, centres[other], image);
    const float4 more = half_sides[other];
    const float x = fmax((float)fabs(d.x) - sides.x - more.x, 0.0f);
    const float y = fmax((float)fabs(d.y) - sides.y - more.y, 0.0f);
    const float z = fmax((float)fabs(d.z) - sides.z - more.z, 0.0f);
    return x * x + y * y + z * z < layout.outer.both;
}

FUNCTION void note_length(GLOBAL struct Control* control, GLOBAL uint* longest, uint length, uint room) {
    if (length > *longest) {
        atomic_max(longest, length);
    }
    if (length > room) {
        atomic_or(&control->requests, halt_overflow);
    }
}

/// One team for each cluster.
KERNEL(team_size) void search_clusters(CONTEXT) {
    DECLARE_LANE_SCRATCH(team_size);
    SHARED uint queue[queue_size];
    SHARED uint filter[filter_words];
    const uint cluster = group_id();
    if (has_fault() || cluster >= brick_starts[brick_count(PASS)]) {
        outer_lengths[cluster] = make_uint2(0, 0);
        return;
    }
    filter[local_id()] = filter[local_id() + team_size] = 0;
    sync_group();
    fill_filter(PASS, cluster, filter);

    const Edges edges = unit_edges(&control->cell, true);
    const Coordinates centre = centres[cluster];
    const float4 sides = half_sides[cluster];
    const Probes probes = load_probes(PASS, edges, centre, cluster, layout.outer);
    const uint members = (1u << cluster_sizes[cluster].x) - 1;
    const Surroundings around = surroundings_of(PASS, centre, sides);
    GLOBAL uint* list = outer_list + (size_t)cluster * layout.outer_room;

    int runs_left = around.runs_per_row * around.count[1] * around.count[2];
    Run run = {0, 0, 0};
    uint head = 0, tail = 0, active = 0, inert = 0;
    for (bool has_more = true; has_more;) {
        if (run.next >= run.end) {
            run = run_at(PASS, around, --runs_left);
        }
        const uint other = run.next + local_id();
        const bool is_near = other < run.end && is_candidate(PASS, edges, cluster, centre, sides, other, run.image);
        const uint near = lane_votes(is_near);
        if (is_near) {
            queue[(tail + earlier_lanes(near)) % queue_size] = other * cluster_size | run.image;
        }
        sync_group();
        tail += popcount(near);
        run.next += team_size;
        has_more = run.next < run.end || runs_left > 0;

        for (; head + (has_more ? clusters_per_round : 1) <= tail; head += clusters_per_round) {
            const uint turn = head + local_id() / cluster_size;
            uint entry = queue[(turn < tail ? turn : head) % queue_size] + local_id() % cluster_size;
            const uint slot = slot_in(entry);
            const uint label = labels[slot];
            uint mask = 0;
            if (turn < tail && label != EMPTY_LABEL &&
                is_in_reach(&probes, listed_offset(edges, centre, coordinates[slot], entry), is_inert(label))) {
                const uint home = slot / cluster_size;
                mask = home == cluster ? members & own_mask(entry) : members;
                if (filter[filter_word(home)] >> home % 32 & 1) {
                    mask &= ~special_mask(PASS, cluster, entry);
                }
            }
            const uint new_active = lane_votes(mask != 0 && !is_inert(label));
            const uint new_inert = lane_votes(mask != 0 && is_inert(label));
            const uint index = is_inert(label) ? layout.outer_room - 1 - inert - earlier_lanes(new_inert)
                                               : active + earlier_lanes(new_active);
            active += popcount(new_active);
            inert += popcount(new_inert);
            if (mask != 0 && active + inert <= layout.outer_room) {
                list[index] = entry | mask << mask_shift;
            }
        }
    }
    if (local_id() == 0) {
        note_length(control, &control->longest_outer, active + inert, layout.outer_room);
        outer_lengths[cluster] = active + inert <= layout.outer_room ? make_uint2(active, inert) : make_uint2(0, 0);
    }
    end_after_syncs();
}

enum { rows_at_once = 4 };

/// One team for each cluster. The inner list is filled up to whole rows with entries that meet no atom.
KERNEL(team_size) void prune_lists(CONTEXT) {
    DECLARE_LANE_SCRATCH(team_size);
    const uint cluster = group_id();
    const uint2 lengths = outer_lengths[cluster];
    const Edges edges = unit_edges(&control->cell, true);
    const Coordinates origin = coordinates[cluster * cluster_size];
    const Probes probes = load_probes(PASS, edges, origin, cluster, layout.inner);
    GLOBAL const Coordinates* all = as_base(coordinates);
    GLOBAL uint* kept = inner_list + (size_t)cluster * layout.inner_room;
    uint length = 0, active = 0;
#pragma unroll
    for (int inert = 0; inert < 2; ++inert) {
        const uint count = inert ? lengths.y : lengths.x;
        GLOBAL const uint* list =
            outer_list + (size_t)cluster * layout.outer_room + (inert ? layout.outer_room - count : 0);
        active = length;
        for (uint first = 0; first < count; first += rows_at_once * team_size) {
            uint entries[rows_at_once];
            Coordinates others[rows_at_once];
#pragma unroll
            for (int row = 0; row < rows_at_once; ++row) {
                const uint index = first + row * team_size + local_id();
                entries[row] = index < count ? load_streaming(list + index) : cluster * cluster_size;
                others[row] = all[slot_in(entries[row])];
            }
#pragma unroll
            for (int row = 0; row < rows_at_once; ++row) {
                const bool stays = entries[row] >> mask_shift != 0 &&
                                   is_in_reach(&probes, listed_offset(edges, origin, others[row], entries[row]), inert);
                const uint votes = lane_votes(stays);
                const uint index = length + earlier_lanes(votes);
                if (stays && index < layout.inner_room) {
                    kept[index] = entries[row];
                }
                length += popcount(votes);
            }
        }
    }
    const uint rows = length <= layout.inner_room ? (length + team_size - 1) / team_size : 0;
    if (length + local_id() < rows * team_size) {
        kept[length + local_id()] = cluster * cluster_size;
    }
    if (local_id() == 0) {
        note_length(control, &control->longest_inner, length, layout.inner_room);
        inner_rows[cluster] = make_uint2(min((active + team_size - 1) / team_size, rows), rows);
    }
}
