#include "frontend/gromacs/output/energy_terms.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "frontend/gromacs/output/schedule.h"
#include "frontend/gromacs/units.h"
#include "plan/coupling.h"

namespace brisk::gromacs {
namespace {

constexpr const char* energy_unit = "kJ/mol";
constexpr const char* constraint_error_name = "Constr. rmsd";

bool uses(const Topology& topology, Function function) {
    return topology.intermolecular[function].size() > 0 ||
           std::ranges::any_of(topology.molecule_types,
                               [&](const MoleculeType& type) { return type.interactions[function].size() > 0; });
}

bool has_pairs(const Topology& topology) {
    return uses(topology, Function::pair) || uses(topology, Function::charged_pair);
}

bool is_pair(const TermLabel& label) {
    return label.function == Function::pair || label.function == Function::charged_pair;
}

double total_energy(const Frame& frame) { return frame.totals.potential_energy() + frame.totals.kinetic_energy(); }

Tensor pressure(const Frame& frame) {
    return (1 / (bar * frame.state.box.volume())) * (frame.totals.twice_kinetic + frame.totals.virial);
}

double temperature(double twice_kinetic, double degrees_of_freedom) {
    return degrees_of_freedom > 0 ? twice_kinetic / (boltzmann * degrees_of_freedom) : 0;
}

double mesh_energy(const System& system, const Frame& frame, Mesh::Part part) {
    double sum = 0;
    for (std::size_t mesh = 0; mesh < system.meshes.size(); ++mesh) {
        sum += system.meshes[mesh].part == part ? frame.totals.meshes[mesh] : 0;
    }
    return sum;
}

/// The root mean square of the relative errors.
double constraint_error(const System& system, const State& state) {
    double sum = 0;
    for (const Constraint& constraint : system.constraints) {
        const Vec3d arm =
            state.box.nearest_image(state.positions[constraint.first] - state.positions[constraint.second]);
        sum += square(std::sqrt(squared_length(arm)) / constraint.length - 1);
    }
    return std::sqrt(sum / static_cast<double>(system.constraints.size()));
}

/// All are zero at a fresh start.
double coupling_variable(const Frame& frame, std::size_t index) {
    return frame.state.coupling.empty() ? 0 : frame.state.coupling[index];
}

struct Element {
    std::string_view name;
    double Tensor::*member;
};

constexpr std::array<Element, 9> elements{{{"XX", &Tensor::xx},
                                           {"XY", &Tensor::xy},
                                           {"XZ", &Tensor::xz},
                                           {"YX", &Tensor::xy},
                                           {"YY", &Tensor::yy},
                                           {"YZ", &Tensor::yz},
                                           {"ZX", &Tensor::xz},
                                           {"ZY", &Tensor::yz},
                                           {"ZZ", &Tensor::zz}}};

/// The three lengths of a box, then its tilts.
constexpr std::array<Element, 6> box_elements{elements[0], elements[4], elements[8],
                                              elements[3], elements[6], elements[7]};

Tensor edges(const Box& box) { return {box.lengths.x, box.lengths.y, box.lengths.z, box.xy, box.xz, box.yz}; }
bool is_diagonal(const Tensor& tensor) { return tensor.xy == 0 && tensor.xz == 0 && tensor.yz == 0; }

}  // namespace

EnergyTerms::EnergyTerms(const RunInput& input, const Model& model, RunKind kind) : model_(model) {
    add_potential(input);
    if (kind != RunKind::rerun) {
        add_thermodynamics(input, kind);
        if (model.protocol.barostat.kind != brisk::Barostat::Kind::none) {
            add_box();
        }
        add_tensors();
        if (model.protocol.barostat.kind == brisk::Barostat::Kind::parrinello_rahman) {
            add_box_velocities();
        }
    }
    add_group_pairs(input);
    if (kind != RunKind::rerun) {
        add_baths(input, kind);
    }
    if (kind == RunKind::dynamics) {
        add_thermostat_variables(input);
    }
}

void EnergyTerms::evaluate(const Frame& frame, std::vector<double>& values) {
    values.resize(columns_.size());
    std::ranges::transform(columns_, values.begin(), [&](const Column& column) { return column.formula(frame); });
}

void EnergyTerms::resume(std::span<const double> values) {
    if (const auto found = std::ranges::find(names_, constraint_error_name, &EnergyName::name); found != names_.end()) {
        constraint_error_ = values[found - names_.begin()];
    }
}

void EnergyTerms::add(std::string name, const char* unit, Formula formula) {
    names_.push_back({std::move(name), unit});
    columns_.push_back({section_, std::move(formula)});
}

EnergyTerms::Formula EnergyTerms::listed(double SplitEnergy::*part,
                                         const std::function<bool(const TermLabel&)>& is_wanted) const {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < model_.labels.size(); ++index) {
        if (is_wanted(model_.labels[index])) {
            indices.push_back(index);
        }
    }
    return [indices, part](const Frame& frame) {
        double sum = 0;
        for (const std::size_t index : indices) {
            sum += frame.totals.listed[index].*part;
        }
        return sum;
    };
}

