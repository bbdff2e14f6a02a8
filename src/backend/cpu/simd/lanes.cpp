#include <utility>

#include "backend/cpu/program/lane_code.h"
#include "backend/cpu/simd/parts.h"
#include "backend/cpu/simd/stages.h"
#include "backend/cpu/simd/tile.h"
#include "model/operation.h"
#include "physics/random/philox.h"

// The plain loops here are left to the compiler to vectorise.

namespace brisk::cpu::BRISK_ISA {
namespace {

using Doubles = Pack<double, (register_lanes<double> > 4 ? register_lanes<double> : 4)>;
using QuadOfDoubles = Pack<double, cluster_size>;
using Code = LaneInstruction::Code;

constexpr std::size_t operation_count = static_cast<std::size_t>(Operation::choose) + 1;

/// One instruction's view of one block.
struct Block {
    const Lanes& lanes;
    std::size_t first, count;
    double* out;
    double* operands[3];

    const std::int32_t* places() const { return lanes.places + first; }
    const double* presence() const { return lanes.labels + first; }

    /// It reaches past `count`, to the end of a pack.
    template <class Visit>
    void for_each_pack(const Visit& visit) const {
        if (count == lanes_per_block) {
            _Pragma("GCC unroll 4") for (std::size_t at = 0; at < lanes_per_block; at += Doubles::size) { visit(at); }
        } else {
            for (std::size_t at = 0; at < count; at += Doubles::size) {
                visit(at);
            }
        }
    }

    template <class Formula>
    void compute(const Formula& formula) const {
        const double *a = operands[0], *b = operands[1], *c = operands[2];
        for_each_pack([=, to = out](std::size_t at) {
            formula(Doubles::load(a + at), Doubles::load(b + at), Doubles::load(c + at)).store(to + at);
        });
    }

