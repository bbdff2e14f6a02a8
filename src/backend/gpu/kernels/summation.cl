// Sums that threads add to in any order. If the run is REPRODUCIBLE, the terms are first made such that no addition
// rounds, so the order does not show.

#if REPRODUCIBLE
typedef double4 ForceSum;
#define in_units_of(unit, value) (rint((value) * (real)(1 / (unit))) * (real)(unit))
#define add_force_component(sum, axis, value) atomic_add_double((GLOBAL double*)(sum) + (axis), force_term(value))
#define add_force_vector(sum, force) \
    (add_force_component(sum, 0, force.x), add_force_component(sum, 1, force.y), add_force_component(sum, 2, force.z))
#else
typedef real4 ForceSum;
#define in_units_of(unit, value) (value)
#define add_force_component(sum, axis, value) atomic_add_real((GLOBAL real*)(sum) + (axis), value)
#define add_force_vector(sum, force) atomic_add_vector(sum, force.x, force.y, force.z)
#endif

/// For the sums of one atom.
#define force_term(value) in_units_of(FORCE_UNIT, value)
#define energy_term(value) in_units_of(ENERGY_UNIT, value)

FUNCTION Real3 load_force(GLOBAL const ForceSum* sum) {
    const ForceSum force = *sum;
    return real3(force.x, force.y, force.z);
}

FUNCTION void set_force(GLOBAL ForceSum* sum, real x, real y, real z) {
    const ForceSum force = {x, y, z, 0};
    *sum = force;
}

/// A band leaves the other 23 bits of a double for carries.
enum { band_bits = 30 };

/// Adds to a sum of any size that is kept in parts, `stride` apart. Groups take turns among the parts, so that atomics
/// seldom meet; or else each part takes one band of binary digits, with the digit for one in the middle.
FUNCTION void add_to_parts(GLOBAL double* parts, const int count, uint stride, double value) {
    if (!REPRODUCIBLE) {
        atomic_add_double(parts + group_id() % count * stride, value);
        return;
    }
    const int exponent = (int)(as_ulong(value) >> 52 & 0x7ff) - 1023;
    const int top = min((exponent + count / 2 * band_bits) / band_bits, count - 1);
    for (int band = top; band >= max(top - 2, 0) && value != 0; --band) {
        const long lowest = (band - count / 2) * band_bits;
        const double digits = trunc(value * as_double((1023 - lowest) << 52)) * as_double((1023 + lowest) << 52);
        atomic_add_double(parts + band * stride, digits);
        value -= digits;
    }
}

/// Gives such a sum, and clears it.
FUNCTION double take_parts(GLOBAL double* parts, const int count, uint stride) {
    double total = 0;
#pragma unroll 16
    for (int part = 0; part < count; ++part) {
        total += parts[part * stride];
    }
    for (int part = 0; part < count; ++part) {
        parts[part * stride] = 0;
    }
    return total;
}