void EnergyTerms::add_functions(const Topology& topology, Function first, Function last) {
    for (const FunctionInfo& entry : functions) {
        const Function function = entry.function;
        if (function >= first && function <= last && uses(topology, function)) {
            add(std::string(entry.name), energy_unit,
                listed(&SplitEnergy::other, [&](const TermLabel& label) { return label.function == function; }));
        }
    }
}

void EnergyTerms::add_potential(const RunInput& input) {
    const Parameters& parameters = input.parameters;
    add_functions(input.topology, Function::bond, Function::cmap);
    if (has_pairs(input.topology)) {
        add("LJ-14", energy_unit, listed(&SplitEnergy::other, is_pair));
        add("Coulomb-14", energy_unit, listed(&SplitEnergy::coulomb, is_pair));
    }
    add("LJ (SR)", energy_unit, [](const Frame& f) { return f.totals.van_der_waals - f.totals.tail_correction; });
    if (parameters.dispcorr != DispersionCorrection::no) {
        add("Disper. corr.", energy_unit, [](const Frame& f) { return f.totals.tail_correction; });
    }
    add("Coulomb (SR)", energy_unit, [](const Frame& f) { return f.totals.coulomb; });
    if (has_ewald_sum(parameters)) {
        add("Coul. recip.", energy_unit,
            [this](const Frame& f) { return mesh_energy(model_.system, f, Mesh::Part::coulomb); });
    }
    if (parameters.vdwtype == VdwType::pme) {
        add("LJ recip.", energy_unit,
            [this](const Frame& f) { return mesh_energy(model_.system, f, Mesh::Part::dispersion); });
    }
    add_functions(input.topology, Function::position_restraint, Function::dihedral_restraint);
    add("Potential", energy_unit, [](const Frame& f) { return f.totals.potential_energy(); });
}

void EnergyTerms::add_thermodynamics(const RunInput& input, RunKind kind) {
    const Parameters& parameters = input.parameters;
    if (kind == RunKind::dynamics) {
        add("Kinetic En.", energy_unit, [](const Frame& f) { return f.totals.kinetic_energy(); });
        add("Total Energy", energy_unit, total_energy);
        if (parameters.integrator != Integrator::sd && is_diagonal(model_.protocol.barostat.pressure)) {
            if (parameters.tcoupl != Thermostat::no || parameters.pcoupl != Barostat::no) {
                add("Conserved En.", energy_unit,
                    [](const Frame& f) { return total_energy(f) + f.totals.coupling_energy; });
            }
            conserved_ = columns_.size() - 1;
        }
        double freedom = 0;
        for (const TemperatureGroup& group : parameters.temperature_groups) {
            freedom += group.degrees_of_freedom;
        }
        add("Temperature", "K",
            [freedom](const Frame& f) { return temperature(f.totals.twice_kinetic.trace(), freedom); });
    }
    if (parameters.dispcorr != DispersionCorrection::no) {
        add("Pres. DC", "bar", [](const Frame& f) { return f.totals.tail_virial / (bar * f.state.box.volume()); });
    }
    add("Pressure", "bar", [](const Frame& f) { return pressure(f).trace() / 3; });
    if (!parameters.uses_shake &&
        (uses(input.topology, Function::constraint) || uses(input.topology, Function::unbonded_constraint))) {
        constraint_error_ = constraint_error(model_.system, model_.state);
        add(constraint_error_name, "", [this](const Frame& f) {
            if (!f.state.positions.empty()) {
                constraint_error_ = constraint_error(model_.system, f.state);
            }
            return constraint_error_;
        });
    }
}

void EnergyTerms::add_box() {
    const brisk::Barostat& barostat = model_.protocol.barostat;
    const bool shears = !is_diagonal(barostat.compressibility);
    section_ = Section::box;
    for (const Element& element : std::span(box_elements).first(shears ? 6 : 3)) {
        add(fmt::format("Box-{}", element.name.substr(0, shears ? 2 : 1)), "nm",
            [element](const Frame& f) { return edges(f.state.box).*element.member; });
    }
    section_ = Section::none;
    const double mass = std::accumulate(model_.system.masses.begin(), model_.system.masses.end(), 0.0);
    add("Volume", "nm^3", [](const Frame& f) { return f.state.box.volume(); });
    add("Density", "kg/m^3",
        [mass](const Frame& f) { return mass / (kilogram_per_cubic_metre * f.state.box.volume()); });
    if (is_diagonal(barostat.pressure)) {
        const double target = barostat.pressure.trace() / 3;
        add("pV", energy_unit, [target](const Frame& f) { return target * f.state.box.volume(); });
        add("Enthalpy", energy_unit,
            [target](const Frame& f) { return total_energy(f) + target * f.state.box.volume(); });
    }
}

