// Computes of the arrangement of each atom's neighbours.

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/compute/structure/neighbors.h"
#include "frontend/lammps/compute/table.h"

namespace brisk::lammps {
namespace {

using Neighbors = std::span<Neighbor>;

bool contains(const TypeRange& range, int type) { return type >= range.first && type <= range.last; }

struct OppositePair {
    double imbalance;
    std::size_t first, second;
};

/// The sum over the most nearly opposite pairs of the nearest neighbours, and if there is room their axes.
void centrosymmetry(Neighbors neighbors, std::size_t count, std::vector<OppositePair>& pairs, std::span<double> row) {
    if (neighbors.size() < count) {
        return;
    }
    neighbors = nearest_of(neighbors, count);
    pairs.resize(count * (count - 1) / 2);
    auto pair = pairs.begin();
    for (std::size_t first = 0; first < count; ++first) {
        for (std::size_t second = first + 1; second < count; ++second) {
            *pair++ = {squared_length(neighbors[first].offset + neighbors[second].offset), first, second};
        }
    }
    std::ranges::partial_sort(pairs, pairs.begin() + count / 2, {}, &OppositePair::imbalance);
    for (const OppositePair& best : std::span(pairs).first(count / 2)) {
        row[0] += best.imbalance;
    }
    if (row.size() == 1) {
        return;
    }
    const auto across = [&](const OppositePair& two) {
        return neighbors[two.second].offset - neighbors[two.first].offset;
    };
    const Vec3d a = across(pairs[0]), b = pairs.size() > 1 ? across(pairs[1]) : Vec3d{};
    auto cell = row.begin() + 1;
    for (const Vec3d& axis : {a, b, cross(a, b)}) {
        const double length = std::sqrt(squared_length(axis));
        for (int index = 0; index < 3; ++index) {
            *cell++ = length > 0 ? axis[index] / length : 0;
        }
    }
}

enum class Crystal { fcc = 1, hcp, bcc, icosahedral, other };

/// Of the neighbours that two atoms share: how many, the bonds among them, and the most and fewest that one has.
using Signature = std::array<int, 4>;

Crystal common_neighbor_analysis(Neighbors neighbors, double cutoff) {
    const std::size_t count = neighbors.size();
    if (count != 12 && count != 14) {
        return Crystal::other;
    }
    std::array<unsigned, 14> bonded{};
    for (std::size_t a = 0; a < count; ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            const auto is_bond =
                static_cast<unsigned>(squared_length(neighbors[a].offset - neighbors[b].offset) < cutoff * cutoff);
            bonded[a] |= is_bond << b;
            bonded[b] |= is_bond << a;
        }
    }
    std::array<Signature, 14> signatures{};
    for (std::size_t a = 0; a < count; ++a) {
        int ends = 0, most = 0, fewest = 14;
        for (unsigned left = bonded[a]; left != 0; left &= left - 1) {
            const int bonds = std::popcount(bonded[std::countr_zero(left)] & bonded[a]);
            ends += bonds;
            most = std::max(most, bonds);
            fewest = std::min(fewest, bonds);
        }
        signatures[a] = {std::popcount(bonded[a]), ends / 2, most, fewest};
    }
    const auto number_of = [&](const Signature& wanted) { return std::ranges::count(signatures, wanted); };
    if (count == 14) {
        return number_of({4, 4, 2, 2}) == 6 && number_of({6, 6, 2, 2}) == 8 ? Crystal::bcc : Crystal::other;
    }
    const auto cubic = number_of({4, 2, 1, 1});
    if (cubic == 12) {
        return Crystal::fcc;
    }
    if (cubic == 6 && number_of({4, 2, 2, 0}) == 6) {
        return Crystal::hcp;
    }
    return number_of({5, 5, 2, 2}) == 12 ? Crystal::icosahedral : Crystal::other;
}

/// Disjoint sets that several threads may join at once. The root of each is its atom with the lowest ID.
class Clusters {
public:
    explicit Clusters(std::span<const std::int64_t> ids) : ids_(ids), parents_(ids.size()) {
        std::iota(parents_.begin(), parents_.end(), 0U);
    }

    std::uint32_t root(std::uint32_t atom) {
        for (std::uint32_t parent = 0; (parent = parents_[atom]) != atom; atom = parent) {
            const std::uint32_t grandparent = parents_[parent];
            if (grandparent != parent) {
                parents_[atom].store(grandparent, std::memory_order_relaxed);
            }
        }
        return atom;
    }

