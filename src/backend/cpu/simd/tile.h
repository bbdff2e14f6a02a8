#pragma once

#include "backend/cpu/kernels.h"
#include "backend/cpu/simd/pack.h"

namespace brisk::cpu::BRISK_ISA {

/// Lane 4 i + j belongs to slot i of the row's cluster and slot j of the other.
template <class T>
using TilePack = Pack<T, tile_size>;

template <class T>
constexpr int sum_width = register_lanes<T> > cluster_size ? register_lanes<T> : cluster_size;

/// Partial sums for the atoms of a cluster. Lane k belongs to slot k % 4.
template <class T>
using SumPack = Pack<T, sum_width<T>>;

template <class T>
HWY_INLINE TilePack<T> along_j(const Quad<T>& values) {
    using P = TilePack<T>;
    return generate<P>([&values](std::size_t lane) {
        if constexpr (P::width <= cluster_size) {
            return hn::Load(P::tag, values.lane + lane % cluster_size);
        } else if constexpr (sizeof(T) == 4) {
            return hn::LoadDup128(P::tag, values.lane);
        } else {
            const auto half = hn::Load(hn::Half<typename P::Tag>{}, values.lane);
            return hn::Combine(P::tag, half, half);
        }
    });
}

template <class T>
HWY_INLINE TilePack<T> along_i(const Quad<T>& values) {
    using P = TilePack<T>;
    return generate<P>([&values](std::size_t lane) {
        if constexpr (P::width <= cluster_size) {
            return hn::Set(P::tag, values.lane[lane / cluster_size]);
        } else {
            const auto slots = hn::ShiftRight<2>(hn::Iota(hn::RebindToSigned<typename P::Tag>{}, lane));
            return hn::TableLookupLanes(along_j(values).part[0], hn::IndicesFromVec(P::tag, slots));
        }
    });
}

template <class T>
HWY_INLINE void add_to_j(const TilePack<T>& values, T* sums) {
    auto total = SumPack<T>::load(sums);
    BRISK_UNROLL
    for (std::size_t k = 0; k < values.parts; ++k) {
        total.part[k % total.parts] = hn::Add(total.part[k % total.parts], values.part[k]);
    }
    total.store(sums);
}

/// Gives each lane (i, i) the sum over j, which makes it a value for slot j = i.
template <class T>
HWY_INLINE void add_to_i(TilePack<T> values, T* sums) {
    using P = TilePack<T>;
    values += map<P>([](auto x) { return hn::Reverse2(P::tag, x); }, values);
    if constexpr (P::width >= cluster_size) {
        values += map<P>([](auto x) { return hn::Reverse4(P::tag, x); }, values);
    } else {
        values += generate<P>([&values](std::size_t lane) { return values.part[(lane / P::width) ^ 1]; });
    }
    constexpr std::uint32_t diagonal = 0x8421;
    add_to_j(zero_unless(P::Flags::from_bits(diagonal), values), sums);
}

template <class T, int N>
HWY_INLINE Tensor sum_of_lanes(const Symmetric<Pack<T, N>>& w) {
    return {sum_of_lanes(w.xx), sum_of_lanes(w.yy), sum_of_lanes(w.zz),
            sum_of_lanes(w.xy), sum_of_lanes(w.xz), sum_of_lanes(w.yz)};
}

/// a - b, in units of coordinates.
template <int N>
HWY_INLINE Pack<float, N> difference(const Pack<std::uint32_t, N>& a, const Pack<std::uint32_t, N>& b) {
    return convert<float>(reinterpret<std::int32_t>(a - b));
}

template <int N>
HWY_INLINE Pack<double, N> difference(const Pack<double, N>& a, const Pack<double, N>& b) {
    return a - b;
}

/// In true units, since in those of coordinates it would overflow long before the force does.
template <class P>
HWY_INLINE Symmetric<P> pair_virial(const P& force_over_r, const Vec3<P>& separation, const P& squared_unit) {
    return outer(separation, (squared_unit * force_over_r) * separation);
}

template <class Real>
HWY_INLINE void pad_stream(Real* end, Real value) {
    Pack<Real, stream_padding>::broadcast(value).store(end);
}

/// The i-cluster of a row, held in registers.
template <class Real>
class RowAtoms {
public:
    using P = TilePack<Real>;

    HWY_INLINE RowAtoms(const Geometry<Real>& geometry, std::size_t row)
        : coordinates_(geometry.coordinates),
          squared_unit_(P::broadcast(geometry.squared_unit)),
          i_{along_i(coordinates_[row].x), along_i(coordinates_[row].y), along_i(coordinates_[row].z)} {}

    HWY_INLINE void prefetch(std::size_t cluster) const { __builtin_prefetch(coordinates_ + cluster); }

    /// x_i - x_j, in units of coordinates.
    HWY_INLINE Vec3<P> separation(std::size_t cluster) const {
        const Coordinates<Real>& j = coordinates_[cluster];
        return {difference(i_.x, along_j(j.x)), difference(i_.y, along_j(j.y)), difference(i_.z, along_j(j.z))};
    }

    HWY_INLINE P squared_distance(const Vec3<P>& separation) const {
        return P::is_single() ? squared_unit_ * squared_length(separation) : squared_length(separation);
    }

    HWY_INLINE Symmetric<P> virial(const P& force_over_r, const Vec3<P>& separation) const {
        return pair_virial(force_over_r, separation, squared_unit_);
    }

private:
    const Coordinates<Real>* coordinates_;
    P squared_unit_;
    Vec3<TilePack<Coordinate<Real>>> i_;
};

/// Adds tiles of `Count` components to the sums of their j-atoms at once, and to those of the row's atoms at its end.
template <class Real, int Count>
class RowSums {
public:
    using P = TilePack<Real>;

    RowSums(Real* sums, bool acts_on_both) : sums_(sums), acts_on_both_(acts_on_both) {}

    void add(std::size_t cluster, int component, const P& for_i, const P& for_j) {
        row_[component] += for_i;
        if (acts_on_both_) [[likely]] {
            add_to_j(for_j, at(cluster, component));
        }
    }

    void add_forces(std::size_t cluster, const P& force_over_r, const Vec3<P>& separation) {
        const Vec3<P> force = force_over_r * separation;
        row_[0] += force.x;
        row_[1] += force.y;
        row_[2] += force.z;
        if (acts_on_both_) [[likely]] {
            add_to_j(-force.x, at(cluster, 0));
            add_to_j(-force.y, at(cluster, 1));
            add_to_j(-force.z, at(cluster, 2));
        }
    }

    void prefetch(std::size_t cluster) const {
        BRISK_UNROLL
        for (std::size_t offset = 0; offset < Count * sum_width<Real>; offset += cache_line / sizeof(Real)) {
            __builtin_prefetch(at(cluster, 0) + offset);
        }
    }

    void finish(std::size_t row) const {
        BRISK_UNROLL
        for (int component = 0; component < Count; ++component) {
            add_to_i(row_[component], at(row, component));
        }
    }

private:
    Real* at(std::size_t cluster, int component) const {
        return sums_ + (cluster * Count + component) * sum_width<Real>;
    }

    Real* sums_;
    bool acts_on_both_;
    P row_[Count]{};
};

}  // namespace brisk::cpu::BRISK_ISA
