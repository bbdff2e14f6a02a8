#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/lammps/compute/chunk/bins.h"
#include "frontend/lammps/formula/compiled_region.h"
#include "frontend/lammps/formula/snapshot.h"

namespace brisk::lammps {

/// Which chunks there are. Here they are counted from zero.
struct ChunkLayout {
    std::size_t count = 0;
    std::optional<Bins> bins;
    std::optional<std::vector<std::int64_t>> kept_labels;  ///< After compression: those that had atoms, rising.

    /// A chunk's type, molecule or bin; zero for one that only pads the count.
    std::int64_t label_of(std::size_t chunk) const;
    double coordinate(std::size_t chunk, std::size_t index) const;
    double volume(std::size_t chunk, const Domain& domain) const;
};

struct Chunks {
    std::shared_ptr<const ChunkLayout> layout;
    std::vector<std::int32_t> of_atom;  ///< Negative for an atom in none.

    std::size_t size() const { return layout->count; }

    /// Calls `visit(atom, chunk)` for the atoms of a group that are in a chunk.
    template <class Visit>
    void for_each(const Snapshot& now, Groups group, const Visit& visit) const {
        for (std::size_t atom = 0; atom < of_atom.size(); ++atom) {
            if (of_atom[atom] >= 0 && now.world.atoms.in(atom, group)) {
                visit(atom, static_cast<std::size_t>(of_atom[atom]));
            }
        }
    }
};

/// A compute chunk/atom with its names resolved.
class Chunking {
public:
    /// Its settings, and what it remembers from step to step.
    struct Source;

    Chunking(const Scope& scope, std::shared_ptr<Source> source);

    Needs needs() const { return needs_; }
    bool compresses() const;
    std::size_t coordinate_count() const;

    const Chunks& at(const Snapshot& now) const;
    /// Keeps the layout of this step until `last_step`, or until the pointer that it gives is dropped.
    std::shared_ptr<const void> hold(const Snapshot& now, std::int64_t last_step) const;

private:
    Chunks assign(const Snapshot& now) const;
    std::vector<std::optional<std::int64_t>> labels(const Snapshot& now, const std::optional<Bins>& bins) const;

    std::shared_ptr<Source> source_;
    CompiledRegion region_;
    std::optional<Quantity> label_;
    Needs needs_ = need::box;
};

/// Takes the ID of a compute chunk/atom.
std::string take_chunk_id(Job& job, Words& words);
std::shared_ptr<const Chunking> compile_chunking(const Scope& scope, std::string_view id);

}  // namespace brisk::lammps
