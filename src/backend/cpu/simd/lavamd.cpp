#include "backend/cpu/lavamd_kernel.h"
#include "backend/cpu/simd/pack_math.h"

namespace brisk::cpu::BRISK_ISA {
namespace {

using namespace lavamd;

constexpr int width = register_lanes<double>;
constexpr int pack_count = (particles_per_box + width - 1) / width;
using P = Pack<double, width>;

Vec3<P> spread(const Vec3d& vector) { return {vector.x, vector.y, vector.z}; }

/// Lanes past the end of the box repeat its last particle.
Target<P> load_targets(const Particle<double>* own, int first) {
    double columns[4][width];
    for (int lane = 0; lane < width; ++lane) {
        const int slot = first + lane < particles_per_box ? first + lane : particles_per_box - 1;
        const Target<double> target = as_target(own[slot], 1);
        for (int axis = 0; axis < 3; ++axis) {
            columns[axis][lane] = target.position[axis];
        }
        columns[3][lane] = target.offset;
    }
    return {P::load(columns[3]), {P::load(columns[0]), P::load(columns[1]), P::load(columns[2])}};
}

void store_results(const Result<P>& packed, int first, Result<double>* results) {
    double columns[4][width];
    for (int axis = 0; axis < 3; ++axis) {
        packed.force[axis].store(columns[axis]);
    }
    packed.potential.store(columns[3]);
    for (int lane = 0; lane < width && first + lane < particles_per_box; ++lane) {
        results[first + lane] = {columns[3][lane], {columns[0][lane], columns[1][lane], columns[2][lane]}};
    }
}

}  // namespace

/// Each lane is one particle i. One box of sources at a time is staged where the first-level cache holds it.
BRISK_KERNEL void lavamd_box(const Particle<double>* own, const Particle<double>* const* near, std::size_t near_count,
                             Result<double>* results) {
    Target<P> targets[pack_count];
    Moments<P> sums[pack_count];
    for (int pack = 0; pack < pack_count; ++pack) {
        targets[pack] = load_targets(own, pack * width);
        sums[pack] = {0.0, spread({})};
    }
    Source<double> staged[particles_per_box];
    for (std::size_t box = 0; box < near_count; ++box) {
        for (int slot = 0; slot < particles_per_box; ++slot) {
            staged[slot] = as_source(near[box][slot], 1);
        }
        for (int pack = 0; pack < pack_count; ++pack) {
            Moments<P> sum = sums[pack];
            for (const Source<double>& j : staged) {
                const Source<P> source{j.offset, spread(j.slope), {j.moments.charge, spread(j.moments.dipole)}};
                sum = add_pair(sum, targets[pack], source, [](const P& x) { return exp(x); });
            }
            sums[pack] = sum;
        }
    }
    for (int pack = 0; pack < pack_count; ++pack) {
        store_results(result_of(sums[pack], targets[pack].position), pack * width, results);
    }
}

}  // namespace brisk::cpu::BRISK_ISA