    void join(std::uint32_t a, std::uint32_t b) {
        while ((a = root(a)) != (b = root(b))) {
            if (ids_[a] < ids_[b]) {
                std::swap(a, b);
            }
            if (std::uint32_t still_root = a; parents_[a].compare_exchange_weak(still_root, b)) {
                return;
            }
        }
    }

private:
    std::span<const std::int64_t> ids_;
    std::vector<std::atomic<std::uint32_t>> parents_;
};

struct RadialDistribution {
    using TypesOfPair = std::array<TypeRange, 2>;

    Groups group;
    std::size_t bin_count;
    std::vector<TypesOfPair> pairs;
    std::optional<double> own_cutoff;

    Table operator()(const NeighborSearch& search, const Snapshot& now) const {
        const double cutoff = own_cutoff ? *own_cutoff : search.pair_cutoff(now);
        const double width = cutoff / static_cast<double>(bin_count);
        const Table counts = count_pairs(search, now, cutoff);
        const auto share_within = [&](std::size_t bins) {
            const double radius = width * static_cast<double>(bins);
            return std::numbers::pi * radius * radius * (now.domain.dimension == 3 ? 4 * radius / 3 : 1) /
                   now.domain.volume();
        };
        Table table(bin_count, 1 + 2 * pairs.size());
        for (std::size_t index = 0; index < pairs.size(); ++index) {
            const auto [centers, ideal_pairs] = population(now, pairs[index]);
            double within = 0;
            for (std::size_t bin = 0; bin < bin_count; ++bin) {
                table[bin][0] = (static_cast<double>(bin) + 0.5) * width;
                if (ideal_pairs > 0) {
                    within += counts[index][bin];
                    table[bin][1 + 2 * index] =
                        counts[index][bin] / (ideal_pairs * (share_within(bin + 1) - share_within(bin)));
                    table[bin][2 + 2 * index] = within / centers;
                }
            }
        }
        return table;
    }

    /// The number of central atoms, and of their pairs with other atoms.
    std::pair<double, double> population(const Snapshot& now, const TypesOfPair& types) const {
        const Atoms& atoms = now.world.atoms;
        double centers = 0, partners = 0, both = 0;
        for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
            if (atoms.in(atom, group)) {
                const double is_center = contains(types[0], atoms.types[atom]) ? 1 : 0;
                const double is_partner = contains(types[1], atoms.types[atom]) ? 1 : 0;
                centers += is_center;
                partners += is_partner;
                both += is_center * is_partner;
            }
        }
        return {centers, centers * partners - both};
    }

    Table count_pairs(const NeighborSearch& search, const Snapshot& now, double cutoff) const {
        std::vector<Table> by_thread(search.threads(), Table(pairs.size(), bin_count));
        const std::int32_t* const types = now.world.atoms.types.data();
        const double bins_per_length = static_cast<double>(bin_count) / cutoff;
        const auto last_bin = static_cast<int>(bin_count) - 1;
        const auto count = [&](std::size_t atom, Neighbors neighbors, int thread) {
            for (std::size_t index = 0; index < pairs.size(); ++index) {
                const TypesOfPair ranges = pairs[index];
                const int is_center = contains(ranges[0], types[atom]) ? 1 : 0;
                const int is_partner = contains(ranges[1], types[atom]) ? 1 : 0;
                const std::span<double> bins = by_thread[thread][index];
                for (const Neighbor& other : is_center + is_partner > 0 ? neighbors : Neighbors{}) {
                    const int type = types[other.atom];
                    bins[std::min(static_cast<int>(std::sqrt(other.squared_distance) * bins_per_length), last_bin)] +=
                        (contains(ranges[1], type) ? is_center : 0) + (contains(ranges[0], type) ? is_partner : 0);
                }
            }
        };
        search.for_each(now, {cutoff, group, group, true, NeighborQuery::Excluded::always}, count);
        for (const Table& other : std::span(by_thread).subspan(1)) {
            by_thread[0].add(other);
        }
        return std::move(by_thread[0]);
    }
};

}  // namespace

