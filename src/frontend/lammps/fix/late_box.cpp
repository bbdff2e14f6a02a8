#include "frontend/lammps/fix/late_box.h"

#include "frontend/lammps/fix/coupling.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/restart/kept_state.h"

namespace brisk::lammps {
namespace {

template <class AnyCell>
auto parts_of(AnyCell& cell) {
    auto& [origin, edges] = cell;
    return std::array{&origin.x, &origin.y, &origin.z, &edges.xx, &edges.yy,
                      &edges.zz, &edges.xy, &edges.xz, &edges.yz};
}

template <class Real, class Read>
Cell<Real> gather(const Read& read) {
    Cell<Real> cell;
    std::size_t index = 0;
    for (Real* part : parts_of(cell)) {
        *part = read(index++);
    }
    return cell;
}

template <class Real>
Cell<Real> changed(const Cell<Real>& cell, const Cell<Real>& change) {
    return gather<Real>([&](std::size_t index) { return *parts_of(cell)[index] + *parts_of(change)[index]; });
}

void make_change(const Cell<double>& change, Groups carried, const Atoms& atoms, Domain& domain,
                 std::span<Vec3d> positions) {
    const Box box = domain.box();
    for (std::size_t atom = 0; atom < positions.size(); ++atom) {
        if (atoms.in(atom, carried)) {
            positions[atom] += change.at(box.to_fractional(positions[atom]));
        }
    }
    const auto [origin, edges] = changed(cell_of(box), change);
    domain.follow({origin, {edges.xx, edges.yy, edges.zz}, edges.xy, edges.xz, edges.yz, box.periodic});
}

}  // namespace

Cell<Expression> KeptCell::in(Program& program) const {
    return gather<Expression>([&](std::size_t index) { return program[parts_[index]]; });
}

Cell<double> KeptCell::in(const Snapshot& now) const {
    return gather<double>([&](std::size_t index) { return parts_[index].in(now); });
}

Cell<double> KeptCell::value() const {
    return gather<double>([&](std::size_t index) { return parts_[index].value(); });
}

void KeptCell::set(Program& program, const Cell<Expression>& cell) const {
    for (std::size_t index = 0; index < parts_.size(); ++index) {
        program.set(parts_[index], *parts_of(cell)[index]);
    }
}

void KeptCell::set(const Cell<double>& cell) const {
    for (std::size_t index = 0; index < parts_.size(); ++index) {
        parts_[index].value() = *parts_of(cell)[index];
    }
}

bool KeptCell::keep(KeptState& state, std::string_view name) const { return state.numbers(name, parts_); }

Cell<Expression> cell_of(const BoxView& box) {
    return {box.origin, {box.lengths.x, box.lengths.y, box.lengths.z, box.xy, box.xz, box.yz}};
}

Cell<double> cell_of(const Box& box) { return {box.origin, edges_of(box)}; }

BoxView view_of(const Cell<Expression>& cell) {
    const Triangular<Expression>& edges = cell.edges;
    return {cell.origin, {edges.xx, edges.yy, edges.zz}, edges.xy, edges.xz, edges.yz};
}

void LateBox::catch_up(Program& program) const {
    change_box(program, view_of(changed(cell_of(program.box()), change_.in(program))), carried);
    change_.set(program, {});
}

BoxView LateBox::box_so_far(Program& program) const {
    Cell<Expression> cell = cell_of(program.box());
    for (const std::shared_ptr<Fix>& fix : program.job().fixes) {
        if (fix->late_box.get() == this) {
            break;
        }
        if (fix->late_box) {
            cell = changed(cell, fix->late_box->change_.in(program));
        }
    }
    return view_of(cell);
}

void show_late_boxes(const Fixes& fixes, Snapshot& now, std::vector<Vec3d>& positions) {
    for (const std::shared_ptr<Fix>& fix : fixes) {
        if (const LateBox* late = fix->late_box.get()) {
            if (late->carried != 0 && positions.empty()) {
                positions.assign(now.positions.begin(), now.positions.end());
                now.positions = positions;
            }
            make_change(late->change_.in(now), late->carried, now.world.atoms, now.domain, positions);
        }
    }
}

void settle_late_boxes(const Fixes& fixes, World& world, std::span<Vec3d> positions) {
    for (const std::shared_ptr<Fix>& fix : fixes) {
        if (const LateBox* late = fix->late_box.get()) {
            make_change(late->change_.value(), late->carried, world.atoms, world.domain, positions);
            late->change_.set({});
        }
    }
}

std::shared_ptr<const LateBox> find_flow(const Fixes& fixes) {
    for (const std::shared_ptr<Fix>& fix : fixes) {
        if (fix->late_box && fix->late_box->rates) {
            return fix->late_box;
        }
    }
    return nullptr;
}

}  // namespace brisk::lammps
