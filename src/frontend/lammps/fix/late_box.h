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

template <class Real>
Triangular<Real> inverse_of(const Triangular<Real>& m) {
    const Vec3<Real> d{1.0 / m.xx, 1.0 / m.yy, 1.0 / m.zz};
    return {d.x, d.y, d.z, -m.xy * d.x * d.y, (m.xy * m.yz * d.y - m.xz) * d.x * d.z, -m.yz * d.y * d.z};
}

/// m s m^T.
template <class Real>
Symmetric<Real> transformed(const Triangular<Real>& m, const Symmetric<Real>& s) {
    const Vec3<Real> a = m * Vec3<Real>{s.xx, s.xy, s.xz}, b = m * Vec3<Real>{s.xy, s.yy, s.yz},
                     c = m * Vec3<Real>{s.xz, s.yz, s.zz};
    const auto row = [&](int axis) { return m * Vec3<Real>{a[axis], b[axis], c[axis]}; };
    const Vec3<Real> x = row(0), y = row(1);
    return {x.x, y.y, row(2).z, x.y, x.z, y.z};
}

template <class Real>
Real volume_of(const Cell<Real>& cell, int dimension) {
    return cell.edges.xx * cell.edges.yy * (dimension == 3 ? cell.edges.zz : Real(1.0));
}

/// Of a cell under a stress that is referred to the unit cube.
inline double strain_energy(const Tensor& s, const Triangular<double>& edges) {
    const Tensor g = transformed<double>(edges, {1, 1, 1});
    return 0.5 * (s.xx * g.xx + s.yy * g.yy + s.zz * g.zz) + s.xy * g.xy + s.xz * g.xz + s.yz * g.yz;
}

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
