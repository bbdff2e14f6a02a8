#include "backend/gpu/shared_library.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "base/error.h"

namespace brisk::gpu {

SharedLibrary::SharedLibrary(const std::string& what, const std::vector<std::string>& files) : what_(what) {
    for (const std::string& file : files) {
        handle_ = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
        if (handle_ != nullptr) {
            return;
        }
    }
    throw Error(fmt::format("{} ({}) was not found", what, files.front()));
}

SharedLibrary::Symbol SharedLibrary::operator[](const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) {
        throw Error(fmt::format("{} is too old: it has no {}", what_, name));
    }
    return {address};
}

}  // namespace brisk::gpu
