#include "engine/minimiser/field_math.h"

#include <algorithm>
#include <cmath>

namespace brisk::minimiser {

void FieldMath::for_each_block(const std::function<void(std::size_t, std::size_t, std::size_t)>& body) const {
    const std::size_t count = block_count();
#pragma omp parallel for schedule(static) num_threads(threads_) if (count > 2)
    for (std::size_t block = 0; block < count; ++block) {
        body(block, block * block_size, std::min((block + 1) * block_size, atom_count_));
    }
}

ForceSummary FieldMath::summarise(const Field& field) const {
    const auto include = [](ForceSummary& squares, const ForceSummary& part) {
        if (part.largest > squares.largest) {
            squares.largest = part.largest;
            squares.atom = part.atom;
        }
        squares.norm += part.norm;
        squares.largest_component = std::max(squares.largest_component, part.largest_component);
    };
    std::vector<ForceSummary> blocks(block_count());
    for_each_block([&](std::size_t block, std::size_t first, std::size_t end) {
        ForceSummary squares;
        for (std::size_t atom = first; atom < end; ++atom) {
            include(squares,
                    {squared_length(field[atom]), atom, squared_length(field[atom]), largest_component(field[atom])});
        }
        blocks[block] = squares;
    });
    ForceSummary squares;
    for (const ForceSummary& block : blocks) {
        include(squares, block);
    }
    return {std::sqrt(squares.largest), squares.atom, std::sqrt(squares.norm), squares.largest_component};
}

}  // namespace brisk::minimiser
