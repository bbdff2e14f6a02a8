// Builds a full list for each atom. Neighbours in the sorted order are close together, so a group of threads shares its
// candidates: it stages those near its bounding box, and each thread tests them all and keeps a bit for each. The bits
// become entries afterwards, when all threads write in step.
//
// A list has LANES parts, one for each thread that shares the atom in the step kernel. Each part has its own search
// group, which takes every LANES-th candidate.

enum {
    /// Candidates in one mask. Its top byte says which batch they are.
    batch_size = 24,
    /// Masks that wait before they become entries.
    window = 24,
    /// Less than one batch waits for the test when a search group's worth arrives.
    staged_batches = 3,
    ring_batches = window + staged_batches,
};

typedef struct {
    float4 candidates[staged_batches * batch_size];  ///< A ring, as is `entries`.
    uint entries[ring_batches * batch_size];
    uint masks[window + 1][search_group];  ///< Each thread's masks that are not empty.
    Stretch stretches[search_group];
} SearchScratch;

typedef struct {
    uint atom, part;
    float4 probe;  ///< A candidate c is near if c.w + c.xyz . probe.xyz + probe.w < 0.

    uint next_batch, waiting_candidates, waiting_batches;  ///< The same in all threads.
    uint mask_count, bit_count, bundle_count;
} Search;

/// How many bonds apart two atoms are; zero for an ordinary pair.
FUNCTION uint bonds_apart(CONTEXT, uint4 own, uint4 other) {
    const uint atom_bits = (1u << special_shift) - 1;
    const uint first = special_starts[own.w];
    const uint end = special_starts[own.w + 1];
    if (first == end || other.w < (special_partners[first] & atom_bits) ||
        other.w > (special_partners[end - 1] & atom_bits)) {
        return 0;
    }
    for (uint k = first; k < end; ++k) {
        if ((special_partners[k] & atom_bits) == other.w) {
            return special_partners[k] >> special_shift;
        }
    }
    return 0;
}

/// Marks a special pair, or empties the place of one that does not interact. In a small box all images stay, since
/// another may become the nearest.
FUNCTION uint classify(CONTEXT, uint atom, uint entry) {
    const uint bonds = HAS_SPECIAL_PAIRS ? bonds_apart(PASS, anchors[atom], anchors[entry_atom(entry)]) : 0;
    const bool stays = bonds == 0 || IMAGE_BITS > 0 || (settings.listed_specials >> bonds & 1);
    return stays ? entry | bonds << BONDS_SHIFT : atom;
}

/// Appends the waiting bits to the list. It counts on past the capacity, so that the host learns how much is needed.
FUNCTION void write_entries(CONTEXT, IN_SHARED SearchScratch* scratch, Search* search) {
    const uint candidate_bits = (1u << batch_size) - 1;
    scratch->masks[search->mask_count][local_id()] = candidate_bits;  // For the rest of the last bundle.
    IN_SHARED const uint* next_mask = &scratch->masks[0][local_id()];
    GLOBAL uint4* list = list_of(search->atom);
    // Volatile, or the compiler puts a branch around each of these loads.
    IN_SHARED const volatile uint* staged_entries = scratch->entries;
    uint mask = 0;
#pragma unroll 1
    for (int left = search->bit_count; left > 0; left -= BUNDLE_SIZE) {
        uint entries[BUNDLE_SIZE];
#pragma unroll
        for (int k = 0; k < BUNDLE_SIZE; ++k) {
            if ((mask & candidate_bits) == 0) {
                mask = *next_mask;
                next_mask += search_group;
            }
            const uint entry = staged_entries[(mask >> batch_size) * batch_size + lowest_bit(mask)];
            mask &= mask - 1;
            entries[k] = k < left ? classify(PASS, search->atom, entry) : search->atom;
        }
        const uint bundle = search->bundle_count++ * LANES + search->part;
        if (bundle < settings.list_capacity) {
            list[bundle * search_group] = pack_bundle(entries);
        }
    }
    search->waiting_batches = search->mask_count = search->bit_count = 0;
}

/// Tests the oldest `count` candidates, a batch at most.
FUNCTION void test_batch(CONTEXT, IN_SHARED SearchScratch* scratch, Search* search, uint count) {
    IN_SHARED const float4* candidates = scratch->candidates + search->next_batch % staged_batches * batch_size;
    const float4 probe = search->probe;
    uint mask = 0;
#pragma unroll
    for (int k = batch_size - 1; k >= 0; --k) {
        const float4 c = candidates[k];
        mask = shift_in_sign(mask, fma(c.x, probe.x, fma(c.y, probe.y, fma(c.z, probe.z, c.w + probe.w))));
    }
    mask &= (1u << count) - 1;
    scratch->masks[search->mask_count][local_id()] = mask | search->next_batch << batch_size;
    search->mask_count += mask != 0;
    search->bit_count += popcount(mask);
    search->waiting_candidates -= count;
    search->next_batch = search->next_batch + 1 == ring_batches ? 0 : search->next_batch + 1;
    if (++search->waiting_batches == window) {
        write_entries(PASS, scratch, search);
    }
}

typedef struct {
    float middle[3], half_size[3];
} Bounds;

