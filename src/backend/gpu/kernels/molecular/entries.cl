// How a cluster's list is stored. An entry is one word for each listed atom. With WHOLE_CLUSTERS, the eight entries of
// a cluster share their image and slot, and take three words: that one, and a byte of mask for each.

#define list_words(entries) (WHOLE_CLUSTERS ? (entries) / cluster_size * 3 : (entries))

FUNCTION uint load_entry(GLOBAL const uint* list, uint index) {
    if (!WHOLE_CLUSTERS) {
        return load_streaming(list + index);
    }
    GLOBAL const uint* words = list + list_words(index);
    const uint mask = ((GLOBAL const uchar*)(words + 1))[index % cluster_size];
    return words[0] + index % cluster_size | mask << mask_shift;
}

FUNCTION void store_entry(GLOBAL uint* list, uint index, uint entry) {
    if (!WHOLE_CLUSTERS || index % cluster_size == 0) {
        list[list_words(index)] = WHOLE_CLUSTERS ? entry & ((1u << mask_shift) - 1) : entry;
    }
    if (WHOLE_CLUSTERS) {
        ((GLOBAL uchar*)(list + list_words(index) + 1))[index % cluster_size] = entry >> mask_shift;
    }
}

/// From a team's votes for the entries that are needed, those that are stored.
FUNCTION uint stored_lanes(uint votes) {
    return WHOLE_CLUSTERS ? (((votes & 0x7f7f7f7f) + 0x7f7f7f7f | votes) >> 7 & 0x01010101) * 0xff : votes;
}

/// Whether an entry is stored, given whether it is needed and stored_lanes.
#define is_stored(needed, lanes) (WHOLE_CLUSTERS ? (lanes) >> local_id() & 1 : (needed))
