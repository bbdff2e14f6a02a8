// The outer lists of the supercluster scheme, from bounding boxes alone. The loop prunes them.
//
// An entry is two words and stands for a quad: four atoms in a row. The first word has a bit for each cluster of the
// supercluster that the quad is near, an image, and a slot. The second says where its exclusions are, if it has any:
// 64 bits for each atom of the quad, at the far end of the list's room. Bit k of byte i is for atom i of cluster k.

/// The clusters of a supercluster, as seen from its centre.
typedef struct {
    float4 centre[clusters_per_super], sides[clusters_per_super];
} Boxes;

FUNCTION uint clusters_in_reach(IN_SHARED const Boxes* own, Real3 at, float4 sides, float reach) {
    uint clusters = 0;
#pragma unroll
    for (int k = 0; k < clusters_per_super; ++k) {
        const float4 centre = own->centre[k];
        const Real3 d = real3(at.x - centre.x, at.y - centre.y, at.z - centre.z);
        clusters |= (uint)(squared_gap(d, own->sides[k], sides) < reach) << k;
    }
    return clusters;
}

/// The first word of an entry. `quad` counts within the cluster.
FUNCTION uint quad_entry(CONTEXT, IN_SHARED const Boxes* own, Real3 at, uint cluster, uint quad, uint image) {
    const uint2 sizes = cluster_sizes[cluster];
    const bool inert = sizes.y <= quad * quad_size;
    const float reach = sizes.x <= quad * quad_size ? -1 : inert ? layout.outer.charges : layout.outer.both;
    return clusters_in_reach(own, at, half_sides[cluster], reach) << mask_shift | image |
           cluster * cluster_size + quad * quad_size | (inert ? quad_is_inert : 0);
}

/// Swaps the rows and columns of 8 x 8 bits, in blocks of one, two and four.
FUNCTION Mask transposed(Mask bits) {
    const Mask upper_blocks[3] = {0x00aa00aa00aa00aaul, 0x0000cccc0000ccccul, 0x00000000f0f0f0f0ul};
#pragma unroll
    for (int k = 0; k < 3; ++k) {
        const Mask changes = (bits ^ bits >> (7 << k)) & upper_blocks[k];
        bits ^= changes | changes << (7 << k);
    }
    return bits;
}

/// Returns whether any pair is left out.
FUNCTION bool find_masks(CONTEXT, uint first_slot, uint entry, IN_SHARED const uint* filter, Mask* masks) {
    const uint slot = slot_in(entry) & ~quad_is_inert;
    if (!FOLDED && slot - first_slot >= supercluster_size && !may_hold_partner(filter, slot / cluster_size) &&
        labels[slot + quad_size - 1] != EMPTY_LABEL) {
        return false;
    }
    Mask common = ~(Mask)0;
#pragma unroll
    for (uint k = 0; k < quad_size; ++k) {
        masks[k] =
            labels[slot + k] == EMPTY_LABEL ? 0 : meeting_mask(PASS, first_slot, entry & ~quad_is_inert | k, filter);
        common &= masks[k];
    }
    return common != ~(Mask)0;
}

/// One team for each supercluster.
KERNEL(team_size) void search_clusters(CONTEXT) {
    DECLARE_LANE_SCRATCH(team_size);
    SHARED Boxes own;
    SHARED uint filter[filter_words];
    SHARED Run runs[team_size];
    const uint super = group_id(), first_slot = super * supercluster_size;
    if (has_fault() || first_slot / cluster_size >= brick_starts[brick_count(PASS)]) {
        outer_lengths[super] = make_uint2(0, 0);
        return;
    }
    fill_filter(PASS, first_slot, filter);
    const Edges edges = unit_edges(&control->cell, true);
    const Coordinates centre = super_centres[super];
    const float4 sides = super_half_sides[super];
    if (local_id() < clusters_per_super) {
        const uint cluster = first_slot / cluster_size + local_id();
        const Real3 d = listed_offset(edges, centre, centres[cluster], 0);
        own.centre[local_id()] =
            make_float4(cluster_sizes[cluster].x > 0 ? (float)d.x : INFINITY, (float)d.y, (float)d.z, 0);
        own.sides[local_id()] = half_sides[cluster];
    }
    const Surroundings around = surroundings_of(PASS, centre, sides);
    prepare_runs(PASS, around, runs);
    sync_group();

    GLOBAL uint2* list = (GLOBAL uint2*)outer_list + (size_t)super * layout.outer_room;
    uint length = 0, mask_count = 0;
    Run run = {0, 0, 0};
    for (int runs_left = run_count(around); runs_left > 0 || run.next < run.end; run.next += team_size / 2) {
        if (run.next >= run.end) {
            run = take_run(PASS, around, runs, --runs_left);
        }
        const uint other = run.next + local_id() / 2;
        uint entry = 0;
        if (other < run.end && is_lister(super, other / clusters_per_super)) {
            const Real3 at = listed_offset(edges, centre, centres[other], run.image);
            if (squared_gap(at, sides, half_sides[other]) < layout.outer.both) {
                entry = quad_entry(PASS, &own, at, other, local_id() % 2, run.image);
            }
        }
        Mask masks[quad_size];
        const bool is_near = entry >> mask_shift != 0;
        const bool is_masked = is_near && find_masks(PASS, first_slot, entry, filter, masks);
        const uint near = lane_votes(is_near), masked = lane_votes(is_masked);
        const uint index = length + earlier_lanes(near);
        const uint first_mask = layout.outer_room - mask_count - quad_size * (earlier_lanes(masked) + 1);
        length += popcount(near);
        mask_count += quad_size * popcount(masked);
        if (is_near && length + mask_count <= layout.outer_room) {
            list[index] = make_uint2(entry, is_masked ? first_mask : 0);
#pragma unroll
            for (uint k = 0; k < quad_size; ++k) {
                if (is_masked) {
                    ((GLOBAL Mask*)list)[first_mask + k] = transposed(masks[k]);
                }
            }
        }
    }
    if (local_id() == 0) {
        note_length(control, &control->longest_outer, length + mask_count, layout.outer_room);
        outer_lengths[super] =
            length + mask_count <= layout.outer_room ? make_uint2(length, mask_count) : make_uint2(0, 0);
    }
    end_after_syncs();
}
