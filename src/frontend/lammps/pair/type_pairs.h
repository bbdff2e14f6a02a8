#pragma once

#include <algorithm>
#include <vector>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {

/// A value for each unordered pair of atom types.
template <class T>
class TypePairs {
public:
    /// Keeps the values that it has.
    void cover(int type_count) { values_.resize(std::max(values_.size(), index(0, type_count))); }

    T& at(int i, int j) { return values_[index(i, j)]; }
    T operator()(int i, int j) const { return index(i, j) < values_.size() ? values_[index(i, j)] : T{}; }

private:
    static std::size_t index(int i, int j) {
        const auto higher = static_cast<std::size_t>(std::max(i, j));
        return higher * (higher + 1) / 2 + std::min(i, j);
    }

    std::vector<T> values_;
};

/// The pairs of types that one pair_coeff names.
struct TypeBlock {
    TypeRange rows, columns;

    static TypeBlock all(int type_count) { return {{0, type_count - 1}, {0, type_count - 1}}; }

    /// Visits those with i <= j.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (int i = rows.first; i <= rows.last; ++i) {
            for (int j = std::max(i, columns.first); j <= columns.last; ++j) {
                visit(i, j);
            }
        }
    }
};

/// What pair_coeff has given. The pairs of one command share an entry.
template <class Entry>
class GivenPairs {
public:
    void set(const TypeBlock& block, Entry entry) {
        entries_.push_back(std::move(entry));
        numbers_.cover(block.columns.last + 1);
        block.for_each([&](int i, int j) { numbers_.at(i, j) = entries_.size(); });
    }

    const Entry* find(int i, int j) const { return numbers_(i, j) == 0 ? nullptr : &entries_[numbers_(i, j) - 1]; }
    std::vector<Entry>& entries() { return entries_; }

    /// The entry of a pair that has one, which from now on is this pair's alone.
    Entry& own(int i, int j) {
        owners_.cover(std::max(i, j) + 1);
        if (owners_(i, j) != numbers_(i, j)) {
            entries_.push_back(Entry(*find(i, j)));
            owners_.at(i, j) = numbers_.at(i, j) = entries_.size();
        }
        return entries_[numbers_(i, j) - 1];
    }

private:
    TypePairs<std::size_t> numbers_;  ///< From one.
    TypePairs<std::size_t> owners_;   ///< The same, where an entry was made for that pair alone.
    std::vector<Entry> entries_;
};

}  // namespace brisk::lammps
