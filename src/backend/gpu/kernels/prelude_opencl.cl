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
#define as_base(pointer) (pointer)

// NVIDIA's compiler takes PTX, and the host then defines NVIDIA_ARCHITECTURE. Other devices have no clock.
#ifdef NVIDIA_ARCHITECTURE
FUNCTION ulong device_nanoseconds() {
    ulong now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}
#else
#define device_nanoseconds() 0ul
#endif

#define load_streaming(address) (*(address))

FUNCTION void atomic_add_double(volatile __global double* address, double value) {
#if NVIDIA_ARCHITECTURE >= 60
    asm volatile("red.global.add.f64 [%0], %1;" ::"l"(address), "d"(value));
#else
    ulong expected;
    ulong found = as_ulong(*address);
    do {
        expected = found;
        found = atom_cmpxchg((volatile __global ulong*)address, expected, as_ulong(as_double(expected) + value));
    } while (found != expected);
#endif
}

FUNCTION void atomic_add_float(volatile __global float* address, float value) {
#ifdef NVIDIA_ARCHITECTURE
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
#define atomic_add_each(address, x, y, z)                                                              \
    (atomic_add_real((__global real*)(address), x), atomic_add_real((__global real*)(address) + 1, y), \
     atomic_add_real((__global real*)(address) + 2, z))

#if NVIDIA_ARCHITECTURE >= 90
FUNCTION void atomic_add_floats(__global void* address, float x, float y, float z) {
    asm volatile("red.global.add.v4.f32 [%0], {%1, %2, %3, 0f00000000};" ::"l"(address), "f"(x), "f"(y), "f"(z));
}
#define atomic_add_vector(address, x, y, z) \
    (sizeof(real) == 4 ? atomic_add_floats(address, x, y, z) : atomic_add_each(address, x, y, z))
#else
#define atomic_add_vector atomic_add_each
#endif
