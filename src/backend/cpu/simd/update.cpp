#include "backend/cpu/simd/images.h"
#include "backend/cpu/simd/parts.h"
#include "backend/cpu/simd/stages.h"
#include "backend/cpu/simd/tile.h"
#include "backend/cpu/simd/transpose.h"
#include "physics/constraint/registry.h"
#include "physics/random/philox.h"

namespace brisk::cpu::BRISK_ISA {
namespace {

/// Floats of as many lanes must fill a block.
using BlockDoubles = Pack<double, (register_lanes<double> > 4 ? register_lanes<double> : 4)>;

/// The first three of each atom's random_normals.
template <class Real>
Vec3<BlockDoubles> normals(const BathNoise& noise, const std::int32_t* atoms) {
    using P = Pack<Real, BlockDoubles::size>;
    std::int32_t numbers[P::size];
    for (std::size_t lane = 0; lane < P::size; ++lane) {
        numbers[lane] = noise.numbers != nullptr ? noise.numbers[atoms[lane]] : atoms[lane];
    }
    Real fractions[4][P::size];
    for (std::size_t lane = 0; lane < P::size; ++lane) {
        const RandomBits bits = random_bits(noise.seed, stream_friction, noise.step, numbers[lane]);
        BRISK_UNROLL
        for (int k = 0; k < 4; ++k) {
            fractions[k][lane] = static_cast<Real>(random_fraction(bits.word[k]));
        }
    }
    const auto radius = [&](int k) { return sqrt(max(P(0.0), -2.0 * log_of_positive(P::load(fractions[k])))); };
    const auto angle = [&](int k) { return 2 * std::numbers::pi * (P::load(fractions[k]) - 0.5); };
    return convert<double>(Vec3<P>{radius(0) * cos(angle(1)), radius(0) * sin(angle(1)), radius(2) * cos(angle(3))});
}

BlockDoubles by_bath(const double* values, const std::uint8_t* baths) {
    double lanes[BlockDoubles::size];
    for (std::size_t lane = 0; lane < BlockDoubles::size; ++lane) {
        lanes[lane] = values[baths[lane]];
    }
    return BlockDoubles::load(lanes);
}

void gather(const Vec3d* vectors, const UnitAtoms& units, std::size_t count, UnitVectors& columns) {
    for (std::size_t at = 0; at < count; at += BlockDoubles::size) {
        const auto atom = [atoms = units.atoms + at](std::size_t lane) { return atoms[lane]; };
        store_vectors(load_vectors<BlockDoubles>(vectors, atom), columns, at);
    }
}

void scatter(const UnitVectors& columns, const UnitAtoms& units, std::size_t count, Vec3d* vectors) {
    for (std::size_t at = 0; at < count; at += BlockDoubles::size) {
        const auto atom = [atoms = units.atoms + at](std::size_t lane) { return atoms[lane]; };
        store_vectors(load_vectors<BlockDoubles>(columns, at), vectors, atom);
    }
}

/// The positions come from `from`, which is a part of the place.
template <class Real, class Operation>
void take_stage(const UnitMoveJob& job, const Operation operation, GroupMask members, const UnitAtoms& units,
                std::size_t count, const UnitVectors& from, UnitBatch::Place& place) {
    for (std::size_t at = 0; at < count; at += BlockDoubles::size) {
        BathedAtom<BlockDoubles> atoms{
            {load_vectors<BlockDoubles>(from, at), load_vectors<BlockDoubles>(place.velocity, at),
             load_vectors<BlockDoubles>(place.force, at), BlockDoubles::load(units.inverse_masses + at)},
            load_vectors<BlockDoubles>(place.start, at)};
        if constexpr (std::is_same_v<Operation, Friction>) {
            atoms.noise = normals<Real>(*job.noise, units.atoms + at);
            atoms.damping = by_bath(job.noise->dampings, units.baths + at);
            atoms.thermal_energy = by_bath(job.noise->thermal_energies, units.baths + at);
        }
        apply_to_members(operation, members, Pack<std::uint32_t, BlockDoubles::size>::load(units.groups + at), atoms);
        store_vectors(atoms.position, place.position, at);
        store_vectors(atoms.velocity, place.velocity, at);
    }
}

void check_moves(const UnitVectors& positions, const UnitBatch::Place& place, const UnitAtoms& units, std::size_t count,
                 double longest_move, UpdateResult& result) {
    BlockDoubles squared_step = result.squared_step;
    for (std::size_t at = 0; at < count; at += BlockDoubles::size) {
        const BlockDoubles squared_move =
            squared_length(load_vectors<BlockDoubles>(positions, at) - load_vectors<BlockDoubles>(place.start, at));
        note_fault(units.atoms + at, squared_move <= square(longest_move), result.runaway);
        squared_step = max(squared_step, squared_move);
    }
    result.squared_step = largest_lane(squared_step);
}

template <class Real>
BRISK_KERNEL void move(const UnitMoveJob& job, const UnitAtoms& units, std::size_t count, UnitBatch::Place& place,
                       UpdateResult& result) {
    const UnitVectors* positions = &place.position;
    if (!job.reads_batch) {
        gather(job.starts, units, count, place.start);
        gather(job.velocities, units, count, place.velocity);
        if (job.positions == job.starts && job.stage_count > 0) {
            positions = &place.start;
        } else {
            gather(job.positions, units, count, place.position);
        }
    }
    if (job.forces != nullptr) {
        gather(job.forces, units, count, place.force);
    }
    for (std::size_t stage = 0; stage < job.stage_count; ++stage) {
        visit_operation<BathedAtom<BlockDoubles>>(job.stages[stage], [&](const auto& operation) {
            take_stage<Real>(job, operation, job.stages[stage].atoms, units, count, *positions, place);
            positions = &place.position;
        });
    }
    if (job.stage_count > 0) {
        check_moves(*positions, place, units, count, job.longest_move, result);
    }
    if (!job.writes_batch) {
        scatter(*positions, units, count, job.new_positions);
        scatter(place.velocity, units, count, job.velocities);
    }
}

template <class P>
Vec3<P> zero_unless(const typename P::Flags& condition, const Vec3<P>& v) {
    return {zero_unless(condition, v.x), zero_unless(condition, v.y), zero_unless(condition, v.z)};
}

template <class Real, class Form, bool OfPositions>
BRISK_KERNEL void constrain(const ClusterJob<Real>& job, UnitBatch& batch, UpdateResult& result) {
    static_assert(Form::atom_count <= most_unit_atoms);
    // `scatter` writes whole blocks, so each copy of the last cluster in one must be constrained too.
    using P = Pack<Real, (register_lanes<Real> > BlockDoubles::size ? register_lanes<Real> : BlockDoubles::size)>;
    using Wide = Pack<double, P::size>;
    const ShortestImages shortest(*job.box);
    for (std::size_t at = 0; at < job.count; at += P::size) {
        // Lanes past the last cluster repeat it, as far as `move` has filled them.
        const auto is_present = P::count_from(static_cast<Real>(at)) < static_cast<double>(job.count);
        const auto load = [at](const auto& streams) { return load_vectors<Wide>(streams, at); };
        const auto change = [&](const UnitBatch::Place& place) {
            return OfPositions ? load(place.position) - load(place.start) : load(place.velocity);
        };
        ClusterArms<P, Form::atom_count> arms, differences;
        BRISK_UNROLL
        for (int k = 1; k < Form::atom_count; ++k) {
            const Vec3<Wide> arm = shortest(load(batch.places[k].start) - load(batch.places[0].start));
            const Vec3<Wide> relative = change(batch.places[k]) - change(batch.places[0]);
            arms[k - 1] = convert<Real>(arm);
            differences[k - 1] = convert<Real>(OfPositions ? arm + relative : relative);
        }
        const auto parameters = load_parameters<Form, P>(
            [&](std::size_t column) { return P::load(job.parameters + column * units_per_batch + at); });
        const auto correction = OfPositions ? Form::constrain_positions(arms, differences, parameters)
                                            : Form::constrain_velocities(arms, differences, parameters);
        note_fault(job.first_atoms + at, zero_unless(is_present, correction.failure) < 1.0, result.constraint_failed);
        BRISK_UNROLL
        for (int k = 0; k < Form::atom_count; ++k) {
            UnitBatch::Place& place = batch.places[k];
            const Vec3<Wide> shift = convert<double>(zero_unless(correction.failure < 1.0, correction.shifts[k]));
            if constexpr (OfPositions) {
                store_vectors(load(place.position) + shift, place.position, at);
            }
            store_vectors(load(place.velocity) + (OfPositions ? Wide(job.inverse_time) * shift : shift), place.velocity,
                          at);
        }
        if (OfPositions && job.virial_per_impulse != 0) {
            const Symmetric<P> w = correction.virial(arms);
            const Vec3<P> diagonal = zero_unless(is_present, Vec3<P>{w.xx, w.yy, w.zz});
            const Vec3<P> rest = zero_unless(is_present, Vec3<P>{w.xy, w.xz, w.yz});
            result.virial += job.virial_per_impulse *
                             sum_of_lanes(Symmetric<P>{diagonal.x, diagonal.y, diagonal.z, rest.x, rest.y, rest.z});
        }
    }
}

template <class Real, bool OfPositions, class... Forms>
const typename UpdateKernels<Real>::Constrain* solvers(std::type_identity<std::variant<Forms...>> /*all*/) {
    static constexpr typename UpdateKernels<Real>::Constrain kernels[] = {constrain<Real, Forms, OfPositions>...};
    return kernels;
}

}  // namespace

template <class Real>
UpdateKernels<Real> update_kernels() {
    constexpr std::type_identity<ClusterForm> forms;
    return {move<Real>, solvers<Real, true>(forms), solvers<Real, false>(forms)};
}

template UpdateKernels<float> update_kernels();
template UpdateKernels<double> update_kernels();

}  // namespace brisk::cpu::BRISK_ISA
