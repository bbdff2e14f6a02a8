// The lists of the tile, cluster and atom schemes. A rare search makes an outer list for each cluster, and pruning
// thins it to the inner lists. Lists of single atoms start with those that have van der Waals terms; the outer one
// keeps the others at the far end of its room. Without PRUNES there is nothing to thin or to order, and the search
// makes the inner list itself.

enum { queue_size = 64, clusters_per_round = team_size / cluster_size };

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
        least = fmin(
            least, excess + x * probes->twice_back[k][0] + y * probes->twice_back[k][1] + z * probes->twice_back[k][2]);
    }
    return least + x * x + y * y + z * z < 0;
}

#define outer_list_of(cluster) (outer_list + (size_t)(cluster)*list_words(layout.outer_room))

#define inner_list_of(cluster) (inner_list + (size_t)(cluster)*list_words(layout.inner_room))

/// Fills a cluster's inner list up to whole rows with entries that meet no atom. The whole team must call.
FUNCTION void close_inner_list(CONTEXT, uint cluster, uint active, uint length) {
    const uint rows = length <= layout.inner_room ? (length + team_size - 1) / team_size : 0;
    if (length + local_id() < rows * team_size) {
        store_entry(inner_list_of(cluster), length + local_id(), cluster * cluster_size);
    }
    if (local_id() == 0) {
        note_length(control, &control->longest_inner, length, layout.inner_room);
        inner_lengths[2 * cluster] = min((active + team_size - 1) / team_size, rows);
        inner_lengths[2 * cluster + 1] = rows;
    }
}

/// One team for each cluster.
KERNEL(team_size) void search_clusters(CONTEXT) {
    DECLARE_LANE_SCRATCH(team_size);
    SHARED uint queue[queue_size];
    SHARED uint filter[filter_words];
    SHARED Run runs[team_size];
    const uint cluster = group_id();
    if (has_fault() || cluster >= brick_starts[brick_count(PASS)]) {
        (PRUNES ? outer_lengths : (GLOBAL uint2*)inner_lengths)[cluster] = make_uint2(0, 0);
        return;
    }
    fill_filter(PASS, cluster * cluster_size, filter);

    const Edges edges = unit_edges(&control->cell, true);
    const Coordinates centre = centres[cluster];
    const float4 sides = half_sides[cluster];
    const Probes probes = load_probes(PASS, edges, centre, cluster, layout.outer);
    const uint members = (1u << cluster_sizes[cluster].x) - 1;
    const Surroundings around = surroundings_of(PASS, centre, sides);
    GLOBAL uint* list = PRUNES ? outer_list_of(cluster) : inner_list_of(cluster);
    const uint room = PRUNES ? layout.outer_room : layout.inner_room;

    prepare_runs(PASS, around, runs);
    sync_group();

    int runs_left = run_count(around), rank = 0, end_rank = 0;
    uint image = 0, head = 0, tail = 0, active = 0, inert = 0;
    for (bool has_more = true; has_more;) {
        if (rank >= end_rank) {
            const Run run = take_run(PASS, around, runs, --runs_left);
            rank = rank_from(cluster, run.next), end_rank = rank_from(cluster, run.end), image = run.image;
        }
        const uint other = listed_at(cluster, rank + (int)local_id());
        const bool is_near =
            rank + (int)local_id() < end_rank && squared_gap(listed_offset(edges, centre, centres[other], image), sides,
                                                             half_sides[other]) < layout.outer.both;
        const uint near = lane_votes(is_near);
        if (is_near) {
            queue[(tail + earlier_lanes(near)) % queue_size] = other * cluster_size | image;
        }
        sync_group();
        tail += popcount(near);
        rank += team_size;
        has_more = rank < end_rank || runs_left > 0;

        for (; head + (has_more ? clusters_per_round : 1) <= tail; head += clusters_per_round) {
            const uint turn = head + local_id() / cluster_size;
            uint entry = queue[(turn < tail ? turn : head) % queue_size] + local_id() % cluster_size;
            const uint slot = slot_in(entry);
            const uint label = labels[slot];
            uint mask = 0;
            if (turn < tail && label != EMPTY_LABEL &&
                is_in_reach(&probes, listed_offset(edges, centre, coordinates[slot], entry), is_inert(label))) {
                mask = members & meeting_mask(PASS, cluster * cluster_size, entry, filter);
            }
            const bool goes_last = HAS_INERT_ENTRIES && is_inert(label);
            const uint new_active = stored_lanes(lane_votes(mask != 0 && !goes_last));
            const uint new_inert = HAS_INERT_ENTRIES ? lane_votes(mask != 0 && goes_last) : 0;
            const uint index = goes_last ? layout.outer_room - 1 - inert - earlier_lanes(new_inert)
                                         : active + earlier_lanes(new_active);
            active += popcount(new_active);
            inert += popcount(new_inert);
            if (is_stored(mask != 0, new_active) && active + inert <= room) {
                store_entry(list, index, entry | mask << mask_shift);
            }
        }
    }
    if (!PRUNES) {
        close_inner_list(PASS, cluster, active, active);
    } else if (local_id() == 0) {
        note_length(control, &control->longest_outer, active + inert, layout.outer_room);
        outer_lengths[cluster] = active + inert <= layout.outer_room ? make_uint2(active, inert) : make_uint2(0, 0);
    }
    end_after_syncs();
}