FUNCTION float squared_gap(const Bounds bounds, float4 point) {
    const float x = fmax(fabs(point.x - bounds.middle[0]) - bounds.half_size[0], 0.0f);
    const float y = fmax(fabs(point.y - bounds.middle[1]) - bounds.half_size[1], 0.0f);
    const float z = fmax(fabs(point.z - bounds.middle[2]) - bounds.half_size[2], 0.0f);
    return x * x + y * y + z * z;
}

FUNCTION void search_stretch(CONTEXT, IN_SHARED SearchScratch* scratch, Search* search, const Stretch stretch,
                             uint4 leader, const Bounds bounds, IN_SHARED double* lane_scratch) {
    const uint lane = local_id();
    const uint image = image_code(stretch.image[0], stretch.image[1], stretch.image[2]);
    const uint part_start = stretch.first + (search->part - stretch.first) % LANES;
    for (uint first = part_start; first < stretch.end; first += search_group * LANES) {
        const uint j = first + lane * LANES;
        const float4 candidate = offset_from(GEOMETRY, leader, anchors[min(j, stretch.end - 1)], stretch.image[0],
                                             stretch.image[1], stretch.image[2]);
        const bool is_near = j < stretch.end && squared_gap(bounds, candidate) < settings.grid.radius_squared;
        const uint votes = lane_votes(is_near);
        const uint place =
            search->next_batch * batch_size + search->waiting_candidates + popcount(votes & ((1u << lane) - 1));
        sync_group();
        if (is_near) {
            scratch->candidates[place % (staged_batches * batch_size)] = candidate;
            scratch->entries[place % (ring_batches * batch_size)] = j + image;
        }
        sync_group();
        for (search->waiting_candidates += popcount(votes); search->waiting_candidates >= batch_size;) {
            test_batch(PASS, scratch, search, batch_size);
        }
    }
}

/// Searches for the threads whose atom `joins` the leader's: it is in the same row of cells, and not far along it.
FUNCTION void search_run(CONTEXT, IN_SHARED SearchScratch* scratch, Search* search, uint4 leader, uint4 own, bool joins,
                         IN_SHARED double* lane_scratch) {
    const struct Grid grid = settings.grid;
    const uint lane = local_id();
    const float4 offset = offset_from(GEOMETRY, leader, joins ? own : leader, 0, 0, 0);
    search->probe.x = -2 * offset.x;
    search->probe.y = -2 * offset.y;
    search->probe.z = -2 * offset.z;
    search->probe.w = joins ? offset.w - grid.radius_squared : INFINITY;
    const float components[3] = {offset.x, offset.y, offset.z};
    Bounds bounds;
    FOR_EACH_AXIS {
        const float high = max_lanes(components[axis], search_group);
        const float low = -max_lanes(-components[axis], search_group);
        bounds.middle[axis] = (high + low) / 2;
        bounds.half_size[axis] = (high - low) / 2;
    }
    const Neighbourhood around =
        neighbourhood_of(grid, cell_of(grid, leader), max_lanes(joins ? cell_of(grid, own).x : 0, search_group));

    const uint stretch_count = count_stretches(grid, around);
    for (uint first = 0; first < stretch_count; first += search_group) {
        const Stretch stretch = find_stretch(PASS, around, min(first + lane, stretch_count - 1));
        sync_group();
        scratch->stretches[lane] = stretch;
        sync_group();
        for (uint index = 0; index < min(stretch_count - first, (uint)search_group); ++index) {
            search_stretch(PASS, scratch, search, scratch->stretches[index], leader, bounds, lane_scratch);
        }
    }
    if (search->waiting_candidates > 0) {
        test_batch(PASS, scratch, search, search->waiting_candidates);
    }
}

KERNEL(search_group) void find_neighbours(CONTEXT) {
    SHARED SearchScratch scratch;
    DECLARE_LANE_SCRATCH(search_group);
    if (!control->rebuilding) {
        return;
    }
    if (global_id() == 0) {
        enter_stage(control, stage_search);
    }
    uint longest = 0;
    for (uint task = group_id(); task < settings.stride / search_group * LANES; task += group_count()) {
        const uint first_atom = task / LANES * search_group;
        Search search = {first_atom + local_id(), task % LANES};
        bool waiting = search.atom < settings.atom_count;
        const uint4 own = anchors[waiting ? search.atom : 0];
        const uint4 cell = cell_of(settings.grid, own);

        // A group that straddles rows takes them one after another.
        for (uint votes = lane_votes(waiting); votes != 0; votes = lane_votes(waiting)) {
            const uint4 leader = anchors[first_atom + lowest_bit(votes)];
            const uint4 lead_cell = cell_of(settings.grid, leader);
            const bool joins = waiting && cell.y == lead_cell.y && cell.z == lead_cell.z &&
                               cell.x - lead_cell.x <= settings.grid.longest_run;
            waiting = waiting && !joins;
            search_run(PASS, &scratch, &search, leader, own, joins, lane_scratch);
        }
        write_entries(PASS, &scratch, &search);
        if (search.bundle_count == 0) {  // The step kernel reads the first bundle before the count.
            list_of(search.atom)[search.part * search_group] = make_uint4(0, 0, 0, 0);
        }
        neighbour_counts[search.atom * LANES + search.part] = search.bundle_count;
        longest = max(longest, search.bundle_count * LANES);
    }

    longest = max_lanes(longest, search_group);
    if (local_id() == 0) {
        atomic_max(&control->longest_list, longest);
        if (longest > settings.list_capacity) {
            control->halt_tick = control->tick;
        }
    }
    end_after_syncs();
}
