#include "backend/cpu/force_moments.h"

#include <algorithm>
#include <numeric>

namespace brisk::cpu {
namespace {

/// Longer sums are carried on in double precision.
constexpr std::size_t clusters_per_sum = 32;

}  // namespace

template <class Real>
void ForceMoments<Real>::anchor(int domain) {
    const Atoms& atoms = neighbourhood_.atoms();
    const Span owned = atoms.owned_by(domain);
    const Vec3d middle = atoms.box.origin + 0.5 * atoms.box.lengths;
    const bool is_tilted = atoms.box.is_tilted();
    const Coordinates<Real>* coordinates = neighbourhood_.geometry(domain).coordinates;
    Buffer<Anchor>& anchors = anchors_[domain];
    anchors.reset(owned.size());
    for (std::size_t local = 0; local < owned.size(); ++local) {
        anchors[local].coordinates = coordinates[local];
        for (int slot = 0; slot < cluster_size; ++slot) {
            const Vec3d position = at_slot(atoms.clusters[owned.begin + local].position, slot);
            const Vec3d in_brick = is_tilted ? position + shift_into_brick(atoms.box, position) : position;
            set_slot(anchors[local].position, slot, vec3_cast<Real>(in_brick - middle));
        }
    }
}

template <class Real>
Tensor ForceMoments<Real>::of_own_atoms(int domain, Span clusters, const Field<Real, 3>& forces) const {
    const Encoding<Real> encoding = neighbourhood_.encoding();
    const Coordinates<Real>* coordinates = neighbourhood_.geometry(domain).coordinates;
    const Anchor* anchors = anchors_[domain].data();
    const Quad<Real>* all_forces = forces.at(domain);
    Symmetric<Quad<Real>> sums;
    for (std::size_t local = clusters.begin; local < clusters.end; ++local) {
        const Quad<Real>* f = all_forces + 3 * local;
        for (int slot = 0; slot < cluster_size; ++slot) {
            const Vec3<Real> r = at_slot(anchors[local].position, slot) +
                                 encoding.separation(coordinates[local], slot, anchors[local].coordinates, slot);
            sums.xx[slot] += r.x * f[0][slot];
            sums.yy[slot] += r.y * f[1][slot];
            sums.zz[slot] += r.z * f[2][slot];
            sums.xy[slot] += r.x * f[1][slot];
            sums.xz[slot] += r.x * f[2][slot];
            sums.yz[slot] += r.y * f[2][slot];
        }
    }
    Tensor total;
    for (int slot = 0; slot < cluster_size; ++slot) {
        total += {sums.xx[slot], sums.yy[slot], sums.zz[slot], sums.xy[slot], sums.xz[slot], sums.yz[slot]};
    }
    return total;
}

template <class Real>
Tensor ForceMoments<Real>::virial(int domain, const Field<Real, 3>& forces) const {
    Tensor total;
    const std::size_t count = anchors_[domain].size();
    for (std::size_t first = 0; first < count; first += clusters_per_sum) {
        total += of_own_atoms(domain, {first, std::min(first + clusters_per_sum, count)}, forces);
    }
    for (const GhostRun& run : neighbourhood_.halos()[domain].runs()) {
        if (run.image == Vec3i{}) {
            continue;
        }
        Quad<Real> sums[3]{};
        for (std::size_t local = run.local.begin; local < run.local.end; ++local) {
            const Quad<Real>* force = forces.at(domain, local);
            for (int axis = 0; axis < 3; ++axis) {
                for (int slot = 0; slot < cluster_size; ++slot) {
                    sums[axis][slot] += force[axis][slot];
                }
            }
        }
        const auto part = [&](int axis) { return std::accumulate(sums[axis].lane, std::end(sums[axis].lane), 0.0); };
        total += outer(neighbourhood_.atoms().box.span(vec3_cast<double>(run.image)), {part(0), part(1), part(2)});
    }
    return total;
}

template class ForceMoments<float>;
template class ForceMoments<double>;

}  // namespace brisk::cpu
