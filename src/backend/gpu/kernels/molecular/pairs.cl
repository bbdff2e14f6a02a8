// Pair forces. A team holds a cluster's atoms in registers, and each thread takes one listed atom at a time. TOTALS
// adds energies and the virial.

enum { force_pitch = team_size + 4 };

typedef struct {
    Coordinates origin;
    Edges edges;
    Real3 at[cluster_size];  ///< From the origin.
    real charge[cluster_size];
    uint label[cluster_size];
    Real3 force[cluster_size];
    real totals[fixed_sum_count];
} Cluster;

/// Pairs within the first energy group are left out; the host finds them by subtraction.
FUNCTION void add_to_groups(CONTEXT, uint label, uint other_label, PairResult pair) {
    const uint groups =
        (label >> label_group_shift & 0xff) * layout.energy_group_count + (other_label >> label_group_shift & 0xff);
    if (groups != 0 && (pair.van_der_waals != 0 || pair.coulomb != 0)) {
        GLOBAL double* sum = sums + group_id() % sum_copies * layout.sum_count + layout.sum_group_pairs + 2 * groups;
        atomic_add_double(sum, pair.van_der_waals);
        atomic_add_double(sum + 1, pair.coulomb);
    }
}

/// One entry against the cluster, of whose atoms the first `active` get van der Waals terms.
FUNCTION void add_entry(CONTEXT, Cluster* own, uint entry, Coordinates other, uint label, const int active) {
    const Real3 at = listed_offset(own->edges, own->origin, other, entry);
    const uint first_row = (label & label_type_mask) * layout.type_count;
    Real3 reaction = real3(-0.0f, -0.0f, -0.0f);
#pragma unroll
    for (int k = 0; k < cluster_size; ++k) {
        const Real3 d = real3(own->at[k].x - at.x, own->at[k].y - at.y, own->at[k].z - at.z);
        const bool listed = entry >> (mask_shift + k) & 1;
        const uint row = first_row + (own->label[k] & label_type_mask);
        const real charge_product = own->charge[k] * as_real(other.w);
        PairResult pair = {-0.0f, -0.0f, -0.0f};
        if (k < active) {
            evaluate_all_layers(PASS, listed, squared_length(d), row, charge_product, &pair);
        } else {
            evaluate_coulomb_layers(PASS, listed, squared_length(d), row, charge_product, &pair);
        }
        add_scaled(&own->force[k], pair.force_over_r, d);
        add_scaled(&reaction, -pair.force_over_r, d);
        if (TOTALS) {
            own->totals[sum_van_der_waals] += pair.van_der_waals;
            own->totals[sum_coulomb] += pair.coulomb;
            add_virial(own->totals + sum_virial, d, d, pair.force_over_r);
        }
        if (TOTALS && HAS_ENERGY_GROUPS) {
            add_to_groups(PASS, own->label[k], label, pair);
        }
    }
    if (entry >> mask_shift != 0) {
        atomic_add_vector(forces + slot_in(entry), reaction.x, reaction.y, reaction.z);
    }
}

/// A thread's way down a list. It loads entries two rows ahead and coordinates one, to hide both waits.
typedef struct {
    GLOBAL const uint* list;
    uint row, rows;
    uint entry, next_entry;
    Coordinates other;
    uint label;
} Cursor;

FUNCTION uint entry_at(const Cursor* cursor, uint row) {
    return row < cursor->rows ? load_streaming(cursor->list + row * team_size) : 0;
}

FUNCTION void add_rows(CONTEXT, Cluster* own, Cursor* cursor, uint end, const int active) {
    const bool needs_labels = active > 0 || COULOMB_DEPENDS_ON_TYPES || (TOTALS && HAS_ENERGY_GROUPS);
#pragma unroll 1
    for (; cursor->row < end; cursor->row += TEAMS_PER_CLUSTER) {
        const uint entry = cursor->entry;
        const Coordinates other = cursor->other;
        const uint label = cursor->label;
        cursor->entry = cursor->next_entry;
        cursor->other = coordinates[slot_in(cursor->entry)];
        cursor->label = needs_labels ? labels[slot_in(cursor->entry)] : 0;
        cursor->next_entry = entry_at(cursor, cursor->row + 2 * TEAMS_PER_CLUSTER);
        add_entry(PASS, own, entry, other, label, active);
    }
}

/// Makes a request a halt, or else counts the step.
FUNCTION void begin_step(GLOBAL struct Control* control) {
    control->halted = control->requests;
    control->step += !control->halted;
    enter_stage(control, stage_forces);
}

/// The first group only keeps the books.
KERNEL_WITH_ROOM(team_size, PAIR_GROUPS_AT_ONCE) void add_pair_forces(CONTEXT) {
    DECLARE_LANE_SCRATCH(team_size);
    SHARED real4 exchange[3 * cluster_size * force_pitch / 4];
    if (group_id() == 0) {
        if (local_id() == 0) {
            begin_step(control);
        }
        return;
    }
    const uint cluster = (group_id() - 1) / TEAMS_PER_CLUSTER;
    const uint2 rows = inner_rows[cluster];
    const uint active = cluster_sizes[cluster].y;

    // The first entries are loaded before the length is known. Memory past a list's end holds old entries, or zero.
    Cursor cursor = {inner_list + (size_t)cluster * layout.inner_room + local_id(),
                     (group_id() - 1) % TEAMS_PER_CLUSTER, rows.y};
    cursor.entry = load_streaming(cursor.list + cursor.row * team_size);
    cursor.next_entry = load_streaming(cursor.list + (cursor.row + TEAMS_PER_CLUSTER) * team_size);
    Cluster own = {coordinates[cluster * cluster_size], unit_edges(&control->cell, true)};
#pragma unroll
    for (int k = 0; k < cluster_size; ++k) {
        const Coordinates at = coordinates[cluster * cluster_size + k];
        own.at[k] = listed_offset(own.edges, own.origin, at, 0);
        own.charge[k] = as_real(at.w);
        own.label[k] = labels[cluster * cluster_size + k];
    }
    cursor.other = coordinates[slot_in(cursor.entry)];
    cursor.label = labels[slot_in(cursor.entry)];
    if (cursor.row >= rows.y) {
        return;
    }

    if (!HAS_INERT_ATOMS || active > cluster_size / 2) {
        add_rows(PASS, &own, &cursor, rows.x, cluster_size);
    } else {
        add_rows(PASS, &own, &cursor, rows.x, cluster_size / 2);
    }
    if (HAS_INERT_ATOMS) {
        add_rows(PASS, &own, &cursor, rows.y, 0);
    }

    IN_SHARED real* column = (IN_SHARED real*)exchange + local_id();
#pragma unroll
    for (int k = 0; k < cluster_size; ++k) {
        column[(3 * k) * force_pitch] = own.force[k].x;
        column[(3 * k + 1) * force_pitch] = own.force[k].y;
        column[(3 * k + 2) * force_pitch] = own.force[k].z;
    }
    sync_group();
    if (local_id() < 3 * cluster_size) {
        real sum = 0;
#pragma unroll
        for (int quad = 0; quad < team_size / 4; ++quad) {
            const real4 parts = exchange[local_id() * (force_pitch / 4) + quad];
            sum += (parts.x + parts.y) + (parts.z + parts.w);
        }
        atomic_add_real((GLOBAL real*)(forces + cluster * cluster_size + local_id() / 3) + local_id() % 3, sum);
    }
#if TOTALS
#pragma unroll
    for (int k = 0; k < fixed_sum_count; ++k) {
        add_to_sum(k, own.totals[k]);
    }
#endif
    end_after_syncs();
}
