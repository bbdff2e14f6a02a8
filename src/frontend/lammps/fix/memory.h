#pragma once

// What a fix keeps from step to step and from run to run. Each is a handle, whose copies share the values. The host may
// read and change them between runs and in a pause; an output reads them from its snapshot.

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "frontend/lammps/formula/quantity.h"

namespace brisk::lammps {

struct Atoms;

struct Memory {
    std::vector<double> values;
    std::optional<std::size_t> start;  ///< Where they are in the engine's state, while a program has them.
};

/// One number.
class Global {
public:
    Global() : Global(0) {}
    explicit Global(double value) : memory_(std::make_shared<Memory>(Memory{{value}})) {}

    double& value() const { return memory_->values[0]; }
    double in(const Snapshot& now) const;
    Quantity quantity(bool is_extensive) const;

private:
    friend class Program;
    std::shared_ptr<Memory> memory_;
};

/// A number for each atom, at first zero. It follows the atoms as they are added, deleted and reordered.
class AtomColumn {
public:
    explicit AtomColumn(Atoms& atoms);

    std::span<double> values() const { return memory_->values; }
    /// It takes need::columns.
    std::span<const double> in(const Snapshot& now) const;
    Quantity quantity() const;

private:
    friend class Program;
    std::shared_ptr<Memory> memory_;
};

/// A number for each body of one fix.
class BodyColumn {
public:
    /// A program fills it up with zeros.
    std::vector<double>& values() const { return memory_->values; }
    /// It takes need::columns.
    std::span<const double> in(const Snapshot& now) const;

private:
    friend class Program;
    std::shared_ptr<Memory> memory_ = std::make_shared<Memory>();
};

/// Disjoint sets of atoms that a program treats as wholes.
struct Bodies {
    std::size_t count = 0;
    std::vector<std::int32_t> body_of_atom;  ///< Negative for an atom in none.
};

}  // namespace brisk::lammps
