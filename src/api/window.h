#pragma once

#include <array>
#include <cstdint>

#include "api/image_columns.h"

namespace brisk::api {

/// The stretches of the nine columns around one that are near some of its atoms. It slides along x.
class Window {
public:
    Window(const ImageColumns& columns, std::size_t column);

    /// For atoms between these two places, which never fall.
    void slide_to(double first_x, double last_x, double cutoff);

    std::size_t most_written() const { return most_written_; }
    /// Writes the indices of the other images that are in range of one, and returns their end.
    std::uint32_t* sift(std::uint32_t own, double squared_cutoff, std::uint32_t* kept) const;

private:
    const ImageColumns& columns_;
    std::array<std::uint32_t, 9> low_{}, high_{}, end_{};
    std::size_t most_written_ = 0;
};

}  // namespace brisk::api
