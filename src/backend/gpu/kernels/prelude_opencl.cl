// The dialect that the kernels are written in, for OpenCL C 1.2. See prelude_cuda.cl for the meanings.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

#define BRISK_KERNEL
#define KERNEL(group_size) __kernel __attribute__((reqd_work_group_size(group_size, 1, 1)))
#define KERNEL_WITH_ROOM(group_size, groups) KERNEL(group_size)
#define FUNCTION static inline __attribute__((always_inline))
#define GLOBAL __global
#define SHARED __local
#define IN_SHARED __local
#define RESTRICT restrict

#define local_id() ((uint)get_local_id(0))
#define group_id() ((uint)get_group_id(0))
#define group_count() ((uint)get_num_groups(0))
#define global_id() ((uint)get_global_id(0))
#define sync_group() barrier(CLK_LOCAL_MEM_FENCE)
/// Without it PoCL 3 sends a whole group down its first thread's branches after the last barrier.
#define end_after_syncs() barrier(CLK_LOCAL_MEM_FENCE)

#define sync_group_globally() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define atomic_add_long atom_add
#define mul_hi_long mul_hi
#define make_uint2(x, y) ((uint2)(x, y))
#define make_float4(x, y, z, w) ((float4)(x, y, z, w))
#define make_uint4(x, y, z, w) ((uint4)(x, y, z, w))
#define lowest_bit(mask) (31 - clz((mask) & -(mask)))
#define shift_in_sign(bits, value) ((bits) << 1 | as_uint(value) >> 31)
#define load_streaming(address) (*(address))
#define as_base(pointer) (pointer)

/// OpenCL has no clock inside kernels.
#define device_nanoseconds() 0ul

#define DECLARE_LANE_SCRATCH(group_size) __local double lane_scratch[group_size]
#define sum_lanes(value, lanes) ((lanes) == 1 ? (value) : combine_lanes(value, lanes, true, lane_scratch))
#define max_lanes(value, lanes) combine_lanes(value, lanes, false, lane_scratch)
#define lane_votes(vote) collect_votes(vote, (__local uint*)lane_scratch)

FUNCTION double combine_lanes(double value, uint lanes, bool add, __local double* scratch) {
    sync_group();
    scratch[local_id()] = value;
    sync_group();
    double result = add ? 0 : -INFINITY;
    for (uint lane = 0; lane < lanes; ++lane) {
        const double other = scratch[local_id() / lanes * lanes + lane];
        result = add ? result + other : fmax(result, other);
    }
    return result;
}

FUNCTION uint collect_votes(bool vote, __local uint* scratch) {
    sync_group();
    scratch[local_id()] = (uint)vote << local_id();
    sync_group();
    uint votes = 0;
    for (int lane = 0; lane < 32; ++lane) {
        votes |= scratch[lane];
    }
    return votes;
}

FUNCTION void atomic_add_double(volatile __global double* address, double value) {
    ulong expected;
    ulong found = as_ulong(*address);
    do {
        expected = found;
        found = atom_cmpxchg((volatile __global ulong*)address, expected, as_ulong(as_double(expected) + value));
    } while (found != expected);
}

FUNCTION void atomic_add_float(volatile __global float* address, float value) {
#ifdef cl_nv_pragma_unroll
    asm volatile("red.global.add.f32 [%0], %1;" ::"l"(address), "f"(value));
#else
    uint expected;
    uint found = as_uint(*address);
    do {
        expected = found;
        found = atomic_cmpxchg((volatile __global uint*)address, expected, as_uint(as_float(expected) + value));
    } while (found != expected);
#endif
}

#define atomic_add_real(address, value)                                      \
    (sizeof(real) == 4 ? atomic_add_float((__global float*)(address), value) \
                       : atomic_add_double((__global double*)(address), value))
#define atomic_add_vector(address, x, y, z)                                                            \
    (atomic_add_real((__global real*)(address), x), atomic_add_real((__global real*)(address) + 1, y), \
     atomic_add_real((__global real*)(address) + 2, z))
