#pragma once

// Checks what callers of the library give, and puts it in the engine's terms.

#include <string_view>
#include <vector>

#include "base/box.h"
#include "brisk/common.h"
#include "engine/options.h"

namespace brisk::api {

inline Vec3d as_vec3(const Vector& vector) { return {vector[0], vector[1], vector[2]}; }
inline Vector as_vector(const Vec3d& vector) { return {vector.x, vector.y, vector.z}; }

/// `what` is a plural, as in "positions".
void require_finite(Vectors vectors, std::string_view what);
void require_count(std::size_t given, std::size_t atoms, std::string_view what);

/// Leaves alone what the options leave open.
void apply_options(const Options& options, EngineOptions& engine);

/// A cell as a Box, whose first edge is along x and whose second is in the plane of x and y.
class Orientation {
public:
    explicit Orientation(const Cell& cell);

    const Box& box() const { return box_; }
    Vec3d to_box(const Vec3d& vector) const {
        return {dot(axes_[0], vector), dot(axes_[1], vector), dot(axes_[2], vector)};
    }
    Vec3d from_box(const Vec3d& vector) const {
        return vector.x * axes_[0] + vector.y * axes_[1] + vector.z * axes_[2];
    }

private:
    Box box_;
    std::array<Vec3d, 3> axes_;  ///< Those of the box. They mirror a cell that is left-handed.
};

}  // namespace brisk::api
