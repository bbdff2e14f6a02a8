// The loop of the supercluster scheme; super_search.cl describes its lists. A team takes one quad at a time. Each of
// its threads holds one atom of every cluster, and meets one of the quad. The teams of a supercluster take the outer
// entries in turn, and each keeps those that it finds in reach as its own inner list.

typedef ulong Mask;

enum { teams_per_list = LIST_THREADS / team_size };

#define own_member() (local_id() % cluster_size)
#define quad_member() (local_id() / cluster_size)

/// A thread's part of an entry.
typedef struct {
    uint2 words;
    Coordinates at;
    uint label;
    Mask mask;
} Visit;

FUNCTION uint atom_entry(uint2 words) { return words.x & ~quad_is_inert | quad_member(); }

FUNCTION Visit load_visit(CONTEXT, GLOBAL const Mask* masks, uint2 words) {
    const uint slot = slot_in(atom_entry(words));
    const Visit visit = {words, seen_coordinates[slot], labels[slot],
                         words.y != 0 ? masks[words.y + quad_member()] : ~(Mask)0};
    return visit;
}

#define FOR_EACH_CLUSTER_IN(clusters) \
    _Pragma("unroll") for (int k = 0; k < clusters_per_super; ++k) if ((clusters) >> k & 1)

/// `meets` has a bit at the place of each cluster's first slot.
#define meets_cluster(meets, k) ((uint)((meets) >> (k)*cluster_size) & 1)

FUNCTION uint clusters_in_reach(CONTEXT, const Own* own, const Atom* other, uint clusters, Mask meets) {
    uint near = 0;
    FOR_EACH_CLUSTER_IN(clusters) {
        const bool inert = HAS_INERT_ATOMS && is_inert(own->atoms[k].label | other->label);
        const real reach = inert ? layout.inner.charges : layout.inner.both;
        near |= (meets_cluster(meets, k) & (squared_length(between(own->atoms + k, other)) < reach)) << k;
    }
    return near;
}

FUNCTION void add_clusters(CONTEXT, Own* own, Atom* other, uint clusters, Mask meets, const int layers) {
    FOR_EACH_CLUSTER_IN(clusters) {
        add_pair(PASS, own->atoms + k, other, meets_cluster(meets, k), layers, 0, own->totals);
    }
}

FUNCTION void run_team(CONTEXT, const bool prunes, IN_SHARED double* lane_scratch) {
    const uint team = group_id() - 1, super = team / teams_per_list, turn = team % teams_per_list;
    GLOBAL const uint2* outer = (GLOBAL const uint2*)outer_list + (size_t)super * layout.outer_room;
    GLOBAL uint2* inner = (GLOBAL uint2*)inner_list + (size_t)team * layout.inner_room;
    GLOBAL const uint2* list = prunes ? outer + turn : inner;
    const uint step = prunes ? teams_per_list : 1;
    const uint count = prunes ? (outer_lengths[super].x + step - 1 - turn) / step : inner_lengths[team];

    Own own = load_own(PASS, super * supercluster_size, super * supercluster_size + own_member(), cluster_size);
    Mask present = 0;
#pragma unroll
    for (int k = 0; k < clusters_per_super; ++k) {
        present |= (Mask)(own.atoms[k].label != EMPTY_LABEL) << k * cluster_size;
    }

    // Entries are loaded two ahead and what they name one, to hide both waits.
    const uint2 none = make_uint2(0, 0);
    Visit next = load_visit(PASS, (GLOBAL const Mask*)outer, count > 0 ? list[0] : none);
    uint2 later = count > 1 ? list[step] : none;
    uint kept = 0;
#pragma unroll 1
    for (uint index = 0; index < count; ++index) {
        const uint2 words = next.words;
        const Mask meets = next.mask >> own_member() & present;
        Atom other = listed_atom(&own, atom_entry(words), next.at, next.label);
        next = load_visit(PASS, (GLOBAL const Mask*)outer, later);
        later = index + 2 < count ? list[(index + 2) * step] : none;

        uint clusters = words.x >> mask_shift;
        if (prunes) {
            clusters = unite_lanes(clusters_in_reach(PASS, &own, &other, clusters, meets));
            if (clusters != 0 && local_id() == 0) {
                inner[kept] = make_uint2(words.x & ((1u << mask_shift) - 1) | clusters << mask_shift, words.y);
            }
            kept += clusters != 0;
        }
        if (HAS_INERT_ATOMS && words.x & quad_is_inert) {
            add_clusters(PASS, &own, &other, clusters, meets, coulomb_layers);
        } else {
            add_clusters(PASS, &own, &other, clusters, meets, all_layers);
        }
        if (!FULL_LISTS) {
            store_shared_atom(PASS, &other, cluster_size, lane_scratch);
        }
    }
    if (prunes && local_id() == 0) {
        inner_lengths[team] = kept;
    }
#pragma unroll
    for (int k = 0; k < clusters_per_super; ++k) {
        store_atom(PASS, own.atoms + k);
    }
    store_totals(PASS, own.totals, lane_scratch);
    end_after_syncs();
}

KERNEL_WITH_ROOM(team_size, PAIR_GROUPS_AT_ONCE) void add_pair_forces(CONTEXT) {
    DECLARE_LANE_SCRATCH(team_size);
    if (group_id() == 0) {
        keep_books(control);
        return;
    }
    run_team(PASS, false, lane_scratch);
}

KERNEL_WITH_ROOM(team_size, PAIR_GROUPS_AT_ONCE) void prune_and_add_pair_forces(CONTEXT) {
    DECLARE_LANE_SCRATCH(team_size);
    if (group_id() == 0) {
        keep_books(control);
        return;
    }
    run_team(PASS, true, lane_scratch);
}