void EnergyTerms::add_tensors() {
    section_ = Section::virial;
    for (const Element& element : elements) {
        add(fmt::format("Vir-{}", element.name), energy_unit,
            [element](const Frame& f) { return -(f.totals.virial.*element.member) / 2; });
    }
    section_ = Section::pressure;
    for (const Element& element : elements) {
        add(fmt::format("Pres-{}", element.name), "bar",
            [element](const Frame& f) { return pressure(f).*element.member; });
    }
    section_ = Section::none;
    add("#Surf*SurfTen", "bar nm", [](const Frame& f) {
        const Tensor p = pressure(f);
        return (p.zz - (p.xx + p.yy) / 2) * f.state.box.lengths.z;
    });
}

void EnergyTerms::add_box_velocities() {
    const CouplingPlan plan(model_.system, {.protocol = model_.protocol});
    for (const Element& element : std::span(box_elements).first(is_diagonal(plan.barostat.compressibility) ? 3 : 6)) {
        add(fmt::format("Box-Vel-{}", element.name), "nm/ps",
            [start = plan.piston_start(), unit = plan.barostat.time_constant, element](const Frame& f) {
                const auto rate = [&](std::size_t index) { return coupling_variable(f, start + index) / unit; };
                const Box moved = rescaled_box(f.state.box, {rate(0), rate(1), rate(2), rate(3), rate(4), rate(5)});
                return edges(moved).*element.member - edges(f.state.box).*element.member;
            });
    }
}

void EnergyTerms::add_group_pairs(const RunInput& input) {
    section_ = Section::group_pairs;
    const std::size_t count = model_.system.energy_group_count;
    for (std::size_t first = 0; first < count; ++first) {
        for (std::size_t second = first; second < count; ++second) {
            const std::string names = input.groups.energy.names[first] + '-' + input.groups.energy.names[second];
            const std::size_t pair = first * count + second;
            add("Coul-SR:" + names, energy_unit, [pair](const Frame& f) { return f.totals.group_pairs[pair].coulomb; });
            add("LJ-SR:" + names, energy_unit, [pair](const Frame& f) { return f.totals.group_pairs[pair].other; });
            if (has_pairs(input.topology)) {
                const auto is_between = [&](const TermLabel& label) {
                    return is_pair(label) && label.group_pair == pair;
                };
                add("Coul-14:" + names, energy_unit, listed(&SplitEnergy::coulomb, is_between));
                add("LJ-14:" + names, energy_unit, listed(&SplitEnergy::other, is_between));
            }
        }
    }
}

void EnergyTerms::add_baths(const RunInput& input, RunKind kind) {
    const std::vector<std::string>& names = input.groups.temperature.names;
    section_ = names.size() > 1 ? Section::temperatures : Section::none;
    for (std::size_t bath = 0; bath < names.size(); ++bath) {
        const double freedom =
            kind == RunKind::dynamics ? model_.protocol.thermostat.baths[bath].degrees_of_freedom : 0;
        add("T-" + names[bath], "K", [bath, freedom](const Frame& f) {
            return freedom > 0 ? temperature(f.totals.twice_kinetic_by_bath[bath], freedom) : 0;
        });
    }
}

void EnergyTerms::add_thermostat_variables(const RunInput& input) {
    const Parameters& parameters = input.parameters;
    const bool has_factors = parameters.tcoupl == Thermostat::berendsen || parameters.tcoupl == Thermostat::v_rescale;
    const int links = parameters.print_nose_hoover_chain_variables ? parameters.nh_chain_length : 0;
    const CouplingPlan plan(model_.system, {.protocol = model_.protocol});
    section_ = Section::none;
    for (std::size_t bath = 0; bath < parameters.temperature_groups.size(); ++bath) {
        const std::string& name = input.groups.temperature.names[bath];
        const std::size_t start = plan.bath_start(bath);
        if (has_factors) {
            add("Lamb-" + name, "", [start, interval = parameters.nsttcouple](const Frame& f) {
                return is_due(f.state.step - 1, interval) ? 1 + coupling_variable(f, start) : 1;
            });
        }
        const double time_constant = parameters.temperature_groups[bath].tau_t;
        const double frequency = time_constant > 0 ? 2 * std::numbers::pi / time_constant : 0;
        for (int link = 0; link < links; ++link) {
            add(model_.protocol.leapfrog ? "vXi-" + name : fmt::format("vXi-{}-{}", link, name), "1/ps",
                [=](const Frame& f) { return frequency * coupling_variable(f, start + link); });
        }
    }
}

}  // namespace brisk::gromacs
