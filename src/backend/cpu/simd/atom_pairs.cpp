#include "backend/cpu/simd/parts.h"
#include "backend/cpu/simd/selection.h"
#include "backend/cpu/simd/tile.h"
#include "backend/cpu/simd/transpose.h"

namespace brisk::cpu::BRISK_ISA {
namespace {

template <class Real>
using PairPack = Pack<Real, register_lanes<Real>>;

/// A bit for each lane that is not past the end of its row.
template <class P>
std::uint32_t lanes_left(std::size_t count) {
    return (1U << (count < P::size ? count : P::size)) - 1;
}

template <class Real>
BRISK_KERNEL void collect(Batch<Real>& batch, AtomRows<Real> lists, Real squared_cutoff) {
    using P = PairPack<Real>;
    using Points = Pack<Coordinate<Real>, P::size>;
    const Batch<Real> streams = batch;
    const P limit = P::broadcast(squared_cutoff), squared_unit = P::broadcast(batch.geometry.squared_unit);
    std::size_t count = 0;
    for (std::size_t slot = streams.rows.begin; slot < streams.rows.end; ++slot) {
        const Quad<Coordinate<Real>> i = lists.points[slot];
        for (std::size_t at = lists.starts[slot], end = lists.starts[slot + 1]; at < end; at += P::size) {
            const Columns<Points> j =
                load_rows<Points>([&](std::size_t lane) { return lists.points[lists.neighbours[at + lane]].lane; });
            const Vec3<P> r{difference(Points::broadcast(i.lane[0]), j.x),
                            difference(Points::broadcast(i.lane[1]), j.y),
                            difference(Points::broadcast(i.lane[2]), j.z)};
            const P squared = squared_unit * squared_length(r);
            const std::uint32_t pairs = (squared < limit).bits() & lanes_left<P>(end - at);
            store_picked(squared, pairs, streams.squared_distances + count);
            store_picked(r.x, pairs, streams.separations[0] + count);
            store_picked(r.y, pairs, streams.separations[1] + count);
            store_picked(r.z, pairs, streams.separations[2] + count);
            store_picked(j.w, pairs, streams.partners + count);
            count += count_bits(pairs);
        }
        streams.row_ends[slot - streams.rows.begin] = count;
    }
    batch.pair_count = count;
    pad_stream(streams.squared_distances + count, squared_cutoff);
}

/// Calls `visit(slot, its pairs)` for each row.
template <class Real, class Visit>
void for_each_row(const Batch<Real>& batch, const Visit& visit) {
    Span pairs;
    for (std::size_t slot = batch.rows.begin; slot < batch.rows.end; ++slot) {
        pairs = {pairs.end, batch.row_ends[slot - batch.rows.begin]};
        visit(slot, pairs);
    }
}

template <class Real>
std::size_t partner_of(const Batch<Real>& batch, std::size_t pair) {
    return static_cast<std::uint32_t>(batch.partners[pair]);
}

template <int Count, class Real>
Real& sum_of(Real* sums, std::size_t slot, int component) {
    return sums[(slot / cluster_size * Count + component) * sum_width<Real> + slot % cluster_size];
}

template <class Real>
BRISK_KERNEL void mix(const Batch<Real>& batch, const Quad<Real>* atom_values, PairMix<Real> weights, Real* stream) {
    const Real* values = reinterpret_cast<const Real*>(atom_values);
    for_each_row(batch, [&](std::size_t slot, Span pairs) {
        const Real factor = weights.product * values[slot] + weights.second, offset = weights.first * values[slot];
        for (std::size_t pair = pairs.begin; pair < pairs.end; ++pair) {
            stream[pair] = factor * values[partner_of(batch, pair)] + offset;
        }
    });
    pad_stream(stream + batch.pair_count, Real{0});
}

template <class Real>
BRISK_KERNEL void spread_forces(const Batch<Real>& shared_batch, const Real* forces_over_r, Real* sums,
                                Tensor* virial) {
    using P = PairPack<Real>;
    const Batch<Real> batch = shared_batch;
    Symmetric<P> w;
    for_each_row(batch, [&](std::size_t slot, Span pairs) {
        Vec3<P> total;
        for (std::size_t at = pairs.begin; at < pairs.end; at += P::size) {
            const auto in_row = P::Flags::from_bits(lanes_left<P>(pairs.end - at));
            const auto load = [&](const Real* stream) { return zero_unless(in_row, P::load(stream + at)); };
            const Vec3<P> r{load(batch.separations[0]), load(batch.separations[1]), load(batch.separations[2])};
            total += load(forces_over_r) * r;
            if (virial != nullptr) {
                w += pair_virial(load(forces_over_r), r, P::broadcast(batch.geometry.squared_unit));
            }
        }
        BRISK_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            sum_of<3>(sums, slot, axis) += sum_of_lanes(total[axis]);
        }
    });
    for (std::size_t pair = 0; batch.acts_on_both && pair < batch.pair_count; ++pair) {
        const std::size_t slot = partner_of(batch, pair);
        const Real force_over_r = forces_over_r[pair];
        BRISK_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            sum_of<3>(sums, slot, axis) -= force_over_r * batch.separations[axis][pair];
        }
    }
    if (virial != nullptr) {
        *virial += sum_of_lanes(w);
    }
}

/// Adds `for_i(pair)` and `for_j(pair)` to one component of the atoms' sums.
template <int Count, class Real, class ForI, class ForJ>
void spread(const Batch<Real>& batch, int component, const ForI& for_i, const ForJ& for_j, Real* sums) {
    for_each_row(batch, [&](std::size_t slot, Span pairs) {
        Real total = 0;
        for (std::size_t pair = pairs.begin; pair < pairs.end; ++pair) {
            total += for_i(pair);
            if (batch.acts_on_both) {
                sum_of<Count>(sums, partner_of(batch, pair), component) += for_j(pair);
            }
        }
        sum_of<Count>(sums, slot, component) += total;
    });
}

template <class Real>
BRISK_KERNEL void spread_virials(const Batch<Real>& batch, const Real* forces_over_r, Real* sums) {
    constexpr int axes[6][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};
    for (int component = 0; component < 6; ++component) {
        const auto of_pair = [&](std::size_t pair) {
            return batch.geometry.squared_unit * forces_over_r[pair] * batch.separations[axes[component][0]][pair] *
                   batch.separations[axes[component][1]][pair];
        };
        spread<6>(batch, component, of_pair, of_pair, sums);
    }
}

template <class Real>
BRISK_KERNEL void spread_scalars(const Batch<Real>& batch, const Real* for_i, const Real* for_j, Real* sums) {
    spread<1>(
        batch, 0, [=](std::size_t pair) { return for_i[pair]; }, [=](std::size_t pair) { return for_j[pair]; }, sums);
}

}  // namespace

template <class Real>
AtomKernels<Real> atom_kernels() {
    return {{mix<Real>, spread_forces<Real>, spread_virials<Real>, spread_scalars<Real>},
            PairPack<Real>::size,
            collect<Real>};
}

template AtomKernels<float> atom_kernels();
template AtomKernels<double> atom_kernels();

}  // namespace brisk::cpu::BRISK_ISA
