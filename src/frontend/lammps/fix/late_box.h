#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "frontend/lammps/fix/program.h"
#include "physics/coupling/rescaling.h"

namespace brisk::lammps {

class KeptState;
struct Domain;
struct Fixes;

/// A box, or the change in one, of any number type.
template <class Real>
struct Cell {
    Vec3<Real> origin;
    Triangular<Real> edges;

    Vec3<Real> at(const Vec3<Real>& fractions) const { return origin + edges * fractions; }
};

/// The numbers of a Cell, kept from step to step.
class KeptCell {
public:
    Cell<Expression> in(Program& program) const;
    Cell<double> in(const Snapshot& now) const;
    Cell<double> value() const;
    void set(Program& program, const Cell<Expression>& cell) const;
    void set(const Cell<double>& cell) const;
    /// As the origin, the lengths, and the tilts xy, xz and yz. True if it was restored.
    bool keep(KeptState& state, std::string_view name) const;

private:
    std::array<Global, 9> parts_;
};

Cell<Expression> cell_of(const BoxView& box);
Cell<double> cell_of(const Box& box);
BoxView view_of(const Cell<Expression>& cell);

/// A change of the box at the end of a step. Programs may not make one then, so it waits for the start of the next step
/// or the end of the run, and snapshots are shown as if it had been made.
class LateBox {
public:
    /// Call this at the end of a step, and `catch_up` at the start.
    void request(Program& program, const Cell<Expression>& change) const { change_.set(program, change); }
    void catch_up(Program& program) const;
    /// The box with the changes that the fixes before this one have asked for.
    BoxView box_so_far(Program& program) const;

    Groups carried = 0;             ///< The atoms that move with the box.
    std::optional<KeptCell> rates;  ///< Of the change, if it stands for a flow.
    bool remaps_velocities = false;

private:
    friend void show_late_boxes(const Fixes& fixes, Snapshot& now, std::vector<Vec3d>& positions);
    friend void settle_late_boxes(const Fixes& fixes, World& world, std::span<Vec3d> positions);

    KeptCell change_;
};

/// Makes the changes in a snapshot, whose positions may then lie in `positions`.
void show_late_boxes(const Fixes& fixes, Snapshot& now, std::vector<Vec3d>& positions);
/// Makes them for good.
void settle_late_boxes(const Fixes& fixes, World& world, std::span<Vec3d> positions);

/// That of the fix which makes the box flow, or null.
std::shared_ptr<const LateBox> find_flow(const Fixes& fixes);

}  // namespace brisk::lammps
