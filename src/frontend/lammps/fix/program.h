#pragma once

// A moment of a fix is sequential code on Expressions, which is noted down and later run by a back end:
//
//     const AtomView atoms = program.atoms(group);
//     const Expression twice_kinetic = atoms.sum(atoms.mass() * squared_length(atoms.velocity()));
//     const Expression factor = sqrt(program.ramp(start_, stop_) / twice_kinetic);
//     atoms.set_velocity(factor * atoms.velocity());
//     program.set(heat_, program[heat_] + (1.0 - square(factor)) * twice_kinetic / 2.0);  // heat_ is a Global
//
// A read sees all earlier writes. An expression belongs to an atom, a body or the system by what went into it; there
// are no branches, only `select`. Each sum whose result is needed for the next costs a pass over the atoms, and all
// else is nearly free. An Expression or view holds until the end of the moment, or of `every`, or the next `every` or
// hold.

#include <functional>
#include <map>
#include <span>

#include "base/tensor.h"
#include "frontend/lammps/fix/memory.h"
#include "frontend/lammps/job.h"
#include "frontend/lammps/state/atoms.h"
#include "model/protocol.h"
#include "physics/number.h"
#include "plan/program/program_writer.h"

namespace brisk {
struct State;
}

namespace brisk::lammps {

class Fix;
class Program;

using Vector = Vec3<Expression>;

inline Vector constant_vector(const Vec3d& vector) { return {vector.x, vector.y, vector.z}; }

/// Like Box. The tilts of a box that is not triclinic are constant zeros.
struct BoxView {
    Vector origin, lengths;
    Expression xy, xz, yz;

    Vector span(const Vector& multiples) const;
    Vector edge_multiples(const Vector& vector) const;
    Vector to_fractional(const Vector& position) const { return edge_multiples(position - origin); }
    Vector from_fractional(const Vector& fractions) const { return origin + span(fractions); }
};

/// Any one of some atoms. Writes and sums leave the others out, and what is read holds for these atoms only.
class AtomView {
public:
    /// Those for which the condition is not zero.
    AtomView where(const Expression& condition) const;
    /// Not zero for these atoms alone.
    const Expression& is_chosen() const { return is_chosen_; }

    /// Of any one image, perhaps far outside a periodic box. A new one must be of the same image.
    Vector position() const;
    Vector wrapped() const;
    Vector unwrapped() const;
    Vector boxes_outside() const;  ///< The whole box vectors from `wrapped` to `position`.
    Vector image() const;          ///< Those from `position` to `unwrapped`.
    Vector velocity() const;
    Vector force() const;
    Expression mass() const;  ///< The script's, times Units::mass_to_model: m v^2 is an energy, and f / m is dv/dt.
    Expression inverse_mass() const;
    Expression charge() const;
    Expression type() const;  ///< From zero.
    Expression id() const;
    Expression is_in(Groups group) const;
    Expression by_type(std::span<const double> values) const;
    Expression operator[](const AtomColumn& column) const;

    void set_position(const Vector& position) const;
    void set_velocity(const Vector& velocity) const;
    void set_force(const Vector& force) const;
    void set(const AtomColumn& column, const Expression& value) const;
    void add_force(const Vector& more) const { set_force(force() + more); }
    void kick(const Expression& time) const { set_velocity(velocity() + (time * inverse_mass()) * force()); }
    void drift(const Expression& time) const { set_position(position() + time * velocity()); }

    /// One that nothing uses costs nothing.
    Expression sum(const Expression& value) const;
    Vector sum(const Vector& value) const { return {sum(value.x), sum(value.y), sum(value.z)}; }
    Symmetric<Expression> sum(const Symmetric<Expression>& value) const;
    /// Sets a global to a sum, at most once in a step. If only outputs read it, it is taken only for their steps.
    void report(const Global& target, const Expression& value) const;
    /// The same, and it counts as potential energy if the fix's `energy` says yes.
    void report_energy(const Global& target, const Expression& value) const;
    /// Counts in the pressure if the fix's `virial` says yes.
    void add_virial(const Symmetric<Expression>& value) const;

private:
    friend class Program;
    AtomView(Program& program, Groups group);

    Vector read_vector(brisk::Variable::Kind kind) const;
    void write_vector(brisk::Variable::Kind kind, const Vector& value) const;
    Expression masked(const Expression& value) const { return select(is_chosen_, value, 0.0); }

    Program* program_;
    Groups group_;
    Expression is_chosen_;
};

/// Any one body of a fix. Atoms may use its values, which mean nothing for those that are in none of these bodies.
class BodyView {
public:
    /// Those of a group that are in these bodies.
    AtomView atoms(Groups group = group_all) const;

    Expression operator[](const BodyColumn& column) const;
    void set(const BodyColumn& column, const Expression& value) const;

    /// Over the body's atoms.
    Expression sum_of_atoms(const Expression& value) const;
    Vector sum_of_atoms(const Vector& v) const { return {sum_of_atoms(v.x), sum_of_atoms(v.y), sum_of_atoms(v.z)}; }
    /// Over the bodies.
    Expression sum(const Expression& value) const;
    void report(const Global& target, const Expression& value) const;

private:
    friend class Program;
    BodyView(Program& program, std::size_t set) : program_(&program), set_(set) {}

    Expression is_ours() const;

    Program* program_;
    std::size_t set_;
};

/// What all fixes do in one run, or in one piece of it.
class Program {
public:
    enum class Purpose { dynamics, minimisation };

