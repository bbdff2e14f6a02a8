// Builds a full list for each atom. Cells form rows along x, one list radius wide, so neighbours in the sorted order
// are close together and share their candidates: a group stages 32 candidates at a time, and each thread keeps a bit
// for each. The bits become entries afterwards, when all threads write in step.

/// How many batches of candidates wait as bits.
#define WINDOW 32

/// Consecutive atoms in one periodic image.
typedef struct {
    uint first, end;
    int image[3];
} Stretch;

typedef struct {
    float4 candidates[search_group];  ///< x, y, z from the leader, and y^2 + z^2.
    Stretch stretches[search_group];
    uint first_entries[WINDOW];
    uint masks[WINDOW][search_group];     ///< Each thread's masks that are not empty,
    uchar batches[WINDOW][search_group];  ///< and which batch each is for.
} SearchScratch;

FUNCTION int floor_divide(int a, int b) { return (a < 0 ? a - b + 1 : a) / b; }

/// The cells first_x to last_x of each row around the leader's, cut wherever the stored grid starts again.
typedef struct {
    int first_x, last_x, first_fold, folds, y, z;
} Neighbourhood;

FUNCTION Stretch find_stretch(CONTEXT, const Neighbourhood around, int index) {
    const struct Grid grid = settings.grid;
    const int row = index / around.folds;
    const int rows_across = 2 * grid.reach[1] + 1;
    const int fold_start = (around.first_fold + index % around.folds) * (int)grid.stored[0];
    const int y = around.y + row % rows_across - grid.reach[1];
    const int z = around.z + row / rows_across - grid.reach[2];
    Stretch stretch;
    stretch.image[0] = floor_divide(fold_start, grid.cells[0]);
    stretch.image[1] = floor_divide(y, grid.cells[1]);
    stretch.image[2] = floor_divide(z, grid.cells[2]);
    GLOBAL const uint* starts =
        cell_starts + stored_row(grid, y - stretch.image[1] * grid.cells[1], z - stretch.image[2] * grid.cells[2]);
    stretch.first = starts[max(around.first_x - fold_start, 0)];
    stretch.end = starts[min(around.last_x + 1 - fold_start, (int)grid.stored[0])];
    return stretch;
}

FUNCTION float anchor_difference(uint a, int image, uint b) {
    return (float)((long)a - (long)b + image * 0x100000000l);
}

FUNCTION float4 offset_from(const struct Geometry geometry, uint4 leader, uint4 anchor, int x, int y, int z) {
    float4 offset;
    offset.x = anchor_difference(anchor.x, x, leader.x);
    offset.y = anchor_difference(anchor.y, y, leader.y);
    offset.z = anchor_difference(anchor.z, z, leader.z);
    TRANSFORM(geometry.anchor_edges, offset.x, offset.y, offset.z);
    offset.w = offset.y * offset.y + offset.z * offset.z;
    return offset;
}

/// Bit k is set if candidate k is inside the radius. The squares of y and z are multiplied out, which saves two
/// instructions a pair; x can be too large for that.
FUNCTION uint test_candidates(IN_SHARED const float4* candidates, uint count, float4 own, float limit) {
    const float y = -2 * own.y;
    const float z = -2 * own.z;
    uint mask = 0;
    for (uint first = 0; first < count; first += 8) {
        uint bits = 0;
#pragma unroll
        for (int k = 0; k < 8; ++k) {
            const float4 other = candidates[first + k];
            const float x = other.x - own.x;
            if (x * x + (y * other.y + (z * other.z + other.w)) < limit) {
                bits |= 1u << k;
            }
        }
        mask |= bits << first;
    }
    return mask;
}

FUNCTION int nearest_image(uint a, uint b) { return (int)(((long)a - (long)b + 0x80000000l) >> 32); }

