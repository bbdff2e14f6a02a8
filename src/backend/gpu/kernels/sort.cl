// A counting sort of the atoms by cell. The kernels run in the order given here.

/// Begins every sequence of launches, and decides whether the list is rebuilt.
KERNEL(sort_group) void bin_atoms(CONTEXT) {
    const uint tick = control->tick;
    const uint in_use = control->half_in_use;
    const bool due = control->stale_tick == tick && control->halt_tick != tick;
    const uint i = global_id();
    if (i == 0) {
        control->clock[0] = tick;
        control->rebuilding = due;
        if (due) {
            enter_stage(control, stage_sort);
        }
    }
    if (!due || i >= settings.atom_count) {
        return;
    }
    double position[3], fraction[3];
    int crossed[3];
    FOR_EACH_AXIS { position[axis] = positions[state_index(in_use, axis, i)]; }
    wrap(GEOMETRY, position, crossed, fraction);
    if ((crossed[0] | crossed[1] | crossed[2]) != 0) {
        const size_t atom = identities[(size_t)in_use * settings.stride + i].x;
        FOR_EACH_AXIS {
            positions[state_index(in_use, axis, i)] = position[axis];
            images[3 * atom + axis] += crossed[axis];
        }
    }
    uint4 anchor;
    anchor.x = to_anchor(fraction[0]);
    anchor.y = to_anchor(fraction[1]);
    anchor.z = to_anchor(fraction[2]);
    anchor.w = atomic_add(&cell_counts[stored_cell(settings.grid, anchor)], 1u);
    binned[i] = anchor;
}

/// The sum of `value` over this thread and those before it. The sum over all is left in the last of `sums`.
FUNCTION uint running_sum(uint value, IN_SHARED uint* sums) {
    const uint thread = local_id();
    for (uint distance = 1; distance <= sort_group; distance *= 2) {
        sync_group();
        sums[thread] = value;
        sync_group();
        value += thread >= distance ? sums[thread - distance] : 0;
    }
    return value;
}

FUNCTION uint sum_range(GLOBAL const uint* values, uint first, uint end, IN_SHARED uint* sums) {
    uint sum = 0;
    for (uint k = first + local_id(); k < end; k += sort_group) {
        sum += values[k];
    }
    running_sum(sum, sums);
    return sums[sort_group - 1];
}

KERNEL(sort_group) void total_chunks(CONTEXT) {
    SHARED uint sums[sort_group];
    if (!control->rebuilding) {
        return;
    }
    const uint first = group_id() * settings.grid.cells_per_chunk;
    const uint end = min(first + settings.grid.cells_per_chunk, settings.grid.stored_count);
    const uint total = sum_range(cell_counts, first, end, sums);
    if (local_id() == 0) {
        chunk_totals[group_id()] = total;
    }
    end_after_syncs();
}

KERNEL(sort_group) void find_cell_starts(CONTEXT) {
    SHARED uint sums[sort_group];
    if (!control->rebuilding) {
        return;
    }
    if (global_id() == 0) {
        control->stale_tick = NO_TICK;
        control->builds += 1;
        control->half_in_use ^= 1;
        control->longest_list = 0;
        control->allowed_move_squared = settings.grid.allowed_move_squared;
#if MOVING_BOX
        control->skin = 2 * sqrt(settings.grid.allowed_move_squared);
        for (int k = 0; k < 6; ++k) {
            control->listed_inverse[k] = control->geometry.inverse_edges[k];
        }
#endif
        cell_starts[settings.grid.stored_count] = settings.atom_count;
    }
    const uint first = group_id() * settings.grid.cells_per_chunk;
    const uint end = min(first + settings.grid.cells_per_chunk, settings.grid.stored_count);
    uint before_tile = sum_range(chunk_totals, 0, group_id(), sums);
    for (uint tile = first; tile < end; tile += sort_group * cells_per_scan_thread) {
        const uint cell = tile + local_id() * cells_per_scan_thread;
        uint counts[cells_per_scan_thread];
        uint own = 0;
        for (int k = 0; k < cells_per_scan_thread; ++k) {
            counts[k] = cell + k < end ? cell_counts[cell + k] : 0;
            own += counts[k];
        }
        uint start = before_tile + running_sum(own, sums) - own;
        before_tile += sums[sort_group - 1];
        for (int k = 0; k < cells_per_scan_thread; ++k) {
            if (cell + k < end) {
                cell_starts[cell + k] = start;
                cell_counts[cell + k] = 0;
            }
            start += counts[k];
        }
    }
    end_after_syncs();
}

KERNEL(sort_group) void fill_cells(CONTEXT) {
    const uint i = global_id();
    if (control->rebuilding && i < settings.atom_count) {
        const uint4 anchor = binned[i];
        order[cell_starts[stored_cell(settings.grid, anchor)] + anchor.w] = i;
    }
}

KERNEL(sort_group) void move_into_order(CONTEXT) {
    const uint from = global_id();
    if (!control->rebuilding || from >= settings.atom_count) {
        return;
    }
    const uint in_use = control->half_in_use;
    uint4 anchor = binned[from];
    const uint2 identity = identities[(size_t)(in_use ^ 1) * settings.stride + from];
    double position[3], velocity[3], fraction[3];
    FOR_EACH_AXIS {
        position[axis] = positions[state_index(in_use ^ 1, axis, from)];
        velocity[axis] = velocities[state_index(in_use ^ 1, axis, from)];
    }

    // Places in a cell came from atomics. Keeping the old order instead makes runs repeat bit for bit.
    const uint cell = stored_cell(settings.grid, anchor);
    const uint end = cell_starts[cell + 1];
    uint to = cell_starts[cell];
    for (uint k = to; k < end; ++k) {
        to += order[k] < from;
    }

    FOR_EACH_AXIS {
        positions[state_index(in_use, axis, to)] = position[axis];
        velocities[state_index(in_use, axis, to)] = velocity[axis];
    }
    identities[(size_t)in_use * settings.stride + to] = identity;
    anchor.w = identity.x;
    anchors[to] = anchor;
    to_fractions(GEOMETRY, position, fraction);
    const Coordinates sorted = to_coordinates(GEOMETRY, fraction, kinds[identity.y].type);
    coordinates_at(control->tick)[to] = sorted;
    built_at[to] = sorted;
    if (HAS_CHARGES) {
        charges[to] = atom_charges[identity.x];
    }
}
