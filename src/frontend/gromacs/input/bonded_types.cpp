#include "frontend/gromacs/input/bonded_types.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/text.h"

namespace brisk::gromacs {
namespace {

BondedTypes::Pattern reversed(BondedTypes::Pattern pattern, Function function) {
    std::reverse(pattern.begin(), pattern.begin() + std::min(info(function).atom_count, pattern.size()));
    return pattern;
}

}  // namespace

int BondedTypes::bond_type(std::string_view name, const Words& line) const {
    const std::optional<int> type = atom_types_.find_bond_type(name);
    if (!type) {
        line.fail(fmt::format("the type {:.60} is not in [ atomtypes ]", name));
    }
    return *type;
}

BondedTypes::Pattern BondedTypes::take_pattern(const TermDirective& directive, Words& line) const {
    const bool is_dihedral = directive.atom_count == 4;
    const bool names_two = is_dihedral && line.size() > 2 && line[2].size() == 1 && is_digit(line[2][0]);
    Pattern pattern{};
    for (std::size_t index = 0; index < (names_two ? 2 : directive.atom_count); ++index) {
        const std::string_view name = line.word("a type");
        pattern[index] = is_dihedral && name == "X" ? wildcard : bond_type(name, line);
    }
    if (!names_two) {
        return pattern;
    }
    // Two names are the outer atoms of a harmonic improper, and the inner ones of any other dihedral.
    return line[2] == "2" ? Pattern{pattern[0], wildcard, wildcard, pattern[1]}
                          : Pattern{wildcard, pattern[0], pattern[1], wildcard};
}

void BondedTypes::read_type(const TermDirective& directive, Words& line) {
    const Pattern pattern = take_pattern(directive, line);
    const TermSyntax& syntax = find_syntax(directive, line.integer("the function"), line);
    if (syntax.function) {
        // Unlike a molecule's lines, these may end in any number of idle values.
        TermValues state_a{};
        for (std::size_t index = 0; index < syntax.value_count; ++index) {
            state_a[index] = line.real("a parameter");
        }
        add({*syntax.function, pattern}, state_a, directive.atom_count == 4 && syntax.number == 9, line);
    }
}

void BondedTypes::add(const Key& key, TermValues values, bool may_repeat, const Words& line) {
    auto entry = entries_.find(key);
    if (entry == entries_.end()) {
        entry = entries_.find({key.first, reversed(key.second, key.first)});
        if (entry != entries_.end() && key.first == Function::linear_angle) {
            values[0] = 1 - values[0];
        }
    }
    if (entry == entries_.end()) {
        entries_.emplace(key, Entry{entries_.size(), {values}});
        last_dihedral_ = key.first == Function::proper_dihedral ? key : last_dihedral_;
        return;
    }
    std::vector<TermValues>& terms = entry->second.terms;
    if (may_repeat && key == last_dihedral_) {
        if (std::ranges::count(terms, values) == 0) {
            terms.push_back(values);
        }
    } else if (terms != std::vector{values}) {
        if (may_repeat) {
            line.fail_line(
                "these types already have other parameters",
                "the terms of a dihedral of function 9 must stand on adjacent lines, and cannot be overridden");
        }
        problems_.add(Severity::warning, line.location(),
                      "these types are defined again, differently; this line holds");
        std::ranges::fill(terms, values);
    }
}

std::optional<BondedTypes::Match> BondedTypes::search(Function function, const Pattern& bond_types) const {
    std::optional<Match> best;
    std::pair<int, std::size_t> best_score;
    for (unsigned open = 0; open < (info(function).atom_count == 4 ? 16 : 1); ++open) {
        Pattern pattern = bond_types;
        for (std::size_t index = 0; index < pattern.size(); ++index) {
            pattern[index] = (open >> index & 1) != 0 ? wildcard : pattern[index];
        }
        for (const bool is_reversed : {false, true}) {
            const auto entry = entries_.find({function, is_reversed ? reversed(pattern, function) : pattern});
            if (entry == entries_.end()) {
                continue;
            }
            const std::pair score(std::popcount(open), 2 * entry->second.rank + (is_reversed ? 1 : 0));
            if (!best || score < best_score) {
                best = Match{&entry->second.terms, pattern, is_reversed};
                best_score = score;
            }
        }
    }
    return best;
}

const std::optional<BondedTypes::Match>& BondedTypes::find(Function function, const Pattern& bond_types) {
    const auto [match, is_new] = matches_.try_emplace({function, bond_types});
    if (is_new) {
        match->second = search(function, bond_types);
    }
    return match->second;
}

void BondedTypes::read_cmap_type(Words& line) {
    CmapPattern pattern;
    for (std::size_t index = 0; index < pattern.bond_types.size(); ++index) {
        const std::string_view word = line.word("a type");
        const std::size_t dash = atom_types_.find_bond_type(word) ? std::string_view::npos : word.find('-');
        pattern.bond_types[index] = bond_type(word.substr(0, dash), line);
        if (dash != std::string_view::npos && word.substr(dash + 1) != "*") {
            pattern.residues[index] = word.substr(dash + 1);
        }
    }
    line.integer("the function", 1, 1);
    CmapGrid grid{.size = static_cast<std::size_t>(line.integer("the grid's size", 4, 1000))};
    if (line.integer("the grid's second size") != static_cast<std::int64_t>(grid.size)) {
        line.fail("the grid must be square");
    }
    if (line.remaining() != grid.size * grid.size) {
        line.fail_line(fmt::format("the grid needs {} values, but has {}", grid.size * grid.size, line.remaining()),
                       "each of its lines but the last must end in a backslash");
    }
    while (!line.done()) {
        grid.energies.push_back(line.real("each energy"));
    }
    const std::size_t earlier = std::ranges::find(cmap_patterns_, pattern) - cmap_patterns_.begin();
    if (earlier < cmap_patterns_.size() && cmap_grids_[earlier].energies != grid.energies) {
        line.fail_line("these types already have another grid");
    }
    cmap_patterns_.push_back(std::move(pattern));
    cmap_grids_.push_back(std::move(grid));
}

std::optional<std::size_t> BondedTypes::find_cmap(const std::array<int, 5>& bond_types,
                                                  const std::array<std::string_view, 5>& residues) const {
    const auto fits = [](std::string_view wanted, std::string_view name) { return wanted.empty() || wanted == name; };
    for (std::size_t index = 0; index < cmap_patterns_.size(); ++index) {
        const CmapPattern& pattern = cmap_patterns_[index];
        if (pattern.bond_types == bond_types && std::ranges::equal(pattern.residues, residues, fits)) {
            return index;
        }
    }
    return std::nullopt;
}

}  // namespace brisk::gromacs