/// How many bonds apart the two atoms of an entry are; zero for an ordinary pair.
FUNCTION uint bonds_apart(CONTEXT, uint4 own, uint entry) {
    const uint j = entry_atom(entry);
    const uint4 other = anchors[j];
    if (entry !=
        j + image_code(nearest_image(own.x, other.x), nearest_image(own.y, other.y), nearest_image(own.z, other.z))) {
        return 0;
    }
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

/// Appends this thread's waiting bits to its list and returns the new length. It counts on past the capacity, so that
/// the host learns how much room is needed.
FUNCTION uint write_entries(CONTEXT, IN_SHARED const SearchScratch* scratch, uint mask_count, uint4 own, uint length) {
    GLOBAL uint* list = list_of(global_id());
    uint mask = 0;
    uint first_entry = 0;
    for (uint next = 0; mask != 0 || next < mask_count;) {
        if (mask == 0) {
            mask = scratch->masks[next][local_id()];
            first_entry = scratch->first_entries[scratch->batches[next][local_id()]];
            ++next;
        }
        const uint lowest = mask & -mask;
        mask ^= lowest;
        const uint entry = first_entry + 31 - clz(lowest);
        const uint bonds = HAS_SPECIAL_PAIRS ? bonds_apart(PASS, own, entry) : 0;
        if (bonds == 0 || (settings.listed_specials >> bonds & 1)) {
            if (length < settings.list_capacity) {
                list[length * search_group] = entry | bonds << special_shift;
            }
            ++length;
        }
    }
    return length;
}

KERNEL(search_group) void find_neighbours(CONTEXT) {
    SHARED SearchScratch scratch;
    DECLARE_LANE_SCRATCH(search_group);
    if (!control->rebuilding) {
        return;
    }
    const uint i = global_id();
    const uint lane = local_id();
    if (i == 0) {
        enter_stage(control, stage_search);
    }
    const struct Grid grid = settings.grid;
    bool waiting = i < settings.atom_count;
    const uint4 own = anchors[waiting ? i : 0];
    const uint4 cell = cell_of(grid, own);
    uint length = 0, batch_count = 0, mask_count = 0;

    // A group that straddles rows takes them one after another, each with its first atom as the leader.
    for (uint rank = search_group; rank > 0; rank = max_lanes(waiting ? search_group - lane : 0, search_group)) {
        const uint4 leader = anchors[i - lane + search_group - rank];
        const uint4 lead_cell = cell_of(grid, leader);
        const bool joins =
            waiting && cell.y == lead_cell.y && cell.z == lead_cell.z && cell.x - lead_cell.x <= grid.longest_run;
        waiting = waiting && !joins;
        const float4 offset = offset_from(settings.geometry, leader, own, 0, 0, 0);
        const float limit = joins ? grid.radius_squared - offset.w : -INFINITY;

        Neighbourhood around;
        around.first_x = (int)lead_cell.x - grid.reach[0];
        around.last_x = (int)max_lanes(joins ? cell.x : 0, search_group) + grid.reach[0];
        around.first_fold = floor_divide(around.first_x, grid.stored[0]);
        around.folds = around.last_x / (int)grid.stored[0] - around.first_fold + 1;
        around.y = lead_cell.y;
        around.z = lead_cell.z;
        const uint stretch_count = around.folds * (2 * grid.reach[1] + 1) * (2 * grid.reach[2] + 1);

        for (uint index = 0; index < stretch_count; ++index) {
            if (index % search_group == 0) {
                sync_group();
                if (index + lane < stretch_count) {
                    scratch.stretches[lane] = find_stretch(PASS, around, index + lane);
                }
                sync_group();
            }
            const Stretch stretch = scratch.stretches[index % search_group];
            const uint image = image_code(stretch.image[0], stretch.image[1], stretch.image[2]);
            for (uint first = stretch.first; first < stretch.end; first += search_group) {
                const uint count = min(stretch.end - first, (uint)search_group);
                float4 candidate = offset_from(settings.geometry, leader, anchors[first + min(lane, count - 1)],
                                               stretch.image[0], stretch.image[1], stretch.image[2]);
                candidate.w = lane < count ? candidate.w : INFINITY;
                sync_group();
                scratch.candidates[lane] = candidate;
                scratch.first_entries[batch_count] = first + image;
                sync_group();

                uint mask = test_candidates(scratch.candidates, count, offset, limit);
                const uint self = i - (first + image);
                mask &= self < search_group ? ~(1u << self) : ~0u;
                scratch.masks[mask_count][lane] = mask;
                scratch.batches[mask_count][lane] = batch_count;
                mask_count += mask != 0;
                if (++batch_count == WINDOW) {
                    length = write_entries(PASS, &scratch, mask_count, own, length);
                    batch_count = mask_count = 0;
                }
            }
        }
    }
    length = write_entries(PASS, &scratch, mask_count, own, length);
    neighbour_counts[i] = length;

    const uint longest = max_lanes(length, search_group);
    if (lane == 0) {
        atomic_max(&control->longest_list, longest);
        if (longest > settings.list_capacity) {
            control->halt_tick = control->tick;
        }
    }
    end_after_syncs();
}
