#pragma once

#include "backend/gpu/device_buffer.h"
#include "model/state.h"
#include "model/step_program.h"
#include "model/system.h"

namespace brisk::gpu {

/// The buffers of kernels/passes.cl.
struct ProgramMemory {
    DeviceBuffer& values;        ///< The globals, the virial and the potential energy, the box, and its last origin.
    DeviceBuffer& sums;          ///< Copies of the globals and totals that are being summed.
    DeviceBuffer& atom_columns;  ///< In the System's order; those of FactColumn follow the program's.
    DeviceBuffer& body_columns;  ///< The program's, and then as many that are being summed.

    /// `images` are those of the positions that the device has.
    void upload(const StepProgram& program, const System& system, const State& state,
                std::span<const Vec3i> images) const;
};

/// Sets a state's globals and box from a copy of ProgramMemory::values.
void take_values(const StepProgram& program, std::span<const double> values, State& state);
/// A bit for each periodic edge.
unsigned periodic_bits(const Box& box);
std::size_t value_count(const StepProgram& program);

}  // namespace brisk::gpu
