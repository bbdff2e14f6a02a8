#pragma once

#include "base/vec3.h"

namespace brisk {

/// A symmetric 3 x 3 tensor.
template <class T>
struct Symmetric {
    T xx{}, yy{}, zz{}, xy{}, xz{}, yz{};

    constexpr T trace() const { return xx + yy + zz; }
    constexpr Symmetric& operator+=(const Symmetric& b) { return *this = *this + b; }

    friend bool operator==(const Symmetric&, const Symmetric&) = default;
    friend constexpr Symmetric operator+(const Symmetric& a, const Symmetric& b) {
        return {a.xx + b.xx, a.yy + b.yy, a.zz + b.zz, a.xy + b.xy, a.xz + b.xz, a.yz + b.yz};
    }
    friend constexpr Symmetric operator*(const T& s, const Symmetric& a) {
        return {s * a.xx, s * a.yy, s * a.zz, s * a.xy, s * a.xz, s * a.yz};
    }
};

using Tensor = Symmetric<double>;

/// The upper triangle of a b^T.
template <class T>
constexpr Symmetric<T> outer(const Vec3<T>& a, const Vec3<T>& b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z, a.x * b.y, a.x * b.z, a.y * b.z};
}

}  // namespace brisk
