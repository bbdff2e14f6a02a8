#pragma once

#include <array>
#include <cstddef>
#include <new>

namespace brisk {

/// The bytes that this process may fill: the machine's memory and swap, or what a batch system or container allows.
double usable_memory();

/// A failed allocation that says how much was needed.
class MemoryShortage : public std::bad_alloc {
public:
    explicit MemoryShortage(std::size_t bytes_asked_for);

    const char* what() const noexcept override { return message_.data(); }

private:
    std::array<char, 128> message_{};
};

/// Linux grants more memory than it has, and kills without a word once that is used. This throws MemoryShortage first.
void require_memory(std::size_t bytes);

}  // namespace brisk
