#pragma once

#include <map>

#include "backend/gpu/molecular/module.h"
#include "model/listed_terms.h"
#include "physics/pair_term.h"

namespace brisk::gpu::molecular {

/// Collects instances of forms into the tiles of kernels/molecular/tiles.cl.
class TileSet {
public:
    explicit TileSet(const Commons& commons) : commons_(commons) {}

    /// `further_word`, if given, makes one more row from the number of an instance.
    void add(const FormInstances& instances, int atom_count, std::size_t parameter_count, unsigned detail = 0,
             const std::function<unsigned(std::size_t)>& further_word = {});
    /// Adds a tile of `rows` rows; `word(instance, row)` fills it.
    void add_tile(Tile tile, std::size_t rows, const std::function<unsigned(std::size_t, std::size_t)>& word);
    /// Returns the place of the first.
    unsigned add_parameters(std::span<const double> values);
    /// Pads to whole groups, and returns how many tiles there are.
    unsigned close_run();

    /// The atom count of each form that was added.
    const std::map<std::size_t, int>& forms() const { return forms_; }

    /// Uploads the tiles, and defines EACH_FORM(MACRO), which calls MACRO(form, atom count).
    void add_to(Module& module) const;

private:
    const Commons& commons_;
    std::vector<Tile> tiles_;
    std::vector<unsigned> words_;
    std::vector<double> parameters_;
    std::map<std::size_t, int> forms_;
};

/// A form's parameters, from a kernel's array `row`.
template <class Form>
auto traced_parameters() {
    return load_parameters<Form, Traced>([](std::size_t index) { return traced_element("row", index); });
}

}  // namespace brisk::gpu::molecular
