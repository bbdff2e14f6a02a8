#include "backend/cpu/simd/parts.h"
#include "backend/cpu/simd/stages.h"
#include "backend/cpu/simd/tile.h"
#include "backend/cpu/simd/transpose.h"

namespace brisk::cpu::BRISK_ISA {
namespace {

template <class T>
using QuadPack = Pack<T, cluster_size>;
using Doubles = QuadPack<double>;

template <class T>
Vec3<QuadPack<T>> load(const Vec3<Quad<T>>& vectors) {
    return {QuadPack<T>::load(vectors.x.lane), QuadPack<T>::load(vectors.y.lane), QuadPack<T>::load(vectors.z.lane)};
}

template <class T>
void store(const Vec3<QuadPack<T>>& packs, Vec3<Quad<T>>& vectors) {
    packs.x.store(vectors.x.lane);
    packs.y.store(vectors.y.lane);
    packs.z.store(vectors.z.lane);
}

template <class Real>
class Encoder {
public:
    explicit Encoder(const Placement<Real>& placement)
        : placement_(placement), turns_per_length_(0x1p-32 / placement.unit) {}

    Vec3<QuadPack<Coordinate<Real>>> place(std::size_t cluster, const Vec3<Doubles>& position) const {
        Vec3<QuadPack<Coordinate<Real>>> coordinates{encode(position.x), encode(position.y), encode(position.z)};
        if (placement_.offsets != nullptr) {
            coordinates += load(placement_.offsets[cluster]);
        }
        store(coordinates, placement_.coordinates[cluster]);
        return coordinates;
    }

private:
    QuadPack<Coordinate<Real>> encode(const Doubles& position) const {
        if constexpr (std::is_same_v<Real, float>) {
            const Doubles turns = position * turns_per_length_;
            return reinterpret<std::uint32_t>(convert<std::int32_t>(round((turns - round(turns)) * 0x1p32)));
        } else {
            return position;
        }
    }

    Placement<Real> placement_;
    Doubles turns_per_length_;
};

/// Keeps the two longest moves in each lane.
template <class Real>
class MoveTracker {
public:
    void add(const Vec3<QuadPack<Coordinate<Real>>>& now, const Coordinates<Real>& before) {
        const auto old = load(before);
        const auto squared = squared_length(
            Vec3<QuadPack<Real>>{difference(now.x, old.x), difference(now.y, old.y), difference(now.z, old.z)});
        second_ = max(second_, min(first_, squared));
        first_ = max(first_, squared);
    }

    LongestMoves longest() const {
        Real all[2 * cluster_size];
        first_.store(all);
        second_.store(all + cluster_size);
        LongestMoves moves;
        for (const double squared : all) {
            moves.add(squared);
        }
        return moves;
    }

private:
    QuadPack<Real> first_ = 0.0, second_ = 0.0;
};

template <class Real>
BRISK_KERNEL void place(const Placement<Real>& placement) {
    const Encoder<Real> encoder(placement);
    for (std::size_t index = 0; index < placement.cluster_count; ++index) {
        encoder.place(index, load(placement.clusters[index].position));
    }
}

template <class Real>
BRISK_KERNEL MotionResult move(const MotionJob<Real>& shared_job) {
    const MotionJob<Real> job = shared_job;
    const Encoder<Real> encoder(job);
    const Doubles squared_limit = square(job.longest_move);
    MotionResult result;
    MoveTracker<Real> since_search, since_pruning;
    Doubles squared_step = 0.0;
    for (std::size_t index = 0; index < job.cluster_count; ++index) {
        Cluster& cluster = job.clusters[index];
        const auto force = [&](int axis) {
            return convert<double>(QuadPack<Real>::load(job.forces[3 * index + axis].lane));
        };
        const Vec3<Doubles> start = load(cluster.position);
        MovingAtom<Doubles> atoms{
            start, load(cluster.velocity), {force(0), force(1), force(2)}, Doubles::load(cluster.inverse_mass.lane)};
        note_fault(cluster.atom.lane, squared_length(atoms.force) < HUGE_VAL, result.non_finite_force);

        const auto groups = QuadPack<GroupMask>::load(cluster.groups.lane);
        for (std::size_t stage = 0; stage < job.stage_count; ++stage) {
            visit_operation<MovingAtom<Doubles>>(job.stages[stage], [&](const auto& operation) {
                apply_to_members(operation, job.stages[stage].atoms, groups, atoms);
            });
        }
        store(atoms.position, cluster.position);
        store(atoms.velocity, cluster.velocity);
        const Doubles squared_move = squared_length(atoms.position - start);
        note_fault(cluster.atom.lane, squared_move <= squared_limit, result.runaway);
        squared_step = max(squared_step, squared_move);

        const auto coordinates = encoder.place(index, atoms.position);
        since_search.add(coordinates, job.at_search[index]);
        since_pruning.add(coordinates, job.at_pruning[index]);
    }
    result.since_search = since_search.longest();
    result.since_pruning = since_pruning.longest();
    result.squared_step = largest_lane(squared_step);
    return result;
}

template <class Real, class Positions>
MotionResult place_and_track(const TrackedPlacement<Real> placement, const Positions& positions_of) {
    const Encoder<Real> encoder(placement);
    MoveTracker<Real> since_search, since_pruning;
    for (std::size_t index = 0; index < placement.cluster_count; ++index) {
        const auto coordinates = encoder.place(index, positions_of(index));
        since_search.add(coordinates, placement.at_search[index]);
        since_pruning.add(coordinates, placement.at_pruning[index]);
    }
    return {since_search.longest(), since_pruning.longest()};
}

template <class Real>
BRISK_KERNEL MotionResult track(const TrackedPlacement<Real>& placement) {
    return place_and_track(
        placement, [clusters = placement.clusters](std::size_t index) { return load(clusters[index].position); });
}

template <class Real>
BRISK_KERNEL MotionResult follow(const TrackedPlacement<Real>& placement, const Vec3d* positions,
                                 const Quad<std::int32_t>* sources) {
    return place_and_track(placement, [=, last = placement.cluster_count - 1](std::size_t index) {
        constexpr std::size_t lead = 12;
        for (const std::int32_t later : sources[index + lead < last ? index + lead : last].lane) {
            __builtin_prefetch(&positions[later].x);
            __builtin_prefetch(&positions[later].z);
        }
        return load_vectors<Doubles>(positions, [&](std::size_t slot) { return sources[index].lane[slot]; });
    });
}

}  // namespace

template <class Real>
MotionKernels<Real> motion_kernels() {
    return {place<Real>, track<Real>, move<Real>, follow<Real>};
}

template MotionKernels<float> motion_kernels();
template MotionKernels<double> motion_kernels();

}  // namespace brisk::cpu::BRISK_ISA