    /// Asks each fix for its moments.
    Program(Job& job, const System& system, Purpose purpose);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program();

    // For fixes.

    Job& job() const { return job_; }
    const World& world() const { return job_.world; }
    bool minimises() const { return purpose_ == Purpose::minimisation; }
    /// Whether a run goes on after a pause. What it does only at its true start belongs in Fix::prepare, or under this.
    bool is_resumed() const;

    /// Whether a compute may ask for each atom's share of the virial.
    bool keeps_atom_virials() const;

    AtomView atoms(Groups group = group_all) { return {*this, group}; }
    /// `bodies` must be the same object at each call. Throws Error if another fix has one of their atoms in a body.
    BodyView bodies(const Bodies& bodies);

    Expression operator[](const Global& global);
    void set(const Global& global, const Expression& value);
    /// A number that differs from run to run. Unlike a constant, it never makes for a new program.
    Expression parameter(double value);

    double time_step() const;
    /// From initial_integrate on, that of the step's end.
    Expression step();
    Expression time();
    Expression steps_since_start();  ///< Since the start of ramps.
    /// Goes from one to the other between the run's start and stop.
    Expression ramp(const Expression& first = 0.0, const Expression& last = 1.0);
    /// Runs the code at the steps that are multiples of the interval. Calls do not nest.
    void every(std::int64_t interval, const std::function<void()>& code);

    BoxView box();
    /// Atoms stay where they are, so those that are unwrapped move by their images.
    void set_box(const BoxView& box);
    Expression volume();  ///< An area in 2D.
    /// The sum of r f^T of the last forces, with constant terms, constraints and what fixes have added.
    Symmetric<Expression> virial();
    Expression potential_energy();
    /// Counts a global as potential energy if the fix's `energy` says yes.
    void count_energy(const Global& global);

    /// Each call gives a fresh number, for each atom, each body or the system. Four of a kind cost as much as one.
    Expression uniform_noise(Pass::Scope scope = Pass::Scope::atoms);  ///< Between zero and one.
    Expression normal_noise(Pass::Scope scope = Pass::Scope::atoms);
    /// Makes all noise depend on a fix's seed.
    void use_seed(std::uint64_t seed);

    void hold(const HoldByForces& hold) { writer_.hold(hold); }
    void hold(const HoldVelocities& hold) { writer_.hold(hold); }

    // For the runner.

    /// It has no program if the fixes need none.
    const Protocol& protocol() const { return protocol_; }
    void lend_memory(State& state);
    void take_memory_back(const State& state);

private:
    friend class AtomView;
    friend class BodyView;
    using Variable = brisk::Variable;

    struct Binding {
        std::shared_ptr<Memory> memory;
        Variable variable;
        std::size_t first_body;
    };
    struct BodySet {
        const Bodies* bodies;
        std::size_t first;
        BodyColumn is_member;
    };
    /// The value of an atom's variable before a write to a group.
    struct Earlier {
        Groups group;
        Expression value;
    };
    struct ConstantParts {
        double energy, energy_times_volume, virial_times_volume;
    };

    void write_moments();
    void call_fixes(void (Fix::*moment)(Program&));
    void assemble();
    const ConstantParts& constant_parts();

    Variable bind(const std::shared_ptr<Memory>& memory, Pass::Scope scope, std::size_t first_body = 0);
    Variable variable_of(const Global& global) { return bind(global.memory_, Pass::Scope::once); }
    Variable variable_of(const AtomColumn& column) { return bind(column.memory_, Pass::Scope::atoms); }
    Variable variable_of(const BodyColumn& column, std::size_t set);
    /// The first of the six globals of the present fix's next virial.
    std::uint32_t next_virial();

    Expression read(Variable variable, Groups group);
    void write(Variable variable, Groups group, const Expression& is_chosen, const Expression& value);
    std::vector<Earlier>& history_of(Variable variable);
    bool are_disjoint(Groups a, Groups b);

    Job& job_;
    const System& system_;
    Purpose purpose_;
    /// Set if the system has hidden sites. They are in no group, and their charges count as their parents'.
    std::optional<AtomColumn> script_charges_;
    std::optional<AtomColumn> script_types_;  ///< Set if exclusions have given atoms further types.
    ProgramWriter writer_;
    Protocol protocol_;

    Fix* fix_ = nullptr;                   ///< Whose moment is being written.
    std::map<const Fix*, bool> is_plain_;  ///< Whether `protocol_.integrators` could stand for it.
    bool needs_program_ = false;

    std::vector<Binding> bindings_;
    std::map<const Memory*, Variable> variables_;
    std::vector<BodySet> body_sets_;
    std::vector<std::int32_t> body_of_atom_;
    std::size_t body_count_ = 0;
    std::vector<std::uint32_t> energies_;
    std::map<const Fix*, std::vector<std::uint32_t>> virials_;
    std::vector<std::uint32_t> all_virials_;
    std::map<const Fix*, std::size_t> virials_used_;  ///< In the set-up, or else in the step.

    Global start_step_, inverse_span_, anchor_step_, anchor_time_;
    std::optional<ConstantParts> constant_parts_;
    std::map<Variable, std::vector<Earlier>> histories_;
    std::size_t history_stretch_ = 0;
    std::map<std::pair<Groups, Groups>, bool> disjoint_;
};

}  // namespace brisk::lammps
