#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "backend/gpu/shared_library.h"

namespace brisk::gpu {

/// The OpenCL functions that Brisk uses.
struct OpenClLoader {
    SharedLibrary library{"the OpenCL loader", {"libOpenCL.so.1"}};

// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is a declarator
#define BRISK_LOAD(name) decltype(&cl##name) name = library["cl" #name]
    BRISK_LOAD(GetPlatformIDs);
    BRISK_LOAD(GetDeviceIDs);
    BRISK_LOAD(GetDeviceInfo);
    BRISK_LOAD(CreateContext);
    BRISK_LOAD(ReleaseContext);
    BRISK_LOAD(CreateCommandQueue);
    BRISK_LOAD(ReleaseCommandQueue);
    BRISK_LOAD(CreateBuffer);
    BRISK_LOAD(ReleaseMemObject);
    BRISK_LOAD(EnqueueWriteBuffer);
    BRISK_LOAD(EnqueueFillBuffer);
    BRISK_LOAD(EnqueueReadBuffer);
    BRISK_LOAD(CreateProgramWithSource);
    BRISK_LOAD(BuildProgram);
    BRISK_LOAD(GetProgramBuildInfo);
    BRISK_LOAD(ReleaseProgram);
    BRISK_LOAD(CreateKernel);
    BRISK_LOAD(ReleaseKernel);
    BRISK_LOAD(SetKernelArg);
    BRISK_LOAD(EnqueueNDRangeKernel);
#undef BRISK_LOAD
};

}  // namespace brisk::gpu
