// 2^(x / TABLE_SIZE) in seven double-precision operations, good to 2e-14: a table entry, with the whole powers of two
// added to its exponent field, times a cubic. Integer instructions, which run beside those, do the rest.

#define TABLE_SIZE (1 << TABLE_BITS)
/// Each entry is there once for each pair of banks, so that lanes never collide.
#define TABLE_COPIES 16

FUNCTION uint high_word(double value) { return (uint)((ulong)as_ulong(value) >> 32); }
FUNCTION double from_words(uint high, uint low) { return as_double((ulong)high << 32 | low); }

FUNCTION void fill_powers(IN_SHARED ulong* table) {
    for (uint entry = local_id(); entry < TABLE_SIZE; entry += GROUP_SIZE) {
        // stretched_exp adds the whole of its index to the high word, so the entry's own part is taken off here.
        const ulong bits = as_ulong(exp2((double)entry / TABLE_SIZE)) - ((ulong)entry << (52 - TABLE_BITS));
        for (uint copy = 0; copy < TABLE_COPIES; ++copy) {
            table[entry * TABLE_COPIES + (copy + local_id()) % TABLE_COPIES] = bits;
        }
    }
}

/// `powers` is this lane's copy of the first entry. Results past the range of a double are zero or infinite.
FUNCTION double stretched_exp(double x, IN_SHARED const ulong* powers) {
    // Negative numbers are ordered by size as unsigned integers, and positive ones as signed.
    const uint not_too_low = min(high_word(x), high_word(-1023.0 * TABLE_SIZE));
    const int not_too_high = min((int)not_too_low, (int)high_word(1024.0 * TABLE_SIZE));
    const double clamped = from_words(not_too_high, (uint)as_ulong(x));

    const double rounder = 6755399441055744.0;  // 1.5 * 2^52
    const double rounded = clamped + rounder;
    const uint index = (uint)as_ulong(rounded);
    const double rest = clamped - (rounded - rounder);
    const ulong entry = powers[index % TABLE_SIZE * TABLE_COPIES];
    const double power = from_words((uint)(entry >> 32) + (index << (20 - TABLE_BITS)), (uint)entry);

    // Taylor's series, with the fourth power replaced by its best fit of a lower degree.
    const double c = 0.69314718055994531 / TABLE_SIZE;
    const double c2 = c * c;
    return power * (((c2 * c / 6 * rest + (c2 / 2 + c2 * c2 / 96)) * rest + c) * rest + (1 - c2 * c2 / 3072));
}
