#include "backend/cpu/embedding_forces.h"

#include "backend/cpu/term_sum.h"

namespace brisk::cpu {

template <class Real>
EmbeddingForces<Real>::EmbeddingForces(ForceSite<Real>& site, const EmbeddingLayer& layer)
    : site_(site),
      layer_(layer),
      pair_columns_(site.kernels.stream),
      embedding_column_(site.kernels.stream),
      squared_cutoff_(longest_squared_cutoff<Real>(layer.cutoff)),
      densities_(site.neighbourhood.halos(), site.kernels.tile, 1),
      energies_(site.neighbourhood.halos()),
      slopes_(site.neighbourhood.halos()) {
    pair_columns_.add(layer.density_at_i);
    pair_columns_.add(layer.density_at_j);
    pair_columns_.add(layer.r_phi);
    pair_columns_.add(squared_cutoffs<Real>(layer.cutoff));

    const std::size_t type_count = site.system.force_field.type_count;
    PairColumn by_type;
    for (std::size_t type = 0; type < (layer.embedding.is_uniform() ? 1 : type_count); ++type) {
        by_type.values.push_back(layer.embedding[type * type_count + type]);
    }
    embedding_column_.add(by_type);
}

template <class Real>
template <class Visit>
void EmbeddingForces<Real>::with_batch(int domain, const TileList& list, Span rows, const Visit& visit) {
    if (BatchRoom<Real>& room = site_.domains[domain].room; site_.collect(domain, list, rows, squared_cutoff_)) {
        const Real* type_pairs = pair_columns_.is_uniform() ? nullptr : site_.type_pairs(domain);
        visit(pair_columns_.load(room.count(), type_pairs, room.operands));
    }
}

template <class Real>
void EmbeddingForces<Real>::sum_densities(int domain) {
    BatchRoom<Real>& room = site_.domains[domain].room;
    const DomainLists<Real>& lists = site_.neighbourhood.lists(domain);
    densities_.open(domain);
    lists.for_each_list([&](const TileList& list) {
        list.for_each_batch(tiles_per_batch, [&](Span rows) {
            with_batch(domain, list, rows, [&](const Operand<Real>* operands) {
                Real* at_i = room.stream(Stream::of_i);
                Real* at_j = layer_.density_at_i.is_uniform() ? at_i : room.stream(Stream::of_j);
                site_.kernels.many_body.densities(
                    layer_, {room.count(), room.batch().squared_distances, operands, site_.spline_pieces.data()}, at_i,
                    at_j);
                site_.kernels.tile.spread_scalars(room.batch(), at_i, at_j, densities_.sums(domain));
            });
            if (&list == &lists.half()) {
                densities_.drain_up_to(domain, rows.end);
            }
        });
    });
    densities_.close(domain);
}

template <class Real>
void EmbeddingForces<Real>::embed(int domain) {
    auto& own = site_.domains[domain];
    const Atoms& atoms = site_.neighbourhood.atoms();
    const std::size_t count = atoms.owned_by(domain).size() * cluster_size;
    const Real* densities = densities_.values(domain);
    for (std::size_t slot = 0; slot < count; ++slot) {
        if (densities[slot] > layer_.density_grid.end) {
            const Cluster& cluster = atoms.clusters[atoms.owned_by(domain).begin + slot / cluster_size];
            own.density_past_table = earlier_atom(own.density_past_table, cluster.atom[slot % cluster_size]);
        }
    }
    energies_.fit(domain);
    slopes_.fit(domain);
    const Operand<Real>* table = embedding_column_.load(count, site_.types.values(domain), own.room.operands);
    site_.kernels.many_body.embed(layer_, {count, densities, table, site_.spline_pieces.data(),
                                           energies_.values(domain), slopes_.values(domain)});
}

template <class Real>
void EmbeddingForces<Real>::add(int domain, bool is_last) {
    BatchRoom<Real>& room = site_.domains[domain].room;
    const DomainLists<Real>& lists = site_.neighbourhood.lists(domain);
    slopes_.fetch(domain);
    const auto slopes = [&](PairMix<Real> mix, Stream stream) {
        site_.kernels.tile.mix(room.batch(), slopes_.at(domain), mix, room.stream(stream));
        return stream_operand<Real>(room.stream(stream));
    };
    const auto add_batch = [&](const Operand<Real>* operands) {
        TermSum<Real> sum(site_, domain, layer_.cutoff.is_uniform());
        if (layer_.density_at_i.is_uniform()) {
            // With one density function only the sum of the slopes matters.
            site_.kernels.many_body.embedded_pairs(
                layer_, sum.job(operands), slopes({.first = 1, .second = 1}, Stream::of_i), site_.zero.operand());
        } else {
            site_.kernels.many_body.embedded_pairs(layer_, sum.job(operands), slopes({.first = 1}, Stream::of_i),
                                                   slopes({.second = 1}, Stream::of_j));
        }
        sum.add(operands[EmbeddingOperand::squared_cutoff]);
        sum.spread();
    };
    lists.for_each_list([&](const TileList& list) {
        list.for_each_batch(tiles_per_batch, [&](Span rows) {
            with_batch(domain, list, rows, add_batch);
            if (is_last && &list == &lists.half()) {
                site_.forces.drain_up_to(domain, rows.end);
            }
        });
    });
}

template <class Real>
void EmbeddingForces<Real>::add_embedding_energies(int domain) {
    if (!site_.wanted.needs_energy()) {
        return;
    }
    site_.neighbourhood.atoms().for_each_atom(domain, [&](std::size_t local, const Cluster& cluster, int slot) {
        const Real energy = site_.neighbourhood.is_own(cluster.atom[slot]) ? (*energies_.at(domain, local))[slot] : 0;
        site_.domains[domain].totals.van_der_waals += energy;
        if (site_.wanted.atom_energies) {
            (*site_.atom_energies.at(domain, local))[slot] += energy;
        }
    });
}

template class EmbeddingForces<float>;
template class EmbeddingForces<double>;

}  // namespace brisk::cpu
