#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "frontend/gromacs/input/atom_types.h"
#include "frontend/gromacs/input/term_syntax.h"

namespace brisk::gromacs {

/// What [ bondtypes ], [ angletypes ], [ dihedraltypes ], [ constrainttypes ] and [ cmaptypes ] say.
class BondedTypes {
public:
    static constexpr int wildcard = -1;
    using Pattern = std::array<int, 4>;  ///< Bond types, and zero beyond the function's atoms.

    struct Match {
        const std::vector<TermValues>* terms;  ///< Several for a dihedral of function 9.
        Pattern pattern;                       ///< In the direction of the atoms.
        bool is_reversed;
    };

    BondedTypes(const AtomTypes& atom_types, Problems& problems) : atom_types_(atom_types), problems_(problems) {}

    void read_type(const TermDirective& directive, Words& line);
    void read_cmap_type(Words& line);

    /// Of the entries with the fewest wildcards, the first. All types must have been read.
    const std::optional<Match>& find(Function function, const Pattern& bond_types);

    const std::vector<CmapGrid>& cmap_grids() const { return cmap_grids_; }
    std::optional<std::size_t> find_cmap(const std::array<int, 5>& bond_types,
                                         const std::array<std::string_view, 5>& residues) const;

private:
    using Key = std::pair<Function, Pattern>;
    struct Entry {
        std::size_t rank;
        std::vector<TermValues> terms;
    };
    struct CmapPattern {
        std::array<int, 5> bond_types;
        std::array<std::string, 5> residues;  ///< Empty for any.

        bool operator==(const CmapPattern&) const = default;
    };

    int bond_type(std::string_view name, const Words& line) const;
    Pattern take_pattern(const TermDirective& directive, Words& line) const;
    void add(const Key& key, TermValues values, bool may_repeat, const Words& line);
    std::optional<Match> search(Function function, const Pattern& bond_types) const;

    const AtomTypes& atom_types_;
    Problems& problems_;
    std::map<Key, Entry> entries_;  ///< Each in the direction in which it was first written.
    std::optional<Key> last_dihedral_;
    std::map<Key, std::optional<Match>> matches_;
    std::vector<CmapPattern> cmap_patterns_;
    std::vector<CmapGrid> cmap_grids_;
};

}  // namespace brisk::gromacs
