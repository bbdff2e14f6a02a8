// What threads of a group tell each other, for OpenCL. See prelude_cuda.cl for the meanings. Values go through shuffles
// where the device has them and its subgroups are wide enough, and otherwise through `lane_scratch`.

#if NVIDIA_ARCHITECTURE >= 70

#define shuffle_width() 32

FUNCTION uint shuffle_word(uint word, uint distance) {
    uint other;
    asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, -1;" : "=r"(other) : "r"(word), "r"(distance));
    return other;
}

#else

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#if defined(cl_intel_subgroups)
#define shuffle_width() get_max_sub_group_size()
#define shuffle_word intel_sub_group_shuffle_xor
#elif defined(cl_khr_subgroup_shuffle) && __OPENCL_C_VERSION__ >= 200
#define shuffle_width() get_max_sub_group_size()
#define shuffle_word sub_group_shuffle_xor
#else
#define shuffle_width() 1
#define shuffle_word(word, distance) (word)
#endif

#endif

FUNCTION float shuffle_float(float value, uint distance) { return as_float(shuffle_word(as_uint(value), distance)); }

FUNCTION double shuffle_double(double value, uint distance) {
    const uint2 words = as_uint2(value);
    return as_double((uint2)(shuffle_word(words.x, distance), shuffle_word(words.y, distance)));
}

#define DEFINE_COMBINATION(name, Number, shuffle, combine)                               \
    FUNCTION Number name(Number value, const uint lanes, __local double* memory) {       \
        if (lanes <= shuffle_width()) {                                                  \
            _Pragma("unroll") for (uint distance = 1; distance < lanes; distance *= 2) { \
                const Number other = shuffle(value, distance);                           \
                value = combine;                                                         \
            }                                                                            \
            return value;                                                                \
        }                                                                                \
        __local Number* scratch = (__local Number*)memory;                               \
        sync_group();                                                                    \
        scratch[local_id()] = value;                                                     \
        sync_group();                                                                    \
        value = scratch[local_id() / lanes * lanes];                                     \
        for (uint lane = 1; lane < lanes; ++lane) {                                      \
            const Number other = scratch[local_id() / lanes * lanes + lane];             \
            value = combine;                                                             \
        }                                                                                \
        return value;                                                                    \
    }

DEFINE_COMBINATION(sum_floats, float, shuffle_float, value + other)
DEFINE_COMBINATION(sum_doubles, double, shuffle_double, value + other)
DEFINE_COMBINATION(max_floats, float, shuffle_float, fmax(value, other))
DEFINE_COMBINATION(max_doubles, double, shuffle_double, fmax(value, other))
DEFINE_COMBINATION(unite_words, uint, shuffle_word, value | other)

/// Whole numbers count as doubles, which hold them exactly.
#define is_float(value) (sizeof((value) + 0l) == sizeof(float))

#define DECLARE_LANE_SCRATCH(group_size) __local double lane_scratch[group_size]
#define sum_lanes(value, lanes) \
    (is_float(value) ? sum_floats(value, lanes, lane_scratch) : sum_doubles(value, lanes, lane_scratch))
#define max_lanes(value, lanes) \
    (is_float(value) ? max_floats(value, lanes, lane_scratch) : max_doubles(value, lanes, lane_scratch))

FUNCTION uint unite_team(uint bits, __local double* scratch) {
#if NVIDIA_ARCHITECTURE >= 80
    asm volatile("redux.sync.or.b32 %0, %0, -1;" : "+r"(bits));
    return bits;
#else
    return unite_words(bits, 32, scratch);
#endif
}

FUNCTION uint collect_votes(bool vote, __local double* scratch) {
#if NVIDIA_ARCHITECTURE >= 70
    uint votes;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                 : "=r"(votes)
                 : "r"((uint)vote));
    return votes;
#else
#if defined(cl_intel_subgroups) || defined(cl_khr_subgroups) && __OPENCL_C_VERSION__ >= 200
    if (get_num_sub_groups() == 1) {
        return sub_group_reduce_add((uint)vote << local_id());
    }
#endif
    return unite_team((uint)vote << local_id(), scratch);
#endif
}

#define unite_lanes(bits) unite_team(bits, lane_scratch)
#define lane_votes(vote) collect_votes(vote, lane_scratch)
