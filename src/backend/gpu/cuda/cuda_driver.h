#pragma once

#include <cstddef>

#include "backend/gpu/shared_library.h"

namespace brisk::gpu {

/// The part of the CUDA driver API that Brisk uses, declared here so that it builds without the toolkit. Handles and
/// device addresses are all pointer-sized.
struct CudaDriver {
    static constexpr int out_of_memory = 2;
    static constexpr unsigned non_blocking_stream = 1;
    static constexpr int high_priority = -1;
    static constexpr unsigned untimed_event = 2;
    static constexpr unsigned keep_priorities = 8;
    static constexpr int capture_this_thread = 1;
    enum Attribute { multiprocessors = 16, threads_per_multiprocessor = 39, major_version = 75, minor_version = 76 };

    SharedLibrary library{"the NVIDIA driver", {"libcuda.so.1"}};

    int (*init)(unsigned) = library["cuInit"];
    int (*error_string)(int, const char**) = library["cuGetErrorString"];
    int (*device_count)(int*) = library["cuDeviceGetCount"];
    int (*device_at)(int*, int) = library["cuDeviceGet"];
    int (*device_name)(char*, int, int) = library["cuDeviceGetName"];
    int (*device_attribute)(int*, Attribute, int) = library["cuDeviceGetAttribute"];
    int (*retain_context)(void**, int) = library["cuDevicePrimaryCtxRetain"];
    int (*set_context)(void*) = library["cuCtxSetCurrent"];

    int (*create_stream)(void**, unsigned, int) = library["cuStreamCreateWithPriority"];
    int (*create_event)(void**, unsigned) = library["cuEventCreate"];
    int (*destroy_event)(void*) = library["cuEventDestroy_v2"];
    int (*record_event)(void*, void*) = library["cuEventRecord"];
    int (*wait_for_event)(void*, void*, unsigned) = library["cuStreamWaitEvent"];
    int (*destroy_stream)(void*) = library["cuStreamDestroy_v2"];
    int (*synchronize)(void*) = library["cuStreamSynchronize"];

    int (*allocate)(void**, std::size_t) = library["cuMemAlloc_v2"];
    int (*free)(void*) = library["cuMemFree_v2"];
    int (*fill_bytes)(void*, unsigned char, std::size_t, void*) = library["cuMemsetD8Async"];
    int (*copy_to_device)(void*, const void*, std::size_t, void*) = library["cuMemcpyHtoDAsync_v2"];
    int (*copy_to_host)(void*, const void*, std::size_t, void*) = library["cuMemcpyDtoHAsync_v2"];

    int (*load_module)(void**, const void*) = library["cuModuleLoadData"];
    int (*unload_module)(void*) = library["cuModuleUnload"];
    int (*module_function)(void**, void*, const char*) = library["cuModuleGetFunction"];
    int (*launch)(void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void*, const void**,
                  void**) = library["cuLaunchKernel"];

    int (*begin_capture)(void*, int) = library["cuStreamBeginCapture_v2"];
    int (*end_capture)(void*, void**) = library["cuStreamEndCapture"];
    int (*instantiate_graph)(void**, void*, unsigned long long) = library["cuGraphInstantiateWithFlags"];
    int (*destroy_graph)(void*) = library["cuGraphDestroy"];
    int (*launch_graph)(void*, void*) = library["cuGraphLaunch"];
    int (*destroy_instance)(void*) = library["cuGraphExecDestroy"];
};

}  // namespace brisk::gpu
