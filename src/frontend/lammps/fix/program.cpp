#include "frontend/lammps/fix/program.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/run/runner.h"
#include "model/constant_terms.h"

namespace brisk::lammps {
namespace {

using Kind = brisk::Variable::Kind;
using Part = ProgramWriter::Part;

constexpr std::uint32_t tensor_size = 6;

template <class AnyState>
auto& values_of(AnyState& state, Kind kind) {
    return kind == Kind::global ? state.coupling : kind == Kind::atom_column ? state.atom_columns : state.body_columns;
}

}  // namespace

Program::Program(Job& job, const System& system, Purpose purpose)
    : job_(job), system_(system), purpose_(purpose), protocol_{.time_step = time_step()} {
    if (!system.virtual_sites.empty()) {
        std::ranges::copy(world().atoms.charges, script_charges_.emplace(job.world.atoms).values().begin());
    }
    if (const auto& types = world().atoms.types; !std::equal(types.begin(), types.end(), system.types.begin())) {
        std::ranges::copy(types, script_types_.emplace(job.world.atoms).values().begin());
    }
    const RunWindow& run = job.runner.window;
    start_step_.value() = static_cast<double>(run.start_step);
    inverse_span_.value() =
        run.stop_step > run.start_step ? 1 / static_cast<double>(run.stop_step - run.start_step) : 0;
    anchor_step_.value() = static_cast<double>(world().clock.anchor_step);
    anchor_time_.value() = world().clock.anchor_time;
    for (const std::shared_ptr<Fix>& fix : job.fixes) {
        fix->atom_virials.clear();
        is_plain_[fix.get()] = fix->add_plainly(world(), protocol_);
    }
    write_moments();
    if (needs_program_ || minimises()) {
        protocol_.integrators.clear();
    }
    if (needs_program_) {
        assemble();
    }
}

Program::~Program() {
    for (const Binding& binding : bindings_) {
        binding.memory->start.reset();
    }
}

void Program::write_moments() {
    if (minimises()) {
        return call_fixes(&Fix::min_post_force);
    }
    call_fixes(&Fix::set_up);
    virials_used_.clear();
    writer_.begin(Part::before_forces);
    for (const auto moment : {&Fix::start_of_step, &Fix::initial_integrate, &Fix::post_integrate, &Fix::pre_force}) {
        call_fixes(moment);
    }
    writer_.begin(Part::after_forces);
    for (const auto moment : {&Fix::post_force, &Fix::final_integrate, &Fix::end_of_step}) {
        call_fixes(moment);
    }
}

void Program::call_fixes(void (Fix::*moment)(Program&)) {
    for (const std::shared_ptr<Fix>& fix : job_.fixes) {
        const std::size_t before = writer_.statement_count();
        fix_ = fix.get();
        (fix_->*moment)(*this);
        needs_program_ = needs_program_ || (writer_.statement_count() > before && !is_plain_[fix_]);
    }
}

void Program::assemble() {
    StepProgram program = writer_.finish();
    program.body_count = body_count_;
    program.body_of_atom = std::move(body_of_atom_);
    program.energies = energies_;
    program.virials = all_virials_;
    protocol_.program = std::make_shared<const StepProgram>(std::move(program));
}

void Program::lend_memory(State& state) {
    const StepProgram* program = protocol_.program.get();
    if (program == nullptr) {
        return;
    }
    const std::size_t atom_count = system_.atom_count();
    state.coupling.assign(program->global_count, 0);
    state.atom_columns.assign(program->atom_column_count * atom_count, 0);
    state.body_columns.assign(program->body_column_count * body_count_, 0);
    for (const auto& [memory, variable, first_body] : bindings_) {
        const std::size_t length = variable.kind == Kind::global        ? 1
                                   : variable.kind == Kind::atom_column ? atom_count
                                                                        : body_count_;
        memory->start = variable.index * length + first_body;
        std::ranges::copy(memory->values, values_of(state, variable.kind).data() + *memory->start);
    }
}

void Program::take_memory_back(const State& state) {
    for (const auto& [memory, variable, first_body] : bindings_) {
        if (memory->start && !values_of(state, variable.kind).empty()) {
            std::copy_n(values_of(state, variable.kind).data() + *memory->start, memory->values.size(),
                        memory->values.begin());
        }
    }
}

brisk::Variable Program::bind(const std::shared_ptr<Memory>& memory, Pass::Scope scope, std::size_t first_body) {
    const auto [known, is_new] = variables_.try_emplace(memory.get());
    if (is_new) {
        known->second = writer_.add_variable(scope);
        bindings_.push_back({memory, known->second, first_body});
    }
    return known->second;
}

brisk::Variable Program::variable_of(const BodyColumn& column, std::size_t set) {
    column.values().resize(body_sets_[set].bodies->count);
    return bind(column.memory_, Pass::Scope::bodies, body_sets_[set].first);
}

BodyView Program::bodies(const Bodies& bodies) {
    const std::size_t set = std::ranges::find(body_sets_, &bodies, &BodySet::bodies) - body_sets_.begin();
    if (set == body_sets_.size()) {
        body_of_atom_.resize(system_.atom_count(), -1);
        for (std::size_t atom = 0; atom < bodies.body_of_atom.size(); ++atom) {
            if (const std::int32_t body = bodies.body_of_atom[atom]; body >= 0) {
                if (std::exchange(body_of_atom_[atom], body + static_cast<std::int32_t>(body_count_)) >= 0) {
                    throw Error(
                        fmt::format("fix {}: atom {} is in a body of another fix", fix_->id, system_.ids[atom]));
                }
            }
        }
        body_sets_.push_back({&bodies, body_count_});
        body_sets_.back().is_member.values().assign(bodies.count, 1);
        body_count_ += bodies.count;
    }
    return {*this, set};
}

std::vector<Program::Earlier>& Program::history_of(Variable variable) {
    if (std::exchange(history_stretch_, writer_.stretch_count()) != writer_.stretch_count()) {
        histories_.clear();
    }
    return histories_[variable];
}

bool Program::are_disjoint(Groups a, Groups b) {
    if ((a & b) != 0 || ((a | b) & group_all) != 0) {
        return false;
    }
    const auto [known, is_new] = disjoint_.try_emplace({a, b});
    if (is_new) {
        known->second = std::ranges::none_of(system_.groups, [&](Groups in) { return (in & a) != 0 && (in & b) != 0; });
    }
    return known->second;
}

/// It looks past the writes to other atoms, so that fixes on different groups need not wait for each other's sums.
Expression Program::read(Variable variable, Groups group) {
    Expression value = writer_.read(variable);
    const std::vector<Earlier>& history = history_of(variable);
    for (auto write = history.rbegin(); write != history.rend() && are_disjoint(write->group, group); ++write) {
        value = write->value;
    }
    return value;
}

void Program::write(Variable variable, Groups group, const Expression& is_chosen, const Expression& value) {
    if (!value.is(read(variable, group))) {
        const Expression before = writer_.read(variable);
        history_of(variable).push_back({group, before});
        writer_.write(variable, select(is_chosen, value, before));
    }
}

bool Program::is_resumed() const { return job_.runner.window.is_resumed; }

bool Program::keeps_atom_virials() const {
    return std::ranges::count(job_.computes, "stress/atom", &Compute::style) > 0;
}

Expression Program::operator[](const Global& global) { return writer_.read(variable_of(global)); }
void Program::set(const Global& global, const Expression& value) { writer_.write(variable_of(global), value); }
Expression Program::parameter(double value) { return (*this)[Global(value)]; }

double Program::time_step() const { return world().clock.time_step; }
Expression Program::step() { return writer_.read({Kind::step}); }
Expression Program::time() { return (*this)[anchor_time_] + (step() - (*this)[anchor_step_]) * time_step(); }
Expression Program::steps_since_start() { return step() - (*this)[start_step_]; }

Expression Program::ramp(const Expression& first, const Expression& last) {
    return first + (last - first) * (steps_since_start() * (*this)[inverse_span_]);
}

void Program::every(std::int64_t interval, const std::function<void()>& code) {
    if (interval == 1) {
        return code();
    }
    writer_.set_interval(interval);
    code();
    writer_.set_interval(1);
}

BoxView Program::box() {
    const auto read = [&](Kind kind, std::uint32_t index) { return writer_.read({kind, index}); };
    const auto tilt = [&](std::uint32_t index) { return world().domain.triclinic ? read(Kind::edge, index) : 0.0; };
    return {{read(Kind::origin, 0), read(Kind::origin, 1), read(Kind::origin, 2)},
            {read(Kind::edge, 0), read(Kind::edge, 1), read(Kind::edge, 2)},
            tilt(3),
            tilt(4),
            tilt(5)};
}

void Program::set_box(const BoxView& box) {
    const Vector tilts{box.xy, box.xz, box.yz};
    for (int axis = 0; axis < 3; ++axis) {
        const auto index = static_cast<std::uint32_t>(axis);
        writer_.write({Kind::origin, index}, box.origin[axis]);
        writer_.write({Kind::edge, index}, box.lengths[axis]);
        if (world().domain.triclinic) {
            writer_.write({Kind::edge, 3 + index}, tilts[axis]);
        }
    }
}

Expression Program::volume() {
    const Vector lengths = box().lengths;
    return lengths.x * lengths.y * (world().domain.dimension == 3 ? lengths.z : 1.0);
}

const Program::ConstantParts& Program::constant_parts() {
    if (!constant_parts_) {
        const ConstantTerms terms(system_);
        // Each is a constant plus a multiple of the inverse volume, which two volumes tell apart.
        const auto energy_at = [&](double volume) {
            Frame frame{.state = {.box = {.lengths = {volume, 1, 1}}}};
            frame.totals.meshes.resize(system_.meshes.size());
            terms.add_to(frame, {.totals = true});
            return frame.totals.potential_energy();
        };
        const double volume = world().domain.box().volume();
        const double varying = 2 * (energy_at(volume) - energy_at(2 * volume));
        constant_parts_ = {energy_at(volume) - varying, varying * volume, terms.virial_times_volume()};
    }
    return *constant_parts_;
}

Symmetric<Expression> Program::virial() {
    const auto tensor_at = [&](Kind kind, std::uint32_t first) {
        const auto at = [&](std::uint32_t index) { return writer_.read({kind, first + index}); };
        return Symmetric<Expression>{at(0), at(1), at(2), at(3), at(4), at(5)};
    };
    const Vector lengths = box().lengths;
    const Expression constant = constant_parts().virial_times_volume * (1.0 / (lengths.x * lengths.y * lengths.z));
    Symmetric<Expression> total = tensor_at(Kind::virial, 0) + Symmetric<Expression>{constant, constant, constant};
    for (const std::uint32_t first : all_virials_) {
        total += tensor_at(Kind::global, first);
    }
    return total;
}

Expression Program::potential_energy() {
    const Vector lengths = box().lengths;
    Expression total = writer_.read({Kind::potential_energy}) + constant_parts().energy +
                       constant_parts().energy_times_volume * (1.0 / (lengths.x * lengths.y * lengths.z));
    for (const std::uint32_t index : energies_) {
        total += writer_.read({Kind::global, index});
    }
    return total;
}

void Program::count_energy(const Global& global) {
    const std::uint32_t index = variable_of(global).index;
    if (fix_->energy == Fix::Counts::yes && std::ranges::count(energies_, index) == 0) {
        energies_.push_back(index);
    }
}

std::uint32_t Program::next_virial() {
    std::vector<std::uint32_t>& firsts = virials_[fix_];
    const std::size_t wanted = virials_used_[fix_]++;
    if (wanted == firsts.size()) {
        firsts.push_back(writer_.add_variable(Pass::Scope::once).index);
        for (std::uint32_t part = 1; part < tensor_size; ++part) {
            writer_.add_variable(Pass::Scope::once);
        }
        all_virials_.push_back(firsts.back());
    }
    return firsts[wanted];
}

Expression Program::uniform_noise(Pass::Scope scope) { return writer_.noise(Kind::uniform_noise, scope); }
Expression Program::normal_noise(Pass::Scope scope) { return writer_.noise(Kind::normal_noise, scope); }

void Program::use_seed(std::uint64_t seed) {
    constexpr std::uint64_t odd_multiplier = 0x9E3779B97F4A7C15;
    protocol_.seed = protocol_.seed * odd_multiplier + seed;
}

}  // namespace brisk::lammps
