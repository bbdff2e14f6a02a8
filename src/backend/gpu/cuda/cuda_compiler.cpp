#include "backend/gpu/cuda/cuda_compiler.h"

#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <vector>

#include "backend/gpu/cuda/kernel_cache.h"
#include "backend/gpu/kernel_files.h"
#include "backend/gpu/shared_library.h"
#include "plan/backend.h"

namespace brisk::gpu {
namespace {

std::vector<std::string> nvrtc_files() {
    std::vector<std::string> folders{""};
    for (const char* root : std::array<const char*, 2>{std::getenv("CUDA_HOME"), "/usr/local/cuda"}) {
        if (root != nullptr) {
            folders.push_back(std::string(root) + "/lib64/");
        }
    }
    std::vector<std::string> files;
    for (const std::string& folder : folders) {
        for (const char* name : {"libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12"}) {
            files.push_back(folder + name);
        }
    }
    return files;
}

/// The part of NVRTC that Brisk uses, declared here so that it builds without the toolkit.
struct Nvrtc {
    static constexpr int invalid_option = 5;

    SharedLibrary library{"the CUDA run-time compiler", nvrtc_files()};
    int (*version)(int*, int*) = library["nvrtcVersion"];
    int (*create)(void**, const char*, const char*, int, const char**, const char**) = library["nvrtcCreateProgram"];
    int (*destroy)(void**) = library["nvrtcDestroyProgram"];
    int (*compile)(void*, int, const char* const*) = library["nvrtcCompileProgram"];
    int (*log_size)(void*, std::size_t*) = library["nvrtcGetProgramLogSize"];
    int (*log)(void*, char*) = library["nvrtcGetProgramLog"];
    int (*binary_size)(void*, std::size_t*) = library["nvrtcGetCUBINSize"];
    int (*binary)(void*, char*) = library["nvrtcGetCUBIN"];
};

const Nvrtc& nvrtc() {
    static const Nvrtc loaded;
    return loaded;
}

std::string fetch(void* program, int (*get_size)(void*, std::size_t*), int (*get)(void*, char*)) {
    std::size_t size = 0;
    get_size(program, &size);
    std::string bytes(size, '\0');
    get(program, bytes.data());
    return bytes;
}

std::string compile(const std::string& text, const std::vector<const char*>& options) {
    void* program = nullptr;
    if (nvrtc().create(&program, text.c_str(), "brisk.cu", 0, nullptr, nullptr) != 0) {
        throw Error("the CUDA run-time compiler could not start");
    }
    const std::unique_ptr<void*, int (*)(void**)> owner(&program, nvrtc().destroy);
    const int result = nvrtc().compile(program, static_cast<int>(options.size()), options.data());
    if (result == Nvrtc::invalid_option) {
        throw BackendLimit(fmt::format("NVRTC {} does not support this GPU", cuda_compiler_version()));
    }
    if (result != 0) {
        throw Error("a CUDA kernel did not compile:\n" + fetch(program, nvrtc().log_size, nvrtc().log));
    }
    return fetch(program, nvrtc().binary_size, nvrtc().binary);
}

}  // namespace

std::string cuda_compiler_version() {
    int major = 0;
    int minor = 0;
    nvrtc().version(&major, &minor);
    return fmt::format("{}.{}", major, minor);
}

std::string compile_for_cuda(const std::string& source, int architecture) {
    const std::string text = kernel_file("prelude_cuda.cl") + source;
    const std::string target = fmt::format("--gpu-architecture=sm_{}", architecture);
    // Fast maths picks the hardware's single-precision functions, good to a few ulp. Doubles and NaNs are unaffected.
    const std::vector<const char*> options{target.c_str(), "--use_fast_math", "--std=c++17", "-w"};
    std::string key = cuda_compiler_version() + text;
    for (const char* option : options) {
        key += option;
    }
    return cached_binary(key, [&] { return compile(text, options); });
}

}  // namespace brisk::gpu
