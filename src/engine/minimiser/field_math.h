#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

#include "engine/minimisation.h"

namespace brisk::minimiser {

/// One vector for each atom.
using Field = std::vector<Vec3d>;

inline double largest_component(const Vec3d& v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }

/// Loops over atoms. Sums go block by block, so they do not depend on the number of threads.
class FieldMath {
public:
    FieldMath(std::size_t atom_count, int threads) : atom_count_(atom_count), threads_(threads) {}

    template <class Body>
    void for_each(const Body& body) const {
        for_each_block([&](std::size_t /*block*/, std::size_t first, std::size_t end) {
            for (std::size_t atom = first; atom < end; ++atom) {
                body(atom);
            }
        });
    }

    template <class Term>
    double sum(const Term& term) const {
        std::vector<double> sums(block_count());
        for_each_block([&](std::size_t block, std::size_t first, std::size_t end) {
            double partial = 0;
            for (std::size_t atom = first; atom < end; ++atom) {
                partial += term(atom);
            }
            sums[block] = partial;
        });
        return std::accumulate(sums.begin(), sums.end(), 0.0);
    }

    double inner(const Field& a, const Field& b) const {
        return sum([&](std::size_t atom) { return dot(a[atom], b[atom]); });
    }

    ForceSummary summarise(const Field& field) const;

private:
    static constexpr std::size_t block_size = 8192;

    std::size_t block_count() const { return (atom_count_ + block_size - 1) / block_size; }
    void for_each_block(const std::function<void(std::size_t block, std::size_t first, std::size_t end)>& body) const;

    std::size_t atom_count_;
    int threads_;
};

}  // namespace brisk::minimiser
