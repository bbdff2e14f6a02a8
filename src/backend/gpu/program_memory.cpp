#include "backend/gpu/program_memory.h"

#include <algorithm>

#include "backend/gpu/kernels/program_layout.h"

namespace brisk::gpu {

unsigned periodic_bits(const Box& box) {
    return (box.periodic[0] ? 1 : 0) | (box.periodic[1] ? 2 : 0) | (box.periodic[2] ? 4 : 0);
}

std::size_t value_count(const StepProgram& program) { return program.global_count + totals_count + box_count; }

void ProgramMemory::upload(const StepProgram& program, const System& system, const State& state,
                           std::span<const Vec3i> images) const {
    std::vector<double> numbers = state.coupling;
    numbers.resize(program.global_count + totals_count);
    sums.reserve_zeros(sizeof(double) * program_sum_copies * numbers.size());
    const Box& box = state.box;
    numbers.insert(numbers.end(), {box.origin.x, box.origin.y, box.origin.z, box.lengths.x, box.lengths.y,
                                   box.lengths.z, box.xy, box.xz, box.yz, box.origin.x, box.origin.y, box.origin.z});
    values.assign(numbers);

    const std::size_t atoms = system.atom_count();
    atom_columns.reserve(sizeof(double) * atoms * (program.atom_column_count + fact_count));
    atom_columns.write(std::span{state.atom_columns});
    const auto write_fact = [&](std::size_t column, const auto& value_of) {
        numbers.resize(atoms);
        for (std::size_t atom = 0; atom < atoms; ++atom) {
            numbers[atom] = static_cast<double>(value_of(atom));
        }
        atom_columns.write(std::span<const double>{numbers},
                           sizeof(double) * atoms * (program.atom_column_count + column));
    };
    write_fact(charge_fact, [&](std::size_t atom) { return system.charges.empty() ? 0 : system.charges[atom]; });
    write_fact(id_fact, [&](std::size_t atom) { return system.ids[atom]; });
    if (program.body_count > 0) {
        write_fact(body_fact, [&](std::size_t atom) { return program.body_of_atom[atom]; });
    }
    for (int axis = 0; axis < 3; ++axis) {
        write_fact(image_fact + axis, [&](std::size_t atom) { return images[atom][axis]; });
    }

    body_columns.reserve_zeros(2 * sizeof(double) * state.body_columns.size());
    body_columns.write(std::span{state.body_columns});
}

void take_values(const StepProgram& program, std::span<const double> values, State& state) {
    state.coupling.assign(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(program.global_count));
    const std::span<const double> box = values.subspan(program.global_count + totals_count);
    state.box = {{box[0], box[1], box[2]}, {box[3], box[4], box[5]}, box[6], box[7], box[8], state.box.periodic};
}

}  // namespace brisk::gpu
