// Copies from global to shared memory that go on while the group computes. All threads of a group make each call, with
// the same arguments. Addresses and sizes are multiples of 16 bytes. With two buffers:
//
//     Copies copies = copy_to_shared(buffers[0], block(0), bytes, group_size, no_copies);
//     for (uint k = 0; k < count; ++k) {
//         await_copies(copies);
//         if (k + 1 < count) copies = copy_to_shared(buffers[~k & 1], block(k + 1), bytes, group_size, no_copies);
//         work_on(buffers[k & 1]);
//     }
//
// await_copies also synchronises the group, so that no thread still reads the buffer that is filled next. To wait for
// several copies at once, pass the earlier ones as `others`.

#define no_copies 0

#ifdef __OPENCL_VERSION__

typedef event_t Copies;

#define copy_to_shared(to, from, bytes, group_size, others) \
    async_work_group_copy((__local uint4*)(to), (__global const uint4*)(from), (bytes) / 16, others)
#define await_copies(copies) (wait_group_events(1, &(copies)), sync_group())

#else

typedef int Copies;

FUNCTION Copies copy_to_shared(void* to, const void* from, uint bytes, uint group_size, Copies others) {
#pragma unroll
    for (uint first = 0; first < bytes / 16; first += group_size) {
        const uint index = first + local_id();
        if (index < bytes / 16) {
#if __CUDA_ARCH__ >= 800
            const uint target = __cvta_generic_to_shared((uint4*)to + index);
            asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"(target), "l"((const uint4*)from + index)
                         : "memory");
#else
            ((uint4*)to)[index] = ((const uint4*)from)[index];
#endif
        }
    }
    return others;
}

FUNCTION void await_copies(Copies) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
    sync_group();
}

#endif
