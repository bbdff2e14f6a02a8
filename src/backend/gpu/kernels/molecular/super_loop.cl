// The loop of the supercluster scheme; super_search.cl describes its lists. Each thread of a team holds one atom of
// every cluster. In a batch, the team loads eight quads into shared memory, a thread for each atom; goes through them,
// each thread meeting one atom of the quad; and sums the forces on them there. The teams of a supercluster take the
// outer entries in turn, and each keeps those that it finds in reach as its own inner list.

enum { teams_per_list = LIST_THREADS / team_size, quads_per_batch = team_size / quad_size };

#define own_member() (local_id() % cluster_size)
#define quad_member() (local_id() / cluster_size)

typedef struct {
    real4 at[team_size];     ///< With the charge.
    uint4 words[team_size];  ///< The two of its entry, and the label.
    ulong masks[team_size];
    real4 forces[3][team_size * cluster_size / 4];  ///< [axis][listed atom][own member]
} Batch;

#define slot_in_quad(entry, member) (slot_in(entry) & ~quad_is_inert | (member))

FUNCTION void load_batch(CONTEXT, const Own* own, uint2 entry, GLOBAL const ulong* masks, IN_SHARED Batch* batch) {
    const uint slot = slot_in_quad(entry.x, local_id() % quad_size);
    const Atom atom = listed_atom(own, entry.x, seen_coordinates[slot], 0);
    const real4 at = {atom.at.x, atom.at.y, atom.at.z, atom.charge};
    batch->at[local_id()] = at;
    batch->words[local_id()] = make_uint4(entry.x, entry.y, labels[slot], 0);
    batch->masks[local_id()] = entry.y != 0 ? masks[entry.y + local_id() % quad_size] : ~0ul;
}

FUNCTION void store_batch(CONTEXT, uint2 entry, IN_SHARED const Batch* batch) {
    real force[3];
    FOR_EACH_AXIS {
        const real4 a = batch->forces[axis][2 * local_id()], b = batch->forces[axis][2 * local_id() + 1];
        force[axis] = ((a.x + a.y) + (a.z + a.w)) + ((b.x + b.y) + (b.z + b.w));
    }
    if (entry.x >> mask_shift != 0) {
        store_force(PASS, slot_in_quad(entry.x, local_id() % quad_size), real3(force[0], force[1], force[2]));
    }
}

#define FOR_EACH_CLUSTER_IN(clusters) \
    _Pragma("unroll") for (int k = 0; k < clusters_per_super; ++k) if ((clusters) >> k & 1)

/// `meets` has a bit for each own atom that is not excluded.
FUNCTION uint clusters_in_reach(CONTEXT, const Own* own, const Atom* other, uint clusters, uint meets) {
    const real reach = HAS_INERT_ATOMS && is_inert(other->label) ? layout.inner.charges : layout.inner.both;
    uint near = 0;
    FOR_EACH_CLUSTER_IN(clusters) {
        const real own_reach = HAS_INERT_ATOMS && is_inert(own->atoms[k].label) ? layout.inner.charges : reach;
        near |= squared_length(between(own->atoms + k, other)) < own_reach ? 1u << k : 0;
    }
    return near & meets;
}

FUNCTION void add_clusters(CONTEXT, Own* own, Atom* other, uint clusters, uint meets, const int layers) {
    FOR_EACH_CLUSTER_IN(clusters) { add_pair(PASS, own->atoms + k, other, meets >> k & 1, layers, 0, own->totals); }
}

