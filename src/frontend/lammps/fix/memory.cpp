#include "frontend/lammps/fix/memory.h"

#include "frontend/lammps/fix/program.h"
#include "frontend/lammps/formula/snapshot.h"

namespace brisk::lammps {
namespace {

std::span<const double> present_values(const Memory& memory, std::span<const double> in_frame) {
    return memory.start && !in_frame.empty() ? in_frame.subspan(*memory.start, memory.values.size()) : memory.values;
}

}  // namespace

double Global::in(const Snapshot& now) const { return present_values(*memory_, now.results.state.coupling)[0]; }

Quantity Global::quantity(bool is_extensive) const {
    Quantity result = scalar_quantity(need::nothing, [self = *this](const Snapshot& now) { return self.in(now); });
    result.is_extensive = is_extensive;
    result.express = [self = *this](Program& program) { return program[self]; };
    return result;
}

AtomColumn::AtomColumn(Atoms& atoms) : memory_(std::make_shared<Memory>(Memory{std::vector<double>(atoms.size())})) {
    std::erase_if(atoms.columns, [](const auto& column) { return column.expired(); });
    atoms.columns.emplace_back(std::shared_ptr<std::vector<double>>(memory_, &memory_->values));
}

std::span<const double> AtomColumn::in(const Snapshot& now) const {
    return present_values(*memory_, now.results.state.atom_columns);
}

Quantity AtomColumn::quantity() const {
    Quantity result = atom_quantity(
        need::columns, [self = *this](const Snapshot& now, std::size_t atom) { return self.in(now)[atom]; });
    result.express = [self = *this](Program& program) { return program.atoms()[self]; };
    return result;
}

std::span<const double> BodyColumn::in(const Snapshot& now) const {
    return present_values(*memory_, now.results.state.body_columns);
}

}  // namespace brisk::lammps
