#include "frontend/lammps/fix/coupling.h"

#include <fmt/core.h>

#include <limits>

#include "frontend/lammps/compute/temperature.h"
#include "frontend/lammps/run/runner.h"

namespace brisk::lammps {
namespace {

constexpr std::array<std::string_view, 6> component_names{"x", "y", "z", "xy", "xz", "yz"};
/// The axis that must be periodic for a component to have a pressure.
constexpr std::array<int, 6> axis_across{0, 1, 2, 1, 2, 2};

}  // namespace

void Coupling::remove(Job& job) {
    for (const std::string& compute_id : defined_) {
        job.computes.erase(compute_id);
    }
}

bool Coupling::modify(Job& job, std::string_view keyword, Words& words) {
    if (keyword == "temp" && !pressure_id.empty() && job.computes.find(words.peek()) != nullptr) {
        job.computes.at(pressure_id).temperature_id = words.peek();
    }
    return false;
}

void Coupling::define(Job& job, const std::string& compute_id, const Compute& compute) {
    if (job.computes.find(compute_id) != nullptr) {
        throw Error(fmt::format("this fix defines the compute \"{}\", which exists already", compute_id));
    }
    job.computes.set(compute_id, compute);
    defined_.push_back(compute_id);
}

void Coupling::define_temperature(Job& job, const Compute& compute) {
    temperature_id = id + "_temp";
    define(job, temperature_id, compute);
}

void Coupling::define_pressure(Job& job) {
    define_temperature(job, group_all);
    Compute pressure = Computes().at("thermo_press");
    pressure.temperature_id = temperature_id;
    pressure_id = id + "_press";
    define(job, pressure_id, pressure);
}

NoiseSeed::NoiseSeed(Words& words) : seed_(words.integer("the random seed", 1)) {}

void NoiseSeed::before_run(const Job& job) {
    constexpr std::uint64_t beyond_usual_seeds = std::uint64_t{1} << 32;
    if (job.runner.window.first_step < last_step_) {
        seed_ += beyond_usual_seeds;
    }
    last_step_ = job.runner.window.last_step;
}

Expression langevin_noise(Program& program, const Expression& drag, const Expression& thermal_energy,
                          Pass::Scope scope) {
    // Uniform noise of unit width has a variance of one twelfth.
    return sqrt(drag * (24 / program.time_step() * thermal_energy)) * (program.uniform_noise(scope) - 0.5);
}

void set_at_start(Program& program, const Global& global, const Expression& value) {
    program.set(global, select(program.parameter(program.is_resumed() ? 1 : 0), program[global], value));
}

bool PressureTargets::take(std::string_view keyword, Words& words, const World& world) {
    if (keyword == "couple") {
        constexpr std::array<std::string_view, 4> ties{"xyz", "xy", "yz", "xz"};
        const auto* tie = std::ranges::find(ties, words.choice("coupling", {"none", "xyz", "xy", "yz", "xz"}));
        tied_axes = tie == ties.end() ? "" : *tie;
        return true;
    }
    const bool sets_all = keyword == "iso" || keyword == "aniso" || keyword == "tri";
    if (!sets_all && std::ranges::count(component_names, keyword) == 0) {
        return false;
    }
    const double first = words.real(has_ramps ? "the first pressure" : "the pressure") / world.units.to_pressure;
    const double last = has_ramps ? words.real("the last pressure") / world.units.to_pressure : first;
    const double time = has_ramps ? words.positive("the damping time") : 0;
    for (std::size_t k = 0; k < is_set.size(); ++k) {
        if (sets_all ? axis_across[k] < world.domain.dimension && (k < 3 || keyword == "tri")
                     : keyword == component_names[k]) {
            is_set[k] = true;
            start[k] = sets_all && k >= 3 ? 0 : first;
            stop[k] = sets_all && k >= 3 ? 0 : last;
            period[k] = time;
        }
    }
    if (sets_all) {
        tied_axes = keyword == "iso" ? "xyz" : "";
    }
    has_shape = has_shape || !sets_all;
    return true;
}

void PressureTargets::check(const Words& words, const World& world) const {
    const Domain& domain = world.domain;
    for (std::size_t k = 0; k < is_set.size(); ++k) {
        if (is_set[k] && (axis_across[k] >= domain.dimension || !domain.is_periodic(axis_across[k]))) {
            words.fail_line(fmt::format("the pressure {} can only be set if the box is periodic along {}, and not flat",
                                        component_names[k], component_names[axis_across[k]]));
        }
    }
    if (has_tilts() && !domain.triclinic) {
        words.fail_line("a shear pressure needs a triclinic box", "use: change_box all triclinic");
    }
    for (const char letter : tied_axes.substr(0, domain.dimension)) {
        const int axis = letter - 'x', first = tied_axes[0] - 'x';
        if (!is_set[axis] || start[axis] != start[first] || stop[axis] != stop[first] ||
            period[axis] != period[first]) {
            words.fail_line(fmt::format("the coupled axes {} need the same pressure{}", tied_axes,
                                        has_ramps ? "s and damping time" : ""));
        }
    }
}

double PressureTargets::shortest_period() const {
    double shortest = std::numeric_limits<double>::infinity();
    for (std::size_t k = 0; k < is_set.size(); ++k) {
        shortest = is_set[k] ? std::min(shortest, period[k]) : shortest;
    }
    return shortest;
}

PressureReading read_pressure(Program& program, const Fix& fix, const PressureTargets& targets, const BoxView& box) {
    const Compute& compute = program.job().computes.at(fix.pressure_id);
    if (compute.is_partial) {
        throw Error(fmt::format("fix {}: a barostat on some parts of the pressure, as in compute {}, is not supported",
                                fix.id, fix.pressure_id));
    }
    const int dimension = program.world().domain.dimension;
    const auto kinetic_of = [&](std::string_view temperature_id) {
        const Thermometer thermometer(program, temperature_id);
        if (!targets.is_isotropic(program.world())) {
            return components_of(thermometer.twice_kinetic_tensor());
        }
        const Expression share = thermometer.twice_kinetic() / dimension;
        return Components<Expression>{share, share, dimension == 3 ? share : 0.0};
    };
    PressureReading reading{kinetic_of(fix.temperature_id), components_of(program.virial())};
    const Components<Expression> kinetic =
        compute.temperature_id == fix.temperature_id ? reading.twice_kinetic : kinetic_of(compute.temperature_id);
    const Expression per_volume = 1.0 / (box.lengths.x * box.lengths.y * (dimension == 3 ? box.lengths.z : 1.0));
    for (std::size_t k = 0; k < kinetic.size(); ++k) {
        reading.pressure[k] = (reading.pressure[k] + kinetic[k]) * per_volume;
    }
    reading.pressure = targets.tied(reading.pressure, dimension);
    return reading;
}

BoxView scaled_about(BoxView box, const Vector& point, const Vector& factors) {
    for (int axis = 0; axis < 3; ++axis) {
        if (factors[axis].constant() != 1) {
            box.origin[axis] = (box.origin[axis] - point[axis]) * factors[axis] + point[axis];
            box.lengths[axis] *= factors[axis];
        }
    }
    return box;
}

Vector carried(const Vector& point, const BoxView& from, const BoxView& to) {
    // The matrix is the same for all points.
    const auto column = [&](const Vector& unit) { return to.span(from.edge_multiples(unit)); };
    const Vector arm = point - from.origin;
    return to.origin + arm.x * column({1.0, 0.0, 0.0}) + arm.y * column({0.0, 1.0, 0.0}) +
           arm.z * column({0.0, 0.0, 1.0});
}

void change_box(Program& program, const BoxView& box, Groups carried_group) {
    const BoxView old = program.box();
    const AtomView atoms = program.atoms();
    // Of the other atoms it is the image in the box that stays put, whichever image the back end holds.
    const BoxView growth{{}, box.lengths - old.lengths, box.xy - old.xy, box.xz - old.xz, box.yz - old.yz};
    const Vector left = atoms.position() + growth.span(atoms.boxes_outside());
    const Vector taken = carried(atoms.position(), old, box);
    const Expression is_taken = carried_group == 0           ? 0.0
                                : carried_group == group_all ? 1.0
                                                             : atoms.is_in(carried_group);
    atoms.set_position(either(is_taken, taken, left));
    program.set_box(box);
}

void require_own_box_parts(const Job& job, const Fix& fix) {
    for (const std::shared_ptr<Fix>& other : job.fixes) {
        for (std::size_t k = 0; k < component_names.size(); ++k) {
            if (other.get() != &fix && other->box_parts[k] && fix.box_parts[k]) {
                throw Error(
                    fmt::format("the fixes {} and {} both change the box's {}", fix.id, other->id, component_names[k]));
            }
        }
    }
}

}  // namespace brisk::lammps
