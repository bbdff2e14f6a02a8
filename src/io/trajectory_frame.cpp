#include "io/trajectory_frame.h"

#include <array>

#include "base/error.h"

namespace brisk {

void append_vectors(XdrWriter& out, std::span<const Vec3d> vectors, std::size_t real_size) {
    for (const Vec3d& vector : vectors) {
        out.real(vector.x, real_size);
        out.real(vector.y, real_size);
        out.real(vector.z, real_size);
    }
}

std::vector<Vec3d> read_vectors(XdrReader& in, std::int64_t count, std::size_t real_size) {
    std::vector<Vec3d> vectors(in.fitting(count, 3 * real_size));
    for (Vec3d& vector : vectors) {
        vector = {in.real(real_size), in.real(real_size), in.real(real_size)};
    }
    return vectors;
}

void append_box(XdrWriter& out, const Box& box, std::size_t real_size) {
    append_vectors(out, std::array{box.span({1, 0, 0}), box.span({0, 1, 0}), box.span({0, 0, 1})}, real_size);
}

Box read_box(XdrReader& in, std::size_t real_size) {
    const std::vector<Vec3d> edges = read_vectors(in, 3, real_size);
    if (edges[0].y != 0 || edges[0].z != 0 || edges[1].z != 0) {
        throw Error("the box's first edge must lie along x, and its second in the xy plane");
    }
    return {.lengths = {edges[0].x, edges[1].y, edges[2].z}, .xy = edges[1].x, .xz = edges[2].x, .yz = edges[2].y};
}

}  // namespace brisk
