#include "backend/gpu/molecular/tile_set.h"

#include <fmt/core.h>

#include <algorithm>

namespace brisk::gpu::molecular {

void TileSet::add(const FormInstances& instances, int atom_count, std::size_t parameter_count, unsigned detail,
                  const std::function<unsigned(std::size_t)>& further_word) {
    const std::size_t atoms = atom_count;
    const unsigned first_parameter = add_parameters(instances.parameters);
    for (std::size_t first = 0; first < instances.size(); first += team_size) {
        forms_[instances.form] = atom_count;
        const auto count = static_cast<unsigned>(std::min<std::size_t>(team_size, instances.size() - first));
        const auto word = [&](std::size_t member, std::size_t row) -> unsigned {
            const std::size_t instance = first + member;
            return row < atoms    ? commons_.device_index[instances.atoms[instance * atoms + row]]
                   : row == atoms ? first_parameter + instances.rows[instance] * parameter_count
                                  : further_word(instance);
        };
        add_tile({0, static_cast<unsigned>(instances.form), count, detail}, atoms + (further_word ? 2 : 1), word);
    }
}

void TileSet::add_tile(Tile tile, std::size_t rows, const std::function<unsigned(std::size_t, std::size_t)>& word) {
    tile.first_word = words_.size();
    tiles_.push_back(tile);
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t member = 0; member < team_size; ++member) {
            words_.push_back(member < tile.count ? word(member, row) : 0);
        }
    }
}

unsigned TileSet::add_parameters(std::span<const double> values) {
    parameters_.insert(parameters_.end(), values.begin(), values.end());
    return parameters_.size() - values.size();
}

unsigned TileSet::close_run() {
    while (tiles_.size() % (term_group / team_size) != 0) {
        tiles_.push_back({});
    }
    return tiles_.size();
}

void TileSet::add_to(Module& module) const {
    module.own("const struct Tile", "tiles").assign(tiles_);
    module.own("const uint", "tile_words").assign(words_);
    module.own("const real", "parameters").assign(as_reals(parameters_, commons_.precision));
    std::string calls;
    for (const auto& [form, atom_count] : forms_) {
        calls += fmt::format("MACRO({}, {}) ", form, atom_count);
    }
    module.define("EACH_FORM(MACRO)", calls);
    module.include("molecular/tiles.cl");
}

}  // namespace brisk::gpu::molecular
