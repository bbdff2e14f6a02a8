#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/words.h"
#include "frontend/gromacs/input/problems.h"
#include "frontend/gromacs/input/topology.h"

namespace brisk::gromacs {

/// c6 and c12, or sigma and epsilon, as the combination rule has it.
using PairValues = std::array<double, 2>;

struct AtomType {
    std::string name;
    int bond_type = 0;
    char particle = 'A';  ///< A for an atom, V for a virtual site, S for a shell.
    double mass = 0, charge = 0;
    PairValues values{};

    bool operator==(const AtomType&) const = default;
};

/// What [ defaults ], [ atomtypes ], [ nonbond_params ] and [ pairtypes ] say.
class AtomTypes {
public:
    explicit AtomTypes(Problems& problems) : problems_(problems) {}

    void read_defaults(Words& line);
    void read_type(Words& line);
    void read_nonbonded(Words& line) { read_pair(line, nonbonded_); }
    void read_pair_type(Words& line) { read_pair(line, pairs_); }

    bool has_defaults() const { return rule_ != 0; }
    double fudge_qq() const { return fudge_qq_; }
    const AtomType& operator[](int type) const { return types_[type]; }

    /// Takes the name of an atom type.
    int take_type(Words& line) const;
    std::optional<int> find_bond_type(std::string_view name) const;
    const std::string& bond_type_name(int bond_type) const { return bond_type_names_[bond_type]; }

    LennardJones convert(const PairValues& values) const;
    LennardJones nonbonded(int a, int b) const;
    /// For a line of [ pairs ] without parameters.
    std::optional<LennardJones> pair(int a, int b) const;

private:
    using PairTable = std::map<std::pair<int, int>, PairValues>;  ///< The lower type comes first.

    void read_pair(Words& line, PairTable& table);

    Problems& problems_;
    int rule_ = 0;
    bool is_buckingham_ = false, generates_pairs_ = false;
    double fudge_lj_ = 1, fudge_qq_ = 1;
    std::vector<AtomType> types_;
    std::vector<std::string> bond_type_names_;
    std::map<std::string, int, std::less<>> type_indices_, bond_type_indices_;
    PairTable nonbonded_, pairs_;
};

}  // namespace brisk::gromacs
