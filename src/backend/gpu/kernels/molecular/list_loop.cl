// The loop of the tile, cluster and atom schemes. LIST_THREADS threads hold the same cluster or atom, and each takes
// one listed atom at a time.

enum {
    /// The teams of a cluster take its rows in turn. The threads of an atom have a list each.
    row_step = OWN_ATOMS == 1 ? 1 : LIST_THREADS / team_size,
    loop_group = OWN_ATOMS == 1 ? term_group : team_size,
    force_pitch = team_size + 4,
};

/// A thread's way down a list. It loads entries two rows ahead and coordinates one, to hide both waits.
typedef struct {
    GLOBAL const uint* list;
    uint row, rows;
    uint entry, next_entry;
    Coordinates other;
    uint label;
} Cursor;

FUNCTION uint entry_in_row(const Cursor* cursor, uint row) {
    return load_entry(cursor->list, row * team_size + local_id() % team_size);
}

/// The first entries are loaded before the length is known. Memory past a list's end holds old entries, or zero.
FUNCTION Cursor open_list(CONTEXT, uint list, uint first_row, uint rows) {
    Cursor cursor = {inner_list + (size_t)list * list_words(layout.inner_room), first_row, rows};
    cursor.entry = entry_in_row(&cursor, first_row);
    cursor.next_entry = entry_in_row(&cursor, first_row + row_step);
    cursor.other = seen_coordinates[slot_in(cursor.entry)];
    cursor.label = labels[slot_in(cursor.entry)];
    return cursor;
}

/// Of the own atoms, the first `active` get van der Waals terms.
FUNCTION void add_rows(CONTEXT, Own* own, Cursor* cursor, uint end, const int active) {
#pragma unroll 1
    for (; cursor->row < end; cursor->row += row_step) {
        const uint entry = cursor->entry;
        Atom other = listed_atom(own, entry, cursor->other, cursor->label);
        cursor->entry = cursor->next_entry;
        cursor->other = seen_coordinates[slot_in(cursor->entry)];
        cursor->label = needs_labels(active > 0 ? all_layers : coulomb_layers) ? labels[slot_in(cursor->entry)] : 0;
        const uint later_row = cursor->row + 2 * row_step;
        cursor->next_entry = later_row < cursor->rows ? entry_in_row(cursor, later_row) : 0;
#pragma unroll
        for (int k = 0; k < OWN_ATOMS; ++k) {
            add_pair(PASS, own->atoms + k, &other, OWN_ATOMS == 1 || entry >> (mask_shift + k) & 1,
                     k < active ? all_layers : coulomb_layers, 0, own->totals);
        }
        add_moment(&other, own->totals);
        if (!FULL_LISTS) {
            store_atom(PASS, &other);
        }
    }
}

#if OWN_ATOMS == 1

KERNEL(loop_group) void add_pair_forces(CONTEXT) {
    DECLARE_LANE_SCRATCH(loop_group);
    if (group_id() == 0) {
        keep_books(control);
        return;
    }
    const uint thread = global_id() - loop_group;
    Cursor cursor = open_list(PASS, thread / team_size, 0, inner_lengths[thread]);
    Own own = load_own(PASS, thread / LIST_THREADS, thread / LIST_THREADS, 0);
    add_rows(PASS, &own, &cursor, cursor.rows, 1);
    store_shared_atom(PASS, own.atoms, LIST_THREADS < team_size ? LIST_THREADS : team_size, lane_scratch);
    add_own_moments(&own);
    store_totals(PASS, own.totals, lane_scratch);
    end_after_syncs();
}

#else

/// Sums the team's forces on its cluster, a thread for each component.
FUNCTION void store_cluster(CONTEXT, const Own* own, IN_SHARED real4* exchange) {
    IN_SHARED real* column = (IN_SHARED real*)exchange + local_id();
#pragma unroll
    for (int k = 0; k < cluster_size; ++k) {
        column[(3 * k) * force_pitch] = own->atoms[k].force.x;
        column[(3 * k + 1) * force_pitch] = own->atoms[k].force.y;
        column[(3 * k + 2) * force_pitch] = own->atoms[k].force.z;
        store_values(PASS, own->atoms + k);
    }
    sync_group();
    if (!CENSUS && local_id() < 3 * cluster_size) {
        real sum = 0;
#pragma unroll
        for (int quad = 0; quad < team_size / 4; ++quad) {
            const real4 parts = exchange[local_id() * (force_pitch / 4) + quad];
            sum += (parts.x + parts.y) + (parts.z + parts.w);
        }
        add_force_component(forces + own->atoms[0].slot + local_id() / 3, local_id() % 3, sum);
    }
}

KERNEL_WITH_ROOM(loop_group, PAIR_GROUPS_AT_ONCE) void add_pair_forces(CONTEXT) {
    DECLARE_LANE_SCRATCH(loop_group);
    SHARED real4 exchange[3 * cluster_size * force_pitch / 4];
    if (group_id() == 0) {
        keep_books(control);
        return;
    }
    const uint cluster = (group_id() - 1) / row_step;
    const uint2 rows = ((GLOBAL const uint2*)inner_lengths)[cluster];  // Those with van der Waals terms, and all.
    const uint active = cluster_sizes[cluster].y;
    Cursor cursor = open_list(PASS, cluster, (group_id() - 1) % row_step, rows.y);
    Own own = load_own(PASS, cluster * cluster_size, cluster * cluster_size, 1);
    if (cursor.row >= rows.y) {
        return;
    }

    if (!HAS_INERT_ATOMS || active > cluster_size / 2) {
        add_rows(PASS, &own, &cursor, rows.x, cluster_size);
    } else {
        add_rows(PASS, &own, &cursor, rows.x, cluster_size / 2);
    }
    if (HAS_INERT_ENTRIES) {
        add_rows(PASS, &own, &cursor, rows.y, 0);
    }
    store_cluster(PASS, &own, exchange);
    add_own_moments(&own);
    store_totals(PASS, own.totals, lane_scratch);
    end_after_syncs();
}

#endif
