// Between the host's layout, x y z atom by atom, and the device's. The half of a buffer that is not in use holds the
// host's.

KERNEL(sort_group) void import_atoms(CONTEXT) {
    const size_t i = global_id();
    if (i < settings.atom_count) {
        FOR_EACH_AXIS {
            positions[state_index(0, axis, i)] = positions[state_index(1, 0, 3 * i + axis)];
            velocities[state_index(0, axis, i)] = velocities[state_index(1, 0, 3 * i + axis)];
        }
    }
}

/// Images go to `binned`, which is free between builds.
KERNEL(sort_group) void export_atoms(CONTEXT) {
    const uint i = global_id();
    if (i >= settings.atom_count) {
        return;
    }
    const uint in_use = control->half_in_use;
    const size_t atom = identities[(size_t)in_use * settings.stride + i].x;
    double position[3], fraction[3];
    int crossed[3];
    FOR_EACH_AXIS { position[axis] = positions[state_index(in_use, axis, i)]; }
    wrap(GEOMETRY, position, crossed, fraction);
    FOR_EACH_AXIS {
        positions[state_index(in_use ^ 1, 0, 3 * atom + axis)] = position[axis];
        velocities[state_index(in_use ^ 1, 0, 3 * atom + axis)] = velocities[state_index(in_use, axis, i)];
        ((GLOBAL int*)binned)[3 * atom + axis] = images[3 * atom + axis] + crossed[axis];
    }
}

KERNEL(sort_group) void export_pairs(CONTEXT) {
    const uint i = global_id();
    if (i >= settings.atom_count) {
        return;
    }
    GLOBAL const Coordinates* now = coordinates_at(control->last_tick);
    const uint places = settings.list_capacity * BUNDLE_SIZE;
    for (uint place = 0; place < places; ++place) {
        const uint bundle = place / BUNDLE_SIZE;
        const bool is_used = bundle / LANES < neighbour_counts[i * LANES + bundle % LANES];
        const uint entry = is_used ? bundle_entry(list_of(i)[bundle * search_group], place % BUNDLE_SIZE) : i;
        const Real3 d = separation(PASS, now[i], now[entry_atom(entry)], entry);
        const struct ExportedPair pair = {
            entry != i ? (int)anchors[i].w : -1, (int)anchors[entry_atom(entry)].w, {d.x, d.y, d.z}};
        exported_pairs[(size_t)i * places + place] = pair;
    }
}

/// One group for each total.
KERNEL(sort_group) void sum_totals(CONTEXT) {
    SHARED double sums[sort_group];
    if (control->tick != control->last_tick + 1) {
        return;
    }
    double sum = 0;
    for (uint k = local_id(); k < settings.partial_count; k += sort_group) {
        sum += partial_totals[(size_t)group_id() * settings.partial_count + k];
    }
    for (uint distance = sort_group / 2; distance > 0; distance /= 2) {
        sums[local_id()] = sum;
        sync_group();
        sum += local_id() < distance ? sums[local_id() + distance] : 0.0;
        sync_group();
    }
    if (local_id() == 0) {
        control->totals[group_id()] = sum;
    }
    end_after_syncs();
}

KERNEL(1) void stop_clock(CONTEXT) { enter_stage(control, stage_idle); }
