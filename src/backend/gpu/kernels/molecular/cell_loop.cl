// The loop of the cell scheme, which has no list. A cell is a supercluster, and a team takes half of one, an atom for
// each thread. The cells around it pass through shared memory, one arriving while the last is sifted. Their atoms that
// are in range of the team's bounding box are set aside, and every thread then meets all of those.

enum { queue_room = 3 * team_size, near_room = 2 * supercluster_size };

typedef struct {
    Coordinates at[supercluster_size];
    uint4 label_quads[supercluster_size / 4];
} StagedCell;

typedef struct {
    real4 at[near_room];  ///< The fourth word holds a Mask.
    real charge[near_room];
    uint label[near_room], slot[near_room];
} NearAtoms;

/// The box around a team's atoms, as seen from its origin.
typedef struct {
    Real3 centre;
    float4 sides;
} Bounds;

FUNCTION Bounds bounds_of(const Atom* atom, IN_SHARED double* lane_scratch) {
    const real at[3] = {atom->at.x, atom->at.y, atom->at.z};
    real low[3], high[3];
    FOR_EACH_AXIS {
        const real value = atom->label != EMPTY_LABEL ? at[axis] : 0;
        high[axis] = max_lanes(value, team_size);
        low[axis] = -max_lanes(-value, team_size);
    }
    const Bounds bounds = {
        scaled(0.5f, real3(high[0] + low[0], high[1] + low[1], high[2] + low[2])),
        make_float4((float)(high[0] - low[0]) / 2, (float)(high[1] - low[1]) / 2, (float)(high[2] - low[2]) / 2, 0)};
    return bounds;
}

/// Sets aside those of a team's worth of staged atoms that are in range. Returns how many there are then.
FUNCTION uint sift(CONTEXT, const Own* own, const Bounds bounds, IN_SHARED const StagedCell* staged, uint member,
                   uint first_entry, IN_SHARED const uint* filter, IN_SHARED NearAtoms* near, uint count,
                   IN_SHARED double* lane_scratch) {
    const uint entry = first_entry + member;
    const Atom other =
        listed_atom(own, entry, staged->at[member], ((IN_SHARED const uint*)staged->label_quads)[member]);
    Real3 d = other.at;
    add_scaled(&d, -1, bounds.centre);
    const bool is_near =
        other.label != EMPTY_LABEL && squared_gap(d, bounds.sides, make_float4(0, 0, 0, 0)) <
                                          (is_inert(other.label) ? layout.bare.charges : layout.bare.both);
    const uint votes = lane_votes(is_near);
    if (is_near) {
        const uint index = count + earlier_lanes(votes);
        const Fixed mask = meeting_mask(PASS, own->atoms[0].slot - local_id(), entry, filter);
        const real4 at = {other.at.x, other.at.y, other.at.z, as_real(mask)};
        near->at[index] = at;
        near->charge[index] = other.charge;
        near->label[index] = other.label;
        near->slot[index] = other.slot;
    }
    return count + popcount(votes);
}

FUNCTION void meet(CONTEXT, Own* own, IN_SHARED const NearAtoms* near, uint count) {
    const uint own_bit = own->atoms[0].label != EMPTY_LABEL ? 1u << local_id() : 0;
#pragma unroll 4
    for (uint index = 0; index < count; ++index) {
        const real4 at = near->at[index];
        Atom other = make_atom(real3(at.x, at.y, at.z), near->charge[index], near->label[index], near->slot[index]);
        add_pair(PASS, own->atoms, &other, ((uint)as_word(at.w) & own_bit) != 0, all_layers, 0, own->totals);
        add_moment(&other, own->totals);
    }
}

/// A team's way through the cells around it.
typedef struct {
    uint first_cluster;
    Surroundings around;
    Run run;
    int runs_left;
} Walk;

#define is_under_way(walk) ((walk).runs_left > 0 || (walk).run.next < (walk).run.end)

