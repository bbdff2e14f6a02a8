#include <array>

#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/fix/program.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {
namespace {

using Kind = brisk::Variable::Kind;

}  // namespace

Vector BoxView::span(const Vector& multiples) const {
    const Vector& s = multiples;
    return {lengths.x * s.x + xy * s.y + xz * s.z, lengths.y * s.y + yz * s.z, lengths.z * s.z};
}

Vector BoxView::edge_multiples(const Vector& vector) const {
    // The inverses are the same for all atoms, which spares each its divisions.
    const Expression c = vector.z * (1.0 / lengths.z);
    const Expression b = (vector.y - yz * c) * (1.0 / lengths.y);
    return {(vector.x - xy * b - xz * c) * (1.0 / lengths.x), b, c};
}

AtomView::AtomView(Program& program, Groups group) : program_(&program), group_(group), is_chosen_(is_in(group)) {}

AtomView AtomView::where(const Expression& condition) const {
    AtomView fewer = *this;
    fewer.is_chosen_ = masked(condition);
    return fewer;
}

Vector AtomView::read_vector(Kind kind) const {
    return {program_->read({kind, 0}, group_), program_->read({kind, 1}, group_), program_->read({kind, 2}, group_)};
}

void AtomView::write_vector(Kind kind, const Vector& value) const {
    for (int axis = 0; axis < 3; ++axis) {
        program_->write({kind, static_cast<std::uint32_t>(axis)}, group_, is_chosen_, value[axis]);
    }
}

Vector AtomView::position() const { return read_vector(Kind::position); }
Vector AtomView::velocity() const { return read_vector(Kind::velocity); }
Vector AtomView::force() const { return read_vector(Kind::force); }
Expression AtomView::mass() const { return program_->writer_.read({Kind::mass}); }
Expression AtomView::inverse_mass() const { return program_->writer_.read({Kind::inverse_mass}); }
Expression AtomView::type() const {
    return program_->script_types_ ? (*this)[*program_->script_types_] : program_->writer_.read({Kind::type});
}
Expression AtomView::id() const { return program_->writer_.read({Kind::id}); }

Expression AtomView::charge() const {
    if (program_->script_charges_) {
        return (*this)[*program_->script_charges_];
    }
    return program_->world().atoms.style.has_charges ? program_->writer_.read({Kind::charge}) : 0.0;
}

Vector AtomView::boxes_outside() const {
    const std::array<bool, 3> periodic = program_->world().domain.box().periodic;
    Vector shifts = program_->box().to_fractional(position());
    for (int axis = 0; axis < 3; ++axis) {
        shifts[axis] = periodic[axis] ? floor(shifts[axis]) : 0.0;
    }
    return shifts;
}

Vector AtomView::image() const { return read_vector(Kind::image); }
Vector AtomView::wrapped() const { return position() - program_->box().span(boxes_outside()); }
Vector AtomView::unwrapped() const { return position() + program_->box().span(image()); }

Expression AtomView::is_in(Groups group) const {
    if ((group & group_all) == 0) {
        return program_->writer_.read({Kind::membership, group});
    }
    return program_->script_charges_ ? select(mass() > 0.0, Expression(1.0), 0.0) : 1.0;
}

Expression AtomView::by_type(std::span<const double> values) const {
    Expression value = values.back();
    for (std::size_t first_other = values.size() - 1; first_other > 0; --first_other) {
        if (values[first_other - 1] != values[first_other]) {
            value = select(type() < static_cast<double>(first_other), values[first_other - 1], value);
        }
    }
    return value;
}

Expression AtomView::operator[](const AtomColumn& column) const {
    return program_->read(program_->variable_of(column), group_);
}

void AtomView::set_position(const Vector& position) const { write_vector(Kind::position, position); }
void AtomView::set_velocity(const Vector& velocity) const { write_vector(Kind::velocity, velocity); }
void AtomView::set_force(const Vector& force) const { write_vector(Kind::force, force); }

void AtomView::set(const AtomColumn& column, const Expression& value) const {
    program_->write(program_->variable_of(column), group_, is_chosen_, value);
}

Expression AtomView::sum(const Expression& value) const {
    return program_->writer_.sum(Pass::Scope::atoms, Pass::Scope::once, masked(value));
}

Symmetric<Expression> AtomView::sum(const Symmetric<Expression>& value) const {
    return {sum(value.xx), sum(value.yy), sum(value.zz), sum(value.xy), sum(value.xz), sum(value.yz)};
}

void AtomView::report(const Global& target, const Expression& value) const {
    program_->writer_.sum_into(program_->variable_of(target), Pass::Scope::atoms, masked(value));
}

void AtomView::report_energy(const Global& target, const Expression& value) const {
    report(target, value);
    program_->count_energy(target);
}

void AtomView::add_virial(const Symmetric<Expression>& value) const {
    Fix& fix = *program_->fix_;
    if (fix.virial != Fix::Counts::yes) {
        return;
    }
    const std::array parts{value.xx, value.yy, value.zz, value.xy, value.xz, value.yz};
    std::size_t column = parts.size() * program_->virials_used_[&fix];
    std::uint32_t index = program_->next_virial();
    for (const Expression& part : parts) {
        program_->writer_.sum_into({Kind::global, index++}, Pass::Scope::atoms, masked(part));
        if (program_->keeps_atom_virials()) {
            if (column == fix.atom_virials.size()) {
                fix.atom_virials.emplace_back(program_->job().world.atoms);
            }
            program_->atoms().set(fix.atom_virials[column++], masked(part));
        }
    }
}

Expression BodyView::is_ours() const { return (*this)[program_->body_sets_[set_].is_member]; }

AtomView BodyView::atoms(Groups group) const { return program_->atoms(group).where(is_ours()); }

Expression BodyView::operator[](const BodyColumn& column) const {
    return program_->writer_.read(program_->variable_of(column, set_));
}

void BodyView::set(const BodyColumn& column, const Expression& value) const {
    program_->writer_.write(program_->variable_of(column, set_), value);
}

Expression BodyView::sum_of_atoms(const Expression& value) const {
    return program_->writer_.sum(Pass::Scope::atoms, Pass::Scope::bodies, value);
}

Expression BodyView::sum(const Expression& value) const {
    return program_->writer_.sum(Pass::Scope::bodies, Pass::Scope::once, select(is_ours(), value, 0.0));
}

void BodyView::report(const Global& target, const Expression& value) const {
    program_->writer_.sum_into(program_->variable_of(target), Pass::Scope::bodies, select(is_ours(), value, 0.0));
}

}  // namespace brisk::lammps
