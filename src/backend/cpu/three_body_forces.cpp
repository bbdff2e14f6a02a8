#include "backend/cpu/three_body_forces.h"

#include <algorithm>

namespace brisk::cpu {
namespace {

constexpr std::size_t rows_per_job = centres_per_job / cluster_size;

/// Lays columns out in `quads`, which the result points to.
template <class Real>
ParameterRows<Real> tabulate(std::span<const PairColumn> columns, std::vector<Quad<Real>>& quads) {
    std::size_t row_count = 1;
    for (const PairColumn& column : columns) {
        row_count = std::max(row_count, column.values.size());
    }
    quads.resize((columns.size() + cluster_size - 1) / cluster_size * row_count);
    for (std::size_t index = 0; index < columns.size(); ++index) {
        for (std::size_t row = 0; row < row_count; ++row) {
            quads[index / cluster_size * row_count + row][index % cluster_size] =
                static_cast<Real>(columns[index][row]);
        }
    }
    return {quads.data(), row_count};
}

template <class Real, int Count>
void add_lane(const Real (&values)[Count][centres_per_job], std::size_t lane, Quad<Real>* field, std::size_t slot) {
    Quad<Real>* cluster = field + slot / cluster_size * Count;
#pragma GCC unroll 6
    for (int component = 0; component < Count; ++component) {
        cluster[component][slot % cluster_size] += values[component][lane];
    }
}

}  // namespace

template <class Real>
ThreeBodyForces<Real>::ThreeBodyForces(ForceSite<Real>& site, const ThreeBodyLayer& layer)
    : site_(site),
      layer_(layer),
      squared_cutoffs_(squared_cutoffs<Real>(layer.cutoff)),
      squared_cutoff_(longest_squared_cutoff<Real>(layer.cutoff)),
      common_job_{.pair_parameters = tabulate<Real>(layer.pair_parameters, pair_parameters_),
                  .triplet_parameters = tabulate<Real>(layer.triplet_parameters, triplet_parameters_),
                  .element_count = static_cast<Real>(layer.element_count)},
      rooms_(site.domains.size()) {
    needs_types_ = site.system.force_field.type_count > 1 &&
                   (!layer.cutoff.is_uniform() || common_job_.pair_parameters.row_count > 1 ||
                    common_job_.triplet_parameters.row_count > 1);
}

template <class Real>
void ThreeBodyForces<Real>::add(int domain) {
    const DomainLists<Real>& lists = site_.neighbourhood.lists(domain);
    const std::size_t row_count = lists.half().row_count();
    Room& room = rooms_[domain];
    ThreeBodyJob<Real> job = common_job_;
    job.leg_counts = room.leg_counts;
    job.wanted = site_.wanted;
    job.totals = &site_.domains[domain].totals;
    for (std::size_t first = 0; first < row_count; first += rows_per_job) {
        const Span rows{first, std::min(first + rows_per_job, row_count)};
        start_job(domain, rows);
        const auto add_list = [&](const TileList& list) {
            if (site_.collect(domain, list, rows, squared_cutoff_)) {
                add_legs(domain, rows);
            }
        };
        lists.for_each_list(add_list);
        add_list(lists.behind());
        job.rows = room.rows.data();
        site_.kernels.many_body.three_body[layer_.form.index()](job);
        hand_out(domain);
    }
}

template <class Real>
void ThreeBodyForces<Real>::start_job(int domain, Span rows) {
    Room& room = rooms_[domain];
    room.rows.resize(std::max<std::size_t>(room.rows.size(), 1));
    std::ranges::fill(room.leg_counts, 0);
    const Atoms& atoms = site_.neighbourhood.atoms();
    const Cluster* clusters = atoms.clusters.data() + atoms.owned_by(domain).begin;
    room.destinations.reset(rows.size() * cluster_size);
    for (std::uint32_t lane = 0; lane < room.destinations.size(); ++lane) {
        const auto slot = static_cast<std::uint32_t>(rows.begin * cluster_size + lane);
        room.destinations[lane] = {0, lane, slot};
        const std::int32_t atom = clusters[slot / cluster_size].atom[slot % cluster_size];
        room.is_own[lane] = atom != no_atom && site_.neighbourhood.is_own(atom);
        if (needs_types_) {
            room.rows[0].element[lane] = layer_.elements[static_cast<std::size_t>(site_.types.values(domain)[slot])];
        }
    }
}

template <class Real>
void ThreeBodyForces<Real>::add_legs(int domain, Span rows) {
    const Batch<Real>& batch = site_.domains[domain].room.batch();
    const Encoding<Real> encoding = site_.neighbourhood.encoding();
    const Coordinates<Real>* coordinates = batch.geometry.coordinates;
    const Real* types = site_.types.values(domain);
    Room& room = rooms_[domain];
    room.pair_numbers.reset(batch.pair_count + tile_size);
    site_.kernels.tile.number_pairs(batch, room.pair_numbers.data());

    std::size_t destination_count = room.destinations.size();
    room.destinations.resize(destination_count + batch.pair_count);
    for (std::size_t pair = 0; pair < batch.pair_count; ++pair) {
        const std::uint32_t number = room.pair_numbers[pair];
        const Hit& hit = batch.hits[number / tile_size];
        const std::uint32_t i = number % tile_size / cluster_size, j = number % cluster_size;
        const std::uint32_t slot = hit.cluster * cluster_size + j;
        if (!room.is_own[(hit.row - rows.begin) * cluster_size + i]) {
            continue;
        }
        std::size_t type_j = 0, type_pair = 0;
        if (needs_types_) {
            const auto type_i = static_cast<std::int64_t>(types[hit.row * cluster_size + i]);
            type_j = static_cast<std::int64_t>(types[slot]);
            type_pair = type_i * site_.system.force_field.type_count + type_j;
            if (batch.squared_distances[pair] >= squared_cutoffs_[type_pair]) {
                continue;
            }
        }
        const auto lane = static_cast<std::uint32_t>((hit.row - rows.begin) * cluster_size + i);
        const std::uint32_t row = ++room.leg_counts[lane];
        if (room.rows.begin() + row == room.rows.end()) {
            room.rows.emplace_back();
        }
        LegRow<Real>& leg = room.rows[row];
        const Vec3<Real> offset = encoding.separation(coordinates[hit.cluster], j, coordinates[hit.row], i);
        leg.offset[0][lane] = offset.x;
        leg.offset[1][lane] = offset.y;
        leg.offset[2][lane] = offset.z;
        if (needs_types_) {
            leg.type_pair[lane] = static_cast<Real>(static_cast<std::int64_t>(type_pair));
            leg.element[lane] = layer_.elements[type_j];
        }
        room.destinations[destination_count++] = {row, lane, slot};
    }
    room.destinations.resize(destination_count);
}

template <class Real>
void ThreeBodyForces<Real>::hand_out(int domain) {
    const Room& room = rooms_[domain];
    const auto add_to = [&](Quad<Real>* field, auto LegRow<Real>::*values) {
        for (const Destination& to : std::span(room.destinations.data(), room.destinations.size())) {
            add_lane(room.rows[to.row].*values, to.lane, field, to.slot);
        }
    };
    add_to(site_.forces.at(domain), &LegRow<Real>::force);
    if (site_.wanted.atom_energies) {
        add_to(site_.atom_energies.at(domain), &LegRow<Real>::energy);
    }
    if (site_.wanted.atom_virials) {
        add_to(site_.atom_virials.at(domain), &LegRow<Real>::virial);
    }
}

template class ThreeBodyForces<float>;
template class ThreeBodyForces<double>;

}  // namespace brisk::cpu
