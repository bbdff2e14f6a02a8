#pragma once

#include <string>
#include <vector>

namespace brisk::gpu {

/// A library opened at run time, so that one binary serves machines with and without it. It is never closed: drivers
/// keep threads and exit handlers.
class SharedLibrary {
public:
    /// Opens the first file that loads. Throws Error, naming `what`, if none does.
    SharedLibrary(const std::string& what, const std::vector<std::string>& files);

    /// Converts to the function pointer that it initialises.
    struct Symbol {
        void* address;

        template <class Function>
        operator Function*() const {  // NOLINT(google-explicit-constructor)
            return reinterpret_cast<Function*>(address);
        }
    };

    Symbol operator[](const char* name) const;

private:
    std::string what_;
    void* handle_ = nullptr;
};

}  // namespace brisk::gpu
