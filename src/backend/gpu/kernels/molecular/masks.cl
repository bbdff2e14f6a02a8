// Which of a run of OWN_SLOTS slots meet a listed atom. No image of a special partner is met: see special.cl.

#if OWN_SLOTS > 32
typedef ulong Mask;
#else
typedef uint Mask;
#endif

enum { filter_words = 2 * team_size, lanes_per_slot = OWN_SLOTS < team_size ? team_size / OWN_SLOTS : 1 };

#define filter_word(cluster) ((cluster) / 32 % filter_words)

/// Marks, with some false alarms, the clusters that hold a special partner of one of the run's atoms. The whole team
/// must call, and synchronise before it reads.
FUNCTION void fill_filter(CONTEXT, uint first_slot, IN_SHARED uint* filter) {
#if HAS_EXCLUSIONS
    filter[local_id()] = filter[local_id() + team_size] = 0;
    sync_group();
    for (uint member = local_id() / lanes_per_slot; member < OWN_SLOTS; member += team_size) {
        const uint atom = occupants[first_slot + member];
        if (atom != NO_ATOM) {
            for (uint k = special_starts[atom] + local_id() % lanes_per_slot; k < special_starts[atom + 1];
                 k += lanes_per_slot) {
                const uint other = slot_in(places[special_partners[k]]) / cluster_size;
                atomic_or(filter + filter_word(other), 1u << other % 32);
            }
        }
    }
#endif
}

FUNCTION bool may_hold_partner(IN_SHARED const uint* filter, uint cluster) {
    return HAS_EXCLUSIONS && filter[filter_word(cluster)] >> cluster % 32 & 1;
}

FUNCTION Mask partner_mask(CONTEXT, uint first_slot, uint other_slot) {
    const uint atom = occupants[other_slot];
    Mask mask = 0;
    for (uint k = special_starts[atom]; k < special_starts[atom + 1]; ++k) {
        const uint member = slot_in(places[special_partners[k]]) - first_slot;
        mask |= member < OWN_SLOTS ? (Mask)1 << member : 0;
    }
    return mask;
}

/// For an atom of the run itself. In a half list it meets those before it, and half of its own images.
FUNCTION Mask own_mask(uint entry) {
    int sign = 0;
    FOR_EACH_AXIS {
        const SignedFixed image = image_offset(entry, image_shift(axis), image_bits(axis));
        sign = image == 0 ? sign : image > 0 ? 1 : -1;
    }
    const Mask itself = (Mask)1 << slot_in(entry) % OWN_SLOTS;
    return FULL_LISTS ? (sign == 0 ? ~itself : ~(Mask)0) : (itself - 1) | (sign > 0 ? itself : 0);
}

/// By how many boxes an entry shifts the coordinate `other`, as seen from `own`.
FUNCTION uint boxes_shifted(Fixed own, Fixed other, uint entry, int axis) {
    const uint from = own >> (FIXED_BITS - 32), to = other >> (FIXED_BITS - 32);
    const uint image = image_offset(entry, image_shift(axis), image_bits(axis)) >> (FIXED_BITS - 32);
    return ((long)(int)(to - from + image) - ((long)to - (long)from)) >> (32 - image_bits(axis));
}

/// The atoms for which the listed image is a real one, and not just brought near by folding.
FUNCTION Mask fold_mask(CONTEXT, uint first_slot, uint entry) {
    const Coordinates own = centres[first_slot / cluster_size], other = centres[slot_in(entry) / cluster_size];
    uint4 wanted = folds[slot_in(entry)];
    wanted.x -= boxes_shifted(own.x, other.x, entry, 0);
    wanted.y -= boxes_shifted(own.y, other.y, entry, 1);
    wanted.z -= boxes_shifted(own.z, other.z, entry, 2);
    Mask mask = 0;
#pragma unroll 4
    for (uint member = 0; member < OWN_SLOTS; ++member) {
        const uint4 fold = folds[first_slot + member];
        const uint differences = (fold.x ^ wanted.x) & layout.fold_masks[0] |
                                 (fold.y ^ wanted.y) & layout.fold_masks[1] |
                                 (fold.z ^ wanted.z) & layout.fold_masks[2];
        mask |= (Mask)(differences == 0) << member;
    }
    return mask;
}

/// A bit for each slot of the run, be it empty or not. The entry's own slot must hold an atom.
FUNCTION Mask meeting_mask(CONTEXT, uint first_slot, uint entry, IN_SHARED const uint* filter) {
    const uint slot = slot_in(entry);
    Mask mask = slot - first_slot < OWN_SLOTS ? own_mask(entry) : ~(Mask)0;
    if (may_hold_partner(filter, slot / cluster_size)) {
        mask &= ~partner_mask(PASS, first_slot, slot);
    }
    return FOLDED ? mask & fold_mask(PASS, first_slot, entry) : mask;
}