void compute_coord_atom(Job& job, Words& words, Compute& compute) {
    words.choice("style", {"cutoff"});
    NeighborQuery query{words.positive("the cut-off"), compute.group};
    if (words.accept("group")) {
        query.partners = job.world.groups.take(words);
    }
    std::vector<TypeRange> ranges;
    do {
        const int count = job.world.type_count();
        ranges.push_back(words.done() ? TypeRange{0, count - 1} : take_types(words, job.world));
    } while (!words.done());
    compute.compile = with_neighbors(ranges.size(), [=](const NeighborSearch& search, const Snapshot& now, Groups) {
        Table table(now.atom_count(), ranges.size());
        search.for_each(now, query, [&](std::size_t atom, Neighbors neighbors, int) {
            for (std::size_t index = 0; index < ranges.size(); ++index) {
                table[atom][index] = static_cast<double>(std::ranges::count_if(neighbors, [&](const Neighbor& other) {
                    return contains(ranges[index], now.world.atoms.types[other.atom]);
                }));
            }
        });
        return table;
    });
}

void compute_centro_atom(Job& /*job*/, Words& words, Compute& compute) {
    const std::size_t count = words.accept("fcc")   ? 12
                              : words.accept("bcc") ? 8
                                                    : words.integer("the number of neighbours (or fcc, bcc)", 2, 1000);
    if (count % 2 != 0) {
        words.fail("the number of neighbours must be even");
    }
    const std::size_t width = words.accept("axes") && words.yes_no("axes") ? 10 : 1;
    compute.compile = with_neighbors(width, [=](const NeighborSearch& search, const Snapshot& now, Groups group) {
        Table table(now.atom_count(), width);
        std::vector<std::vector<OppositePair>> scratch(search.threads());
        search.for_each(now, {search.pair_cutoff(now), group}, [&](std::size_t atom, Neighbors neighbors, int thread) {
            centrosymmetry(neighbors, count, scratch[thread], table[atom]);
        });
        return table;
    });
}

void compute_cna_atom(Job& /*job*/, Words& words, Compute& compute) {
    const NeighborQuery query{words.positive("the cut-off"), compute.group};
    compute.compile = with_neighbors(1, [query](const NeighborSearch& search, const Snapshot& now, Groups) {
        Table table(now.atom_count(), 1);
        search.for_each(now, query, [&](std::size_t atom, Neighbors neighbors, int) {
            table[atom][0] = static_cast<int>(common_neighbor_analysis(neighbors, query.cutoff));
        });
        return table;
    });
}

void compute_cluster_atom(Job& /*job*/, Words& words, Compute& compute) {
    const NeighborQuery query{words.positive("the cut-off"), compute.group, compute.group, true};
    compute.compile = with_neighbors(1, [query](const NeighborSearch& search, const Snapshot& now, Groups) {
        const Atoms& atoms = now.world.atoms;
        Clusters clusters(atoms.ids);
        search.for_each(now, query, [&](std::size_t atom, Neighbors neighbors, int) {
            for (const Neighbor& other : neighbors) {
                clusters.join(static_cast<std::uint32_t>(atom), other.atom);
            }
        });
        Table table(atoms.size(), 1);
        for (std::uint32_t atom = 0; atom < atoms.size(); ++atom) {
            table[atom][0] = atoms.in(atom, query.centers) ? static_cast<double>(atoms.ids[clusters.root(atom)]) : 0;
        }
        return table;
    });
}

void compute_rdf(Job& job, Words& words, Compute& compute) {
    RadialDistribution rdf{compute.group, static_cast<std::size_t>(words.integer("the number of bins", 1, 10'000'000))};
    const int type_count = job.world.type_count();
    while (!words.done() && words.peek() != "cutoff") {
        rdf.pairs.push_back({take_types(words, job.world), take_types(words, job.world)});
    }
    if (rdf.pairs.empty()) {
        rdf.pairs.push_back({{{0, type_count - 1}, {0, type_count - 1}}});
    }
    if (words.accept("cutoff")) {
        const double cutoff = words.non_negative("the cut-off");
        rdf.own_cutoff = cutoff > 0 ? std::optional(cutoff) : std::nullopt;
    }
    compute.compile = [rdf](const Scope& scope, const Compute& self) {
        const auto table = [rdf, search = NeighborSearch(scope.job)](const Snapshot& now) { return rdf(search, now); };
        return Tabulation{self, NeighborSearch::needs, table, rdf.bin_count}.for_rows(1 + 2 * rdf.pairs.size());
    };
}

}  // namespace brisk::lammps