/// By the boxes of the last sorting.
FUNCTION bool may_be_in_range(CONTEXT, uint first_cluster, uint cell, uint image) {
    const Edges edges = unit_edges(&control->searched_cell, true);
    bool is_near = false;
#pragma unroll
    for (uint cluster = first_cluster; cluster < first_cluster + team_size / cluster_size; ++cluster) {
        const Real3 d = listed_offset(edges, centres[cluster], super_centres[cell], image);
        is_near |= (labels[cluster * cluster_size] != EMPTY_LABEL) &
                   (squared_gap(d, half_sides[cluster], super_half_sides[cell]) < layout.outer.both);
    }
    return is_near;
}

/// Queues the first entry of each of the next cells that may be in range, and returns how many.
FUNCTION uint queue_cells(CONTEXT, Walk* walk, IN_SHARED const Run* runs, IN_SHARED uint* queue,
                          IN_SHARED double* lane_scratch) {
    uint count = 0;
    do {
        if (walk->run.next >= walk->run.end) {
            walk->run = take_run(PASS, walk->around, runs, --walk->runs_left);
        }
        const uint cell = walk->run.next / clusters_per_super + local_id();
        const bool is_near = cell * clusters_per_super < walk->run.end &&
                             may_be_in_range(PASS, walk->first_cluster, cell, walk->run.image);
        const uint votes = lane_votes(is_near);
        if (is_near) {
            queue[count + earlier_lanes(votes)] = cell * supercluster_size | walk->run.image;
        }
        count += popcount(votes);
        walk->run.next += team_size * clusters_per_super;
    } while (is_under_way(*walk) && count + team_size <= queue_room);
    sync_group();
    return count;
}

#define stage_cell(staged, entry)                                                               \
    copy_to_shared(                                                                             \
        (staged).label_quads, labels + slot_in(entry), sizeof((staged).label_quads), team_size, \
        copy_to_shared((staged).at, seen_coordinates + slot_in(entry), sizeof((staged).at), team_size, no_copies))

KERNEL(team_size) void add_pair_forces(CONTEXT) {
    DECLARE_LANE_SCRATCH(team_size);
    SHARED StagedCell staged[2];
    SHARED NearAtoms near;
    SHARED uint queue[queue_room];
    SHARED uint filter[filter_words];
    SHARED Run runs[team_size];
    if (group_id() == 0) {
        keep_books(control);
        return;
    }
    const uint first_slot = (group_id() - 1) * team_size;
    if (has_fault() || first_slot / cluster_size >= brick_starts[brick_count(PASS)] ||
        labels[first_slot] == EMPTY_LABEL) {
        return;
    }
    fill_filter(PASS, first_slot, filter);
    Own own = load_own(PASS, first_slot, first_slot + local_id(), 0);
    const Bounds bounds = bounds_of(own.atoms, lane_scratch);
    const uint own_cell = first_slot / supercluster_size;
    Walk walk = {first_slot / cluster_size, surroundings_of(PASS, super_centres[own_cell], super_half_sides[own_cell])};
    walk.runs_left = run_count(walk.around);
    prepare_runs(PASS, walk.around, runs);
    sync_group();

    uint count = 0;
    do {
        const uint cells = queue_cells(PASS, &walk, runs, queue, lane_scratch);
        // The copy that follows the last cell repeats it, which keeps branches away from the barriers.
        const uint first_entry = cells > 0 ? queue[0] : 0;
        Copies copies = stage_cell(staged[0], first_entry);
        for (uint k = 0; k < cells; ++k) {
            await_copies(copies);
            const uint entry = queue[k], next_entry = queue[min(k + 1, cells - 1)];
            copies = stage_cell(staged[~k & 1], next_entry);
#pragma unroll
            for (uint first = 0; first < supercluster_size; first += team_size) {
                count = sift(PASS, &own, bounds, staged + (k & 1), first + local_id(), entry, filter, &near, count,
                             lane_scratch);
            }
            sync_group();
            const uint due = count + supercluster_size > near_room || k + 1 == cells ? count : 0;
            meet(PASS, &own, &near, due);
            count -= due;
        }
        await_copies(copies);
    } while (is_under_way(walk));
    store_atom(PASS, own.atoms);
    add_own_moments(&own);
    store_totals(PASS, own.totals, lane_scratch);
    end_after_syncs();
}
