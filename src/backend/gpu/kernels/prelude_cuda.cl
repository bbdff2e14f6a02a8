// The dialect that the kernels are written in, for CUDA.

#define BRISK_KERNEL
#define KERNEL(group_size) extern "C" __global__ __launch_bounds__(group_size)
/// Leaves registers for this many groups on a multiprocessor.
#define KERNEL_WITH_ROOM(group_size, groups) extern "C" __global__ __launch_bounds__(group_size, groups)
#define FUNCTION static __device__ __forceinline__
#define GLOBAL
#define SHARED __shared__
#define IN_SHARED
#define RESTRICT __restrict__
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fffffff)

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;

#define local_id() threadIdx.x
#define group_id() blockIdx.x
#define group_count() gridDim.x
#define global_id() (blockIdx.x * blockDim.x + threadIdx.x)
#define sync_group() __syncthreads()
/// Also orders the group's use of global memory.
#define sync_group_globally() __syncthreads()
/// Closes a kernel that may return before it synchronises.
#define end_after_syncs()

#define atomic_add atomicAdd
#define atomic_add_double(address, value) atomicAdd(address, (double)(value))
#define atomic_add_real atomicAdd
#define atomic_add_long(address, value) atomicAdd((unsigned long long*)(address), (unsigned long long)(value))
#define atomic_or atomicOr
#define as_float __uint_as_float
#define as_uint __float_as_uint
#define as_double __longlong_as_double
#define as_ulong __double_as_longlong
#define atomic_min atomicMin
#define atomic_max atomicMax
#define mul_hi __umulhi

#define mul_hi_long __umul64hi
#define popcount __popc
#define lowest_bit(mask) (__ffs(mask) - 1)
/// Shifts `bits` up by one and puts the sign of `value` in.
#define shift_in_sign(bits, value) __funnelshift_l(__float_as_uint(value), bits, 1)

/// For data that passes through once and should leave the caches to others.
#define load_streaming(address) __ldcs(address)

/// Hides how a pointer was computed. The compiler would otherwise redo that sum in 64 bits for every load.
template <class Value>
FUNCTION const Value* as_base(const Value* pointer) {
    asm("" : "+l"(pointer));
    __builtin_assume(__isGlobal(pointer));
    return pointer;
}

/// Adds to the first three components of a vector of four.
template <class Vector, class Number>
FUNCTION void atomic_add_vector(Vector* address, Number x, Number y, Number z) {
#if __CUDA_ARCH__ >= 900
    if constexpr (sizeof(Number) == sizeof(float)) {
        asm volatile("red.global.add.v4.f32 [%0], {%1, %2, %3, 0f00000000};" ::"l"(address), "f"(x), "f"(y), "f"(z));
        return;
    }
#endif
    atomicAdd(&address->x, x);
    atomicAdd(&address->y, y);
    atomicAdd(&address->z, z);
}

FUNCTION ulong device_nanoseconds() {
    ulong now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

// Each run of `lanes` threads, at most 32, gets its sum or maximum. All threads of the group must call.
// OpenCL passes the values through `lane_scratch`.

#define DECLARE_LANE_SCRATCH(group_size) double* const lane_scratch = nullptr
/// A bit for each thread of a group of 32.
#define lane_votes(vote) __ballot_sync(~0u, vote)

/// The bits that any thread of a group of 32 has.
FUNCTION uint unite_lanes(uint bits) {
#if __CUDA_ARCH__ >= 800
    return __reduce_or_sync(~0u, bits);
#else
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
        bits |= __shfl_xor_sync(~0u, bits, distance);
    }
    return bits;
#endif
}

template <class Number>
FUNCTION Number sum_lanes(Number value, int lanes) {
#pragma unroll
    for (int distance = 1; distance < lanes; distance *= 2) {
        value += __shfl_xor_sync(~0u, value, distance);
    }
    return value;
}

template <class Number>
FUNCTION Number max_lanes(Number value, int lanes) {
#pragma unroll
    for (int distance = 1; distance < lanes; distance *= 2) {
        value = max(value, __shfl_xor_sync(~0u, value, distance));
    }
    return value;
}
