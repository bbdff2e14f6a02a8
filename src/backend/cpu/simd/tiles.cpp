#include "backend/cpu/simd/parts.h"
#include "backend/cpu/simd/selection.h"
#include "backend/cpu/simd/tile.h"

namespace brisk::cpu::BRISK_ISA {
namespace {

template <class Real>
BRISK_KERNEL void collect(Batch<Real>& batch, TileRows list, Real squared_cutoff) {
    const auto limit = TilePack<Real>::broadcast(squared_cutoff);
    Hit* hit = batch.hits;
    Real* stream = batch.squared_distances;
    for (std::size_t index = batch.rows.begin; index < batch.rows.end; ++index) {
        const RowAtoms<Real> row(batch.geometry, index);
        for (const Tile *tile = list.begin(index), *end = list.end(index); tile != end; ++tile) {
            const std::uint32_t cluster = tile->cluster;
            row.prefetch(tile[lookahead].cluster);
            const auto squared = row.squared_distance(row.separation(cluster));
            const std::uint32_t pairs = (squared < limit).bits() & tile->pairs;
            store_picked(squared, pairs, stream);
            stream += count_bits(pairs);
            *hit = {static_cast<std::uint32_t>(index), cluster, pairs};
            hit += pairs != 0;
        }
        batch.row_ends[index - batch.rows.begin] = hit - batch.hits;
    }
    batch.pair_count = stream - batch.squared_distances;
    pad_stream(stream, squared_cutoff);
}

template <class Real>
BRISK_KERNEL void mix(const Batch<Real>& batch, const Quad<Real>* atom_values, PairMix<Real> weights, Real* stream) {
    using P = TilePack<Real>;
    const P product = P::broadcast(weights.product);
    const P first = P::broadcast(weights.first);
    const P second = P::broadcast(weights.second);
    for (const Hit *next = batch.hits, *end = next + batch.row_ends[batch.rows.size() - 1]; next != end; ++next) {
        const Hit hit = *next;
        const P i = along_i(atom_values[hit.row]);
        store_picked((product * i + second) * along_j(atom_values[hit.cluster]) + first * i, hit.pairs, stream);
        stream += count_bits(hit.pairs);
    }
    pad_stream(stream, Real{0});
}

template <class Real>
BRISK_KERNEL void number_pairs(const Batch<Real>& batch, std::uint32_t* numbers) {
    const std::uint32_t hit_count = batch.row_ends[batch.rows.size() - 1];
    for (std::uint32_t hit = 0; hit < hit_count; ++hit) {
        const std::uint32_t pairs = batch.hits[hit].pairs;
        store_picked(TilePack<std::uint32_t>::count_from(hit * tile_size), pairs, numbers);
        numbers += count_bits(pairs);
    }
}

/// Calls `add(row atoms, row sums, hit, the hit's place in the streams)` for each hit.
template <int Count, class Real, class Add>
void for_each_hit(const Batch<Real>& batch, Real* sums, const Add& add) {
    const Hit* next = batch.hits;
    std::size_t place = 0;
    for (std::size_t index = batch.rows.begin; index < batch.rows.end; ++index) {
        const Hit* end = batch.hits + batch.row_ends[index - batch.rows.begin];
        if (next == end) {
            continue;
        }
        const RowAtoms<Real> row(batch.geometry, index);
        RowSums<Real, Count> row_sums(sums, batch.acts_on_both);
        for (; next != end; ++next) {
            const Hit hit = *next;
            row_sums.prefetch(next[lookahead].cluster);
            add(row, row_sums, hit, place);
            place += count_bits(hit.pairs);
        }
        row_sums.finish(index);
    }
}

template <class Real>
BRISK_KERNEL void spread_forces(const Batch<Real>& batch, const Real* forces_over_r, Real* sums, Tensor* virial) {
    using P = TilePack<Real>;
    const auto spread = [&](const auto& also) {
        for_each_hit<3>(batch, sums, [&](const auto& row, auto& row_sums, const Hit& hit, std::size_t place) {
            const P force_over_r = load_picked<P>(hit.pairs, forces_over_r + place);
            const Vec3<P> separation = row.separation(hit.cluster);
            row_sums.add_forces(hit.cluster, force_over_r, separation);
            also(row, force_over_r, separation);
        });
    };
    if (virial == nullptr) {
        spread([](const RowAtoms<Real>&, const P&, const Vec3<P>&) {});
        return;
    }
    Symmetric<P> w;
    spread(
        [&w](const RowAtoms<Real>& row, const P& force_over_r, const Vec3<P>& r) { w += row.virial(force_over_r, r); });
    *virial += sum_of_lanes(w);
}

template <class Real>
BRISK_KERNEL void spread_virials(const Batch<Real>& batch, const Real* forces_over_r, Real* sums) {
    using P = TilePack<Real>;
    for_each_hit<6>(batch, sums, [&](const auto& row, auto& row_sums, const Hit& hit, std::size_t place) {
        const Symmetric<P> w =
            row.virial(load_picked<P>(hit.pairs, forces_over_r + place), row.separation(hit.cluster));
        const P components[] = {w.xx, w.yy, w.zz, w.xy, w.xz, w.yz};
        for (int component = 0; component < 6; ++component) {
            row_sums.add(hit.cluster, component, components[component], components[component]);
        }
    });
}

template <class Real>
BRISK_KERNEL void spread_scalars(const Batch<Real>& batch, const Real* for_i, const Real* for_j, Real* sums) {
    using P = TilePack<Real>;
    for_each_hit<1>(batch, sums, [&](const auto& /*row*/, auto& row_sums, const Hit& hit, std::size_t place) {
        row_sums.add(hit.cluster, 0, load_picked<P>(hit.pairs, for_i + place),
                     load_picked<P>(hit.pairs, for_j + place));
    });
}

/// Adds the halves of a register until a cluster's width is left.
template <class Tag>
auto fold_halves(Tag /*tag*/, hn::Vec<Tag> values) {
    if constexpr (hn::MaxLanes(Tag{}) <= cluster_size) {
        return values;
    } else {
        const hn::Half<Tag> half;
        return fold_halves(half, hn::Add(hn::LowerHalf(half, values), hn::UpperHalf(half, values)));
    }
}

template <class Real>
BRISK_KERNEL void drain(Real* sums, std::size_t count, Real scale, Quad<Real>* totals) {
    using Wide = SumPack<Real>;
    using Narrow = Pack<Real, cluster_size>;
    for (std::size_t index = 0; index < count; ++index, sums += Wide::size) {
        const auto total = map<Narrow>([](auto x) { return fold_halves(Wide::tag, x); }, Wide::load(sums));
        (Narrow::broadcast(scale) * total).store(totals[index].lane);
        Wide(0.0).store(sums);
    }
}

}  // namespace

template <class Real>
TileKernels<Real> tile_kernels() {
    return {{mix<Real>, spread_forces<Real>, spread_virials<Real>, spread_scalars<Real>},
            sum_width<Real>,
            collect<Real>,
            number_pairs<Real>,
            drain<Real>};
}

template TileKernels<float> tile_kernels();
template TileKernels<double> tile_kernels();

}  // namespace brisk::cpu::BRISK_ISA