    Doubles present_operand(std::size_t at) const {
        return zero_unless(Doubles::load(presence() + at) != 0.0, Doubles::load(operands[0] + at));
    }
};

template <Operation Which>
BRISK_KERNEL void operate_on(const Block& block) {
    if constexpr (Which > Operation::variable) {
        block.compute([](const Doubles& a, const Doubles& b, const Doubles& c) { return operate(Which, a, b, c); });
    }
}

template <std::size_t... Index>
void operate_on(const Block& block, std::size_t which, std::index_sequence<Index...> /*all*/) {
    static constexpr void (*kernels[])(const Block&) = {operate_on<static_cast<Operation>(Index)>...};
    kernels[which](block);
}

/// Calls `visit(lanes of a register, lanes of a cluster, lane)` for each axis of each cluster.
template <class Visit>
void for_each_quad(const Block& block, LaneVector which, bool is_single, const Visit& visit) {
    const AtomArrays& atoms = block.lanes.atoms;
    double* const registers[] = {block.operands[0], block.operands[1], block.operands[2]};
    const auto sweep = [&, count = block.count]<class T>(Quad<T>* quads, std::size_t stride) {
        quads += block.first / cluster_size * stride;
        for (std::size_t at = 0; at < count; at += cluster_size, quads += stride) {
            BRISK_UNROLL
            for (int axis = 0; axis < 3; ++axis) {
                visit(registers[axis] + at, quads[axis].lane, at);
            }
        }
    };
    if (which != LaneVector::force) {
        Cluster& cluster = *atoms.clusters;
        sweep(&(which == LaneVector::position ? cluster.position : cluster.velocity).x,
              sizeof(Cluster) / sizeof(Quad<double>));
    } else if (is_single) {
        sweep(static_cast<Quad<float>*>(atoms.cluster_forces), 3);
    } else {
        sweep(static_cast<Quad<double>*>(atoms.cluster_forces), 3);
    }
}

void load_vector(const Block& block, LaneVector which, bool is_single) {
    if (block.lanes.atoms.clusters != nullptr) {
        return for_each_quad(block, which, is_single, []<class T>(double* to, const T* from, std::size_t) {
            convert<double>(Pack<T, cluster_size>::load(from)).store(to);
        });
    }
    const Vec3d* __restrict from = block.lanes.atoms.vectors[static_cast<int>(which)] + block.first;
    double* __restrict x = block.operands[0], * __restrict y = block.operands[1], * __restrict z = block.operands[2];
    for (std::size_t lane = 0, count = block.count; lane < count; ++lane) {
        x[lane] = from[lane].x;
        y[lane] = from[lane].y;
        z[lane] = from[lane].z;
    }
    // The hardware gives up on a stream that is read in short bursts.
    const std::size_t left = block.lanes.count - block.first - block.count;
    for (std::size_t lane = 0; lane < lanes_per_block && lane < left; lane += 2) {
        __builtin_prefetch(from + lanes_per_block + lane, 0, 2);
    }
}

void store_vector(const Block& block, LaneVector which, bool is_single) {
    if (block.lanes.atoms.clusters != nullptr) {
        const double* presence = block.presence();
        return for_each_quad(block, which, is_single, [presence]<class T>(const double* from, T* to, std::size_t at) {
            const QuadOfDoubles old = convert<double>(Pack<T, cluster_size>::load(to));
            convert<T>(select(QuadOfDoubles::load(presence + at) != 0.0, QuadOfDoubles::load(from), old)).store(to);
        });
    }
    Vec3d* __restrict to = block.lanes.atoms.vectors[static_cast<int>(which)] + block.first;
    const double *x = block.operands[0], *y = block.operands[1], *z = block.operands[2];
    for (std::size_t lane = 0, count = block.count; lane < count; ++lane) {
        to[lane].x = x[lane];
        to[lane].y = y[lane];
        to[lane].z = z[lane];
    }
}

void copy(const double* __restrict from, std::size_t count, double* __restrict to) {
    for (std::size_t lane = 0; lane < count; ++lane) {
        to[lane] = from[lane];
    }
}

void gather(const Block& block, const double* column, const std::int32_t* places) {
    double* __restrict out = block.out;
    for (std::size_t lane = 0, count = block.count; lane < count; ++lane) {
        out[lane] = places[lane] < 0 ? 0 : column[places[lane]];
    }
}

void load_column(const Block& block, const double* column) {
    if (block.lanes.are_in_order) {
        return copy(column + block.places()[0], block.count, block.out);
    }
    gather(block, column, block.places());
}

void store_column(const Block& block, double* column) {
    const std::int32_t* places = block.places();
    if (block.lanes.are_in_order) {
        return copy(block.operands[0], block.count, column + places[0]);
    }
    for (std::size_t lane = 0; lane < block.count; ++lane) {
        if (places[lane] != no_atom) {
            column[places[lane]] = block.operands[0][lane];
        }
    }
}

void draw_uniform(const Block& block, std::uint64_t seed, unsigned stream, std::int64_t step) {
    std::uint32_t words[4][lanes_per_block];
    const std::int32_t* numbers = block.lanes.numbers + block.first;
    for (std::size_t lane = 0; lane < lanes_per_block; ++lane) {
        const RandomBits bits = random_bits(seed, stream, step, numbers[lane]);
        BRISK_UNROLL
        for (int k = 0; k < 4; ++k) {
            words[k][lane] = bits.word[k];
        }
    }
    for (int k = 0; k < 4; ++k) {
        double* to = k == 0 ? block.out : block.operands[k - 1];
        for (std::size_t lane = 0; lane < lanes_per_block; ++lane) {
            to[lane] = random_fraction(words[k][lane]);
        }
    }
}

/// Turns two uniform numbers of each lane into two of random_normals.
template <class Real>
void make_normal(const Block& block, double* first, double* second) {
    block.for_each_pack([=](std::size_t at) {
        using P = Pack<Real, Doubles::size>;
        const P radius = sqrt(max(P(0.0), -2.0 * log_of_positive(convert<Real>(Doubles::load(first + at)))));
        const P angle = convert<Real>(2 * std::numbers::pi * (Doubles::load(second + at) - 0.5));
        convert<double>(radius * cos(angle)).store(first + at);
        convert<double>(radius * sin(angle)).store(second + at);
    });
}

/// Gives the operand's largest value.
double check(const Block& block, double limit, std::int32_t& first_past_limit) {
    Doubles largest = 0.0;
    block.for_each_pack([&](std::size_t at) {
        const Doubles value = block.present_operand(at);
        note_fault(block.places() + at, value <= limit, first_past_limit);
        largest = max(largest, value);
    });
    return largest_lane(largest);
}

BRISK_KERNEL void execute(const LaneInstruction& instruction, const Block& block, const LaneJob& job,
                          LaneResult* results) {
    const Lanes& lanes = block.lanes;
    const std::size_t index = instruction.index;
    switch (instruction.code) {
        case Code::operate:
            return operate_on(block, index, std::make_index_sequence<operation_count>{});
        case Code::multiply_add:
            return block.compute([](const Doubles& a, const Doubles& b, const Doubles& c) { return a * b + c; });
        case Code::load_vector:
            return load_vector(block, static_cast<LaneVector>(index), job.is_single);
        case Code::store_vector:
            return store_vector(block, static_cast<LaneVector>(index), job.is_single);
        case Code::load_label:
            return copy(lanes.labels + index * lanes.label_stride + block.first, lanes_per_block, block.out);
        case Code::load_column:
            return load_column(block, lanes.columns + index * lanes.column_stride);
        case Code::store_column:
            return store_column(block, lanes.columns + index * lanes.column_stride);
        case Code::load_body_column:
            return gather(block, lanes.body_columns + index * lanes.body_count, lanes.bodies + block.first);
        case Code::store_addend:
            return store_column(block, lanes.addends + index * lanes.column_stride);
        case Code::draw_uniform:
        case Code::draw_normal:
            draw_uniform(block, job.seed, instruction.index, job.steps[instruction.pass]);
            for (int pair = 0; pair < 2 && instruction.code == Code::draw_normal; ++pair) {
                double *first = pair == 0 ? block.out : block.operands[1], *second = block.operands[pair == 0 ? 0 : 2];
                job.is_single ? make_normal<float>(block, first, second) : make_normal<double>(block, first, second);
            }
            return;
        case Code::add_to_sum:
            return block.for_each_pack([block](std::size_t at) {
                (Doubles::load(block.out + at) + block.present_operand(at)).store(block.out + at);
            });
        case Code::check_move: {
            LaneResult& result = results[instruction.pass];
            result.squared_step =
                brisk::max(result.squared_step, check(block, square(job.longest_move), result.runaway));
            return;
        }
        case Code::check_force:
            check(block, std::numeric_limits<double>::max(), results[instruction.pass].non_finite_force);
    }
}

BRISK_KERNEL void run_lanes(const LaneJob& job, const Lanes& lanes, double* registers, double* sums,
                            LaneResult* results) {
    const auto lanes_of = [registers](std::size_t index) { return registers + index * lanes_per_block; };
    for (std::size_t index = 0; index < job.uniform_count + job.sum_count; ++index) {
        const Doubles value = index < job.uniform_count ? job.uniforms[index] : 0.0;
        for (std::size_t at = 0; at < lanes_per_block; at += Doubles::size) {
            value.store(lanes_of(index) + at);
        }
    }
    for (std::size_t first = 0; first < lanes.count; first += lanes_per_block) {
        const std::size_t count = lanes.count - first < lanes_per_block ? lanes.count - first : lanes_per_block;
        for (std::size_t index = 0; index < job.instruction_count; ++index) {
            const LaneInstruction& instruction = job.instructions[index];
            const auto& [a, b, c] = instruction.operands;
            execute(instruction,
                    {lanes, first, count, lanes_of(instruction.out), {lanes_of(a), lanes_of(b), lanes_of(c)}}, job,
                    results);
        }
    }
    for (std::size_t sum = 0; sum < job.sum_count; ++sum) {
        Doubles total = 0.0;
        for (std::size_t at = 0; at < lanes_per_block; at += Doubles::size) {
            total += Doubles::load(lanes_of(job.uniform_count + sum) + at);
        }
        sums[sum] = sum_of_lanes(total);
    }
}

}  // namespace

LaneKernel lane_kernel() { return run_lanes; }

}  // namespace brisk::cpu::BRISK_ISA
