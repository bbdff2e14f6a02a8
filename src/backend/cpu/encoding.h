#pragma once

#include <cmath>

#include "backend/cpu/grid.h"
#include "backend/cpu/kernels.h"

namespace brisk::cpu {

/// Turns lengths into coordinates and back.
template <class Real>
class Encoding {
public:
    explicit Encoding(double cutoff) {
        if (is_fixed_point && cutoff > 0) {
            // Two clusters, the widest list radius between them and the drift that such a list allows.
            const double longest_separation = (2 * widest_cluster + 3) * cutoff;
            // A power of two, so that scaling by it is exact.
            unit_ = std::exp2(std::ceil(std::log2(longest_separation)) - 31);
        }
    }

    double unit() const { return unit_; }

    Vec3<Coordinate<Real>> encode(const Vec3d& shift) const {
        return {encode(shift.x), encode(shift.y), encode(shift.z)};
    }

    /// x_a - x_b.
    Vec3<Real> separation(const Coordinates<Real>& a, int slot_a, const Coordinates<Real>& b, int slot_b) const {
        const Vec3<Coordinate<Real>> difference = at_slot(a, slot_a) - at_slot(b, slot_b);
        if constexpr (is_fixed_point) {
            return unit_ * vec3_cast<Real>(vec3_cast<std::int32_t>(difference));
        } else {
            return difference;
        }
    }

    Geometry<Real> geometry(const Coordinates<Real>* coordinates) const { return {coordinates, unit_ * unit_}; }

private:
    static constexpr bool is_fixed_point = std::is_integral_v<Coordinate<Real>>;

    Coordinate<Real> encode(double length) const {
        if constexpr (is_fixed_point) {
            const double turns = length / unit_ * 0x1p-32;
            return static_cast<std::uint32_t>(
                static_cast<std::int64_t>(std::rint((turns - std::rint(turns)) * 0x1p32)));
        } else {
            return length;
        }
    }

    Real unit_ = 1;
};

}  // namespace brisk::cpu
