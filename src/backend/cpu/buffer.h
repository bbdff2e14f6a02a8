#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>

#include "backend/cpu/cluster.h"

namespace brisk::cpu {

/// An array that starts on a cache line and does not initialise what it adds. Growing it costs nothing until the
/// threads that will use the memory touch it.
template <class T>
class Buffer {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    std::size_t size() const { return size_; }
    std::size_t bytes() const { return size_ * sizeof(T); }
    T* data() { return items_.get(); }
    const T* data() const { return items_.get(); }
    T& operator[](std::size_t index) { return data()[index]; }
    const T& operator[](std::size_t index) const { return data()[index]; }

    /// Keeps what is there.
    void resize(std::size_t size) {
        if (size > capacity_) {
            reallocate(size + (size_ == 0 ? size / 16 : size / 2));
        }
        size_ = size;
    }

    /// Forgets what is there.
    void reset(std::size_t size) {
        size_ = 0;
        resize(size);
    }

    void assign_zeros(std::size_t size) {
        reset(size);
        std::uninitialized_value_construct_n(data(), size);
    }

private:
    struct Release {
        void operator()(T* items) const { ::operator delete (items, std::align_val_t{cache_line}); }
    };

    void reallocate(std::size_t capacity) {
        std::unique_ptr<T, Release> larger(
            static_cast<T*>(::operator new (capacity * sizeof(T), std::align_val_t{cache_line})));
        std::uninitialized_copy_n(data(), size_, larger.get());
        items_ = std::move(larger);
        capacity_ = capacity;
    }

    std::unique_ptr<T, Release> items_;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

}  // namespace brisk::cpu
