#pragma once

#include <cstddef>
#include <cstdint>

#include "backend/cpu/cluster.h"

// A pass of a step program runs on a register machine whose registers hold a block of lanes, each an atom or a body.

namespace brisk::cpu {

constexpr std::size_t lanes_per_block = 128;

/// Registers are `out` and `operands`. Those that move three values take the `operands` for them.
struct LaneInstruction {
    enum class Code : std::uint8_t {
        operate,       ///< `index` is an Operation.
        multiply_add,  ///< The first two operands are the factors.
        load_vector,   ///< `index` is a LaneVector.
        store_vector,
        load_label,  ///< `index` is a column of the labels.
        load_column,
        store_column,
        load_body_column,  ///< Of each atom's body.
        store_addend,      ///< Of a sum over the atoms of each body.
        draw_uniform,      ///< Fills `out` and the operands; `index` is the stream.
        draw_normal,
        add_to_sum,  ///< `out` holds the sum of each lane so far.
        check_move,  ///< The operand is a squared length.
        check_force,
    };

    Code code;
    std::uint16_t pass = 0;  ///< Among those of the job.
    std::uint32_t index = 0;
    std::uint32_t out = 0, operands[3]{};
};

enum class LaneVector : std::uint8_t { position, velocity, force };

/// One domain's atoms, either in clusters or in the System's order.
struct AtomArrays {
    Cluster* clusters = nullptr;
    void* cluster_forces = nullptr;  ///< Three Quads for each, of floats if the job is in single precision.
    Vec3d* vectors[3]{};             ///< By LaneVector.
};

/// Arrays by lane reach to the end of the last block.
struct Lanes {
    std::size_t count;
    AtomArrays atoms;
    const std::int32_t* places;   ///< By lane: in the System's order, or among the bodies; no_atom for an empty lane.
    const std::int32_t* numbers;  ///< By lane: the place in the whole system, which noise depends on.
    bool are_in_order;            ///< Whether each place follows the one before.
    const std::int32_t* bodies;   ///< By lane.
    const double* labels;         ///< Columns by lane, of which the first is one for a lane that is not empty.
    std::size_t label_stride;
    double *columns, *addends;  ///< Columns by place.
    std::size_t column_stride;
    const double* body_columns;
    std::size_t body_count;
};

struct LaneJob {
    const LaneInstruction* instructions;
    std::size_t instruction_count;
    const double* uniforms;  ///< The values of the first registers. Those of the sums follow.
    std::size_t uniform_count, sum_count;
    bool is_single;
    std::uint64_t seed;
    const std::int64_t* steps;  ///< By pass.
    double longest_move;
};

struct LaneResult {
    double squared_step = 0;  ///< The longest move.
    /// The first atom, in the System's order, that has each fault.
    std::int32_t runaway = no_atom, non_finite_force = no_atom;
};

/// There is a result for each pass, which it adds to.
using LaneKernel = void (*)(const LaneJob& job, const Lanes& lanes, double* registers, double* sums,
                            LaneResult* results);

}  // namespace brisk::cpu