enum { rows_at_once = 4 };

#if OWN_ATOMS == 1

/// Each of an atom's LIST_THREADS threads sifts a part of the cluster's list into a list of its own. Those of a team
/// are interleaved.
KERNEL(term_group) void prune_lists(CONTEXT) {
    const uint own_slot = global_id() / LIST_THREADS;
    const uint cluster = own_slot / cluster_size;
    const uint2 lengths = outer_lengths[cluster];
    const Edges edges = unit_edges(&control->cell, true);
    const Coordinates origin = coordinates[own_slot];
    const float reach = is_inert(labels[own_slot]) ? layout.inner.charges : layout.inner.both;
    GLOBAL const Coordinates* all = as_base(coordinates);
    GLOBAL uint* kept = inner_list + (size_t)(global_id() / team_size) * layout.inner_room + global_id() % team_size;
    uint length = 0;
#pragma unroll
    for (int inert = 0; inert < 1 + HAS_INERT_ENTRIES; ++inert) {
        const uint count = inert ? lengths.y : lengths.x;
        GLOBAL const uint* list = outer_list_of(cluster) + (inert ? layout.outer_room - count : 0);
        for (uint first = global_id() % LIST_THREADS; first < count; first += rows_at_once * LIST_THREADS) {
            uint entries[rows_at_once];
            Coordinates others[rows_at_once];
#pragma unroll
            for (int row = 0; row < rows_at_once; ++row) {
                entries[row] = first + row * LIST_THREADS < count ? list[first + row * LIST_THREADS] : 0;
                others[row] = all[slot_in(entries[row])];
            }
#pragma unroll
            for (int row = 0; row < rows_at_once; ++row) {
                const real r2 = squared_length(listed_offset(edges, origin, others[row], entries[row]));
                const bool stays = (entries[row] >> (mask_shift + own_slot % cluster_size) & 1) &
                                   (r2 < (inert ? layout.inner.charges : reach));
                if (stays && length < layout.inner_room) {
                    kept[length] = entries[row];
                }
                length += stays ? team_size : 0;
            }
        }
    }
    note_length(control, &control->longest_inner, length, layout.inner_room);
    inner_lengths[global_id()] = min(length, layout.inner_room) / team_size;
}

#elif PRUNES

/// One team for each cluster.
KERNEL(team_size) void prune_lists(CONTEXT) {
    DECLARE_LANE_SCRATCH(team_size);
    const uint cluster = group_id();
    const uint2 lengths = outer_lengths[cluster];
    const Edges edges = unit_edges(&control->cell, true);
    const Coordinates origin = coordinates[cluster * cluster_size];
    const Probes probes = load_probes(PASS, edges, origin, cluster, layout.inner);
    GLOBAL const Coordinates* all = as_base(coordinates);
    GLOBAL uint* kept = inner_list_of(cluster);
    uint length = 0, active = 0;
#pragma unroll
    for (int inert = 0; inert < 1 + HAS_INERT_ENTRIES; ++inert) {
        const uint count = inert ? lengths.y : lengths.x;
        GLOBAL const uint* list = outer_list_of(cluster) + (inert ? layout.outer_room - count : 0);
        for (uint first = 0; first < count; first += rows_at_once * team_size) {
            uint entries[rows_at_once];
            Coordinates others[rows_at_once];
#pragma unroll
            for (int row = 0; row < rows_at_once; ++row) {
                const uint index = first + row * team_size + local_id();
                entries[row] = index < count ? load_entry(list, index) : cluster * cluster_size;
                others[row] = all[slot_in(entries[row])];
            }
#pragma unroll
            for (int row = 0; row < rows_at_once; ++row) {
                const bool stays = entries[row] >> mask_shift != 0 &&
                                   is_in_reach(&probes, listed_offset(edges, origin, others[row], entries[row]), inert);
                const uint votes = stored_lanes(lane_votes(stays));
                const uint index = length + earlier_lanes(votes);
                if (is_stored(stays, votes) && index < layout.inner_room) {
                    store_entry(kept, index, entries[row]);
                }
                length += popcount(votes);
            }
        }
        active = inert ? active : length;
    }
    close_inner_list(PASS, cluster, active, length);
}

#endif
