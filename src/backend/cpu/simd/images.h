#pragma once

#include "backend/cpu/simd/pack_math.h"
#include "base/box.h"

namespace brisk::cpu::BRISK_ISA {

/// Box::shortest_image for packs. It costs next to nothing within whole molecules.
class ShortestImages {
public:
    explicit ShortestImages(const Box& box)
        : box_(box), squared_limit_(square(brisk::min(box.lengths.x, brisk::min(box.lengths.y, box.lengths.z)) / 2)) {}

    template <int N>
    HWY_INLINE Vec3<Pack<double, N>> operator()(Vec3<Pack<double, N>> r) const {
        if (long_lanes(r) != 0) [[unlikely]] {
            double lanes[3][N];
            r.x.store(lanes[0]), r.y.store(lanes[1]), r.z.store(lanes[2]);
            shorten(lanes);
            r = {r.x.load(lanes[0]), r.x.load(lanes[1]), r.x.load(lanes[2])};
        }
        return r;
    }

private:
    template <class P>
    HWY_INLINE std::uint32_t long_lanes(const Vec3<P>& r) const {
        return (squared_length(r) > squared_limit_).bits();
    }

    template <int N>
    [[gnu::noinline]] BRISK_KERNEL void shorten(double (&lanes)[3][N]) const {
        using P = Pack<double, N>;
        Vec3<P> r{P::load(lanes[0]), P::load(lanes[1]), P::load(lanes[2])};
        const auto take_off = [&](int axis, const P& along, const Vec3d& edge) {
            if (box_.periodic[axis]) {
                r -= round(along / box_.lengths[axis]) * Vec3<P>{edge.x, edge.y, edge.z};
            }
        };
        take_off(2, r.z, {box_.xz, box_.yz, box_.lengths.z});
        take_off(1, r.y, {box_.xy, box_.lengths.y, 0});
        take_off(0, r.x, {box_.lengths.x, 0, 0});
        r.x.store(lanes[0]), r.y.store(lanes[1]), r.z.store(lanes[2]);
        for (std::uint32_t left = long_lanes(r); left != 0; left &= left - 1) {
            const int lane = __builtin_ctz(left);
            const Vec3d shortest = box_.shortest_image({lanes[0][lane], lanes[1][lane], lanes[2][lane]});
            lanes[0][lane] = shortest.x, lanes[1][lane] = shortest.y, lanes[2][lane] = shortest.z;
        }
    }

    const Box& box_;
    double squared_limit_;
};

template <class To, class From, int N>
HWY_INLINE Vec3<Pack<To, N>> convert(const Vec3<Pack<From, N>>& v) {
    return {convert<To>(v.x), convert<To>(v.y), convert<To>(v.z)};
}

}  // namespace brisk::cpu::BRISK_ISA