/// `present` has a bit for each own atom that exists. Returns the entry with the clusters that were met.
FUNCTION uint2 meet_quad(CONTEXT, Own* own, uint present, uint quad, const bool prunes, IN_SHARED Batch* batch,
                         IN_SHARED double* lane_scratch) {
    const uint index = quad * quad_size + quad_member();
    const real4 at = batch->at[index];
    const uint4 words = batch->words[index];
    const uint meets = ((IN_SHARED const uchar*)batch->masks)[quad * team_size + local_id()] & present;
    Atom other = make_atom(real3(at.x, at.y, at.z), at.w, words.z, slot_in_quad(words.x, quad_member()));
    uint clusters = words.x >> mask_shift;
    if (prunes) {
        clusters = unite_lanes(clusters_in_reach(PASS, own, &other, clusters, meets));
    }
    if (HAS_INERT_ATOMS && words.x & quad_is_inert) {
        add_clusters(PASS, own, &other, clusters, meets, coulomb_layers);
    } else {
        add_clusters(PASS, own, &other, clusters, meets, all_layers);
    }
    add_moment(&other, own->totals);
    if (!FULL_LISTS) {
        const real force[3] = {other.force.x, other.force.y, other.force.z};
        FOR_EACH_AXIS { ((IN_SHARED real*)batch->forces[axis])[quad * team_size + local_id()] = force[axis]; }
        store_values(PASS, &other);
    }
    return make_uint2(words.x & ((1u << mask_shift) - 1) | clusters << mask_shift, words.y);
}

FUNCTION void run_team(CONTEXT, const bool prunes, IN_SHARED Batch* batch, IN_SHARED double* lane_scratch) {
    const uint team = group_id() - 1, super = team / teams_per_list, turn = team % teams_per_list;
    GLOBAL const uint2* outer = (GLOBAL const uint2*)outer_list + (size_t)super * layout.outer_room;
    GLOBAL uint2* inner = (GLOBAL uint2*)inner_list + (size_t)team * layout.inner_room;
    GLOBAL const uint2* list = prunes ? outer + turn : inner;
    const uint step = prunes ? teams_per_list : 1;
    const uint count = prunes ? (outer_lengths[super].x + step - 1 - turn) / step : inner_lengths[team];

    Own own = load_own(PASS, super * supercluster_size, super * supercluster_size + own_member(), cluster_size);
    uint present = 0;
#pragma unroll
    for (int k = 0; k < clusters_per_super; ++k) {
        present |= (uint)(own.atoms[k].label != EMPTY_LABEL) << k;
    }

    const uint2 none = make_uint2(0, 0);
    uint2 ahead = local_id() / quad_size < count ? list[local_id() / quad_size * step] : none;
    uint kept = 0;
    for (uint first = 0; first < count; first += quads_per_batch) {
        const uint2 entry = ahead;
        const uint later = first + quads_per_batch + local_id() / quad_size;
        ahead = later < count ? list[later * step] : none;
        load_batch(PASS, &own, entry, (GLOBAL const ulong*)outer, batch);
        sync_group();
#pragma unroll 1
        for (uint quad = 0; quad < min(count - first, (uint)quads_per_batch); ++quad) {
            const uint2 met = meet_quad(PASS, &own, present, quad, prunes, batch, lane_scratch);
            if (prunes && met.x >> mask_shift != 0 && local_id() == 0) {
                inner[kept++] = met;
            }
        }
        sync_group();
        if (!FULL_LISTS) {
            store_batch(PASS, entry, batch);
        }
    }
    if (prunes && local_id() == 0) {
        inner_lengths[team] = kept;
    }
#pragma unroll
    for (int k = 0; k < clusters_per_super; ++k) {
        store_atom(PASS, own.atoms + k);
    }
    add_own_moments(&own);
    store_totals(PASS, own.totals, lane_scratch);
    end_after_syncs();
}

#define DEFINE_LOOP(name, prunes)                                         \
    KERNEL_WITH_ROOM(team_size, PAIR_GROUPS_AT_ONCE) void name(CONTEXT) { \
        DECLARE_LANE_SCRATCH(team_size);                                  \
        SHARED Batch batch;                                               \
        if (group_id() == 0) {                                            \
            keep_books(control);                                          \
            return;                                                       \
        }                                                                 \
        run_team(PASS, prunes, &batch, lane_scratch);                     \
    }

DEFINE_LOOP(add_pair_forces, false)
DEFINE_LOOP(prune_and_add_pair_forces, true)
