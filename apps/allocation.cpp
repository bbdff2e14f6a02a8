// An allocator whose failures say how much was needed. A library must not replace it, so it is part of the program.

#include <algorithm>
#include <cstdlib>
#include <new>

#include "base/memory.h"

namespace {

/// Asking the kernel costs far less than touching this much.
constexpr std::size_t least_checked_size = std::size_t{4} << 20;

void* allocate(std::size_t size, std::size_t alignment) {
    if (size >= least_checked_size) {
        brisk::require_memory(size);
    }
    void* block = nullptr;
    if (posix_memalign(&block, std::max(alignment, sizeof(void*)), std::max<std::size_t>(size, 1)) != 0) {
        throw brisk::MemoryShortage(size);
    }
    return block;
}

}  // namespace

void* operator new(std::size_t size) { return allocate(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
    return allocate(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept { std::free(block); }
