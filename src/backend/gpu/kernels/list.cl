// The format of the list. From the low end, an entry holds the neighbour's index, its image if the box is small, and
// how many bonds apart it is if any pair is special. Reading the list is most of a step's memory traffic, so entries
// are packed BUNDLE_SIZE to 128 bits. An atom's own index fills places that hold no neighbour.

#define ENTRY_BITS (128 / BUNDLE_SIZE)
#define BONDS_SHIFT (HAS_SPECIAL_PAIRS || ENTRY_BITS == 32 ? ENTRY_BITS - 2 : ENTRY_BITS)
#define IMAGE_BITS (IMAGE_BITS_X + IMAGE_BITS_Y + IMAGE_BITS_Z)
#define IMAGE_SHIFT_X (BONDS_SHIFT - IMAGE_BITS)
#define IMAGE_SHIFT_Y (IMAGE_SHIFT_X + IMAGE_BITS_X)
#define IMAGE_SHIFT_Z (IMAGE_SHIFT_Y + IMAGE_BITS_Y)

FUNCTION uint entry_atom(uint entry) {
    return IMAGE_BITS > 0 || HAS_SPECIAL_PAIRS ? entry & ((1u << IMAGE_SHIFT_X) - 1) : entry;
}

FUNCTION uint image_code(int x, int y, int z) {
    return (uint)(x & ((1 << IMAGE_BITS_X) - 1)) << IMAGE_SHIFT_X |
           (uint)(y & ((1 << IMAGE_BITS_Y) - 1)) << IMAGE_SHIFT_Y |
           (uint)(z & ((1 << IMAGE_BITS_Z) - 1)) << IMAGE_SHIFT_Z;
}

/// An atom's bundles lie search_group apart.
#define list_of(atom) \
    (neighbours + (size_t)((atom) / search_group) * settings.list_capacity * search_group + (atom) % search_group)

FUNCTION uint4 pack_bundle(const uint* entries) {
    uint words[4] = {0, 0, 0, 0};
#pragma unroll
    for (int k = 0; k < BUNDLE_SIZE; ++k) {
        const int word = k * ENTRY_BITS / 32, shift = k * ENTRY_BITS % 32;
        words[word] |= entries[k] << shift;
        if (shift + ENTRY_BITS > 32) {
            words[word + 1] |= entries[k] >> (32 - shift);
        }
    }
    return make_uint4(words[0], words[1], words[2], words[3]);
}

FUNCTION uint bundle_entry(uint4 bundle, int k) {
    const uint words[5] = {bundle.x, bundle.y, bundle.z, bundle.w, 0};
    const int word = k * ENTRY_BITS / 32, shift = k * ENTRY_BITS % 32;
    return (uint)(((ulong)words[word + 1] << 32 | words[word]) >> shift) & (0xffffffffu >> (32 - ENTRY_BITS));
}
