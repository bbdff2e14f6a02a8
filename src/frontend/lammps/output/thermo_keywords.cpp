#include "frontend/lammps/output/thermo_keywords.h"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <memory>
#include <numbers>
#include <numeric>
#include <utility>

#include "frontend/lammps/compute/compute.h"
#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/output/thermo.h"

namespace brisk::lammps {
namespace {

using Now = const Snapshot&;
using Reading = double (*)(Now);
using Compile = std::function<Quantity(const Scope&)>;

Compile real(Reading read, Needs needs = need::nothing) {
    return [=](const Scope&) { return scalar_quantity(needs, read); };
}

Compile whole(Reading read) {
    return [=](const Scope&) {
        Quantity quantity = scalar_quantity(need::nothing, read);
        quantity.is_integer = true;
        return quantity;
    };
}

Compile of_box(Reading read) {
    return [=](const Scope& scope) {
        scope.job.world.require_box();
        return scalar_quantity(need::box, read);
    };
}

Quantity extensive(const Scope& scope, Needs needs, std::function<double(Now)> read) {
    Quantity quantity = scalar_quantity(needs, std::move(read));
    quantity.is_extensive = true;
    return normalized(scope.job, std::move(quantity));
}

Compile energy_part(Reading read) {
    return [=](const Scope& scope) { return extensive(scope, need::potential_sums | need::box, read); };
}

/// For terms that no supported style contributes to.
double nothing(Now /*now*/) { return 0; }

ComputeOutputs temperature(const Scope& scope) { return compile_temperature(scope, scope.job.thermo.temperature_id); }

ComputeOutputs pressure(const Scope& scope) { return compile_compute(scope, scope.job.thermo.pressure_id); }

template <std::size_t Index>
Quantity pressure_component(const Scope& scope) {
    return pressure(scope).components.at(Index);
}

Quantity potential_energy(const Scope& scope) { return normalized(scope.job, *potential_energy_outputs({}).scalar); }

Quantity kinetic_energy(const Scope& scope) {
    const ComputeOutputs source = temperature(scope);
    return extensive(scope, source.scalar->needs, [t = *source.scalar, dof = *source.degrees_of_freedom](Now now) {
        return t.scalar(now) * dof.scalar(now) * now.world.units.boltzmann / 2;
    });
}

Quantity sum_of(const Quantity& a, const Quantity& b) {
    return scalar_quantity(a.needs | b.needs, [a, b](Now now) { return a.scalar(now) + b.scalar(now); });
}

Quantity total_energy(const Scope& scope) { return sum_of(potential_energy(scope), kinetic_energy(scope)); }

Quantity coupling_energy(const Scope& scope) {
    Quantity sum = constant(0);
    for (const std::shared_ptr<Fix>& fix : scope.job.fixes) {
        if (fix->is_coupling) {
            sum = sum_of(sum, *fix->outputs(scope).scalar);
        }
    }
    return extensive(scope, sum.needs, [sum](Now now) { return sum.scalar(now); });
}

Quantity conserved_energy(const Scope& scope) { return sum_of(total_energy(scope), coupling_energy(scope)); }

Quantity enthalpy(const Scope& scope) {
    const Quantity p = *pressure(scope).scalar;
    const auto work = [p](Now now) { return p.scalar(now) * now.domain.volume() / now.world.units.to_pressure; };
    return sum_of(total_energy(scope), extensive(scope, p.needs, work));
}

double cpu_seconds(Now now) { return now.step == now.run.first_step ? 0 : now.run.seconds(); }

/// How fast a reading has grown with wall time since it was last asked for.
Compile rate_of(Reading read) {
    return [=](const Scope&) {
        return scalar_quantity(need::nothing, [read, last = std::make_shared<std::pair<double, double>>()](Now now) {
            const std::pair present(read(now), cpu_seconds(now));
            const auto [value, seconds] = std::exchange(*last, present);
            return present.second > seconds ? (present.first - value) / (present.second - seconds) : 0;
        });
    };
}

double step(Now now) { return static_cast<double>(now.step); }
double time(Now now) { return now.time(); }
double elapsed(Now now) { return static_cast<double>(now.step - now.run.first_step); }

double seconds_left(Now now) {
    return elapsed(now) > 0 ? cpu_seconds(now) * static_cast<double>(now.run.last_step - now.step) / elapsed(now) : 0;
}

double density(Now now) { return now.world.units.to_density * now.motion(group_all).mass() / now.domain.volume(); }

template <int Axis>
Vec3d edge(Now now) {
    Vec3d unit;
    unit[Axis] = 1;
    return now.domain.box().span(unit);
}

template <int Axis, int Component>
double edge_part(Now now) {
    return edge<Axis>(now)[Component];
}

template <int Axis>
double edge_length(Now now) {
    return std::sqrt(squared_length(edge<Axis>(now)));
}

template <int A, int B>
double edge_angle(Now now) {
    const double cosine = dot(edge<A>(now), edge<B>(now)) / (edge_length<A>(now) * edge_length<B>(now));
    return std::acos(cosine) * 180 / std::numbers::pi;
}

template <std::size_t Kind>
double term_count(Now now) {
    return static_cast<double>(now.world.topology.kinds[Kind].size());
}

template <std::size_t Kind>
double bonded_energy(Now now) {
    return now.energies.bonded[Kind];
}

double molecular_energy(Now now) { return std::reduce(now.energies.bonded.begin(), now.energies.bonded.end()); }

double pair_energy(Now now) {
    return now.results.totals.van_der_waals + now.energies.coulomb + now.energies.long_range;
}

double largest_force(Now now) {
    double largest = 0;
    for (const Vec3d& f : now.results.forces) {
        largest = std::max({largest, std::abs(f.x), std::abs(f.y), std::abs(f.z)});
    }
    return largest;
}

double force_norm(Now now) {
    return std::sqrt(
        now.motion(group_all).sum([&](std::size_t atom) { return squared_length(now.results.forces[atom]); }));
}

std::vector<ThermoKeyword> run_keywords() {
    return {
        {"step", "Step", whole(step)},
        {"elapsed", "Elapsed", whole(elapsed)},
        {"elaplong", "Elaplong", whole([](Now now) { return static_cast<double>(now.step - now.run.start_step); })},
        {"dt", "Dt", real([](Now now) { return now.world.clock.time_step; })},
        {"time", "Time", real(time)},
        {"cpu", "CPU", real(cpu_seconds)},
        {"tpcpu", "T/CPU", rate_of(time)},
        {"spcpu", "S/CPU", rate_of(step)},
        {"cpuremain", "CPULeft", real(seconds_left)},
        {"cpuuse", "%CPU", rate_of([](Now) { return 100.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; })},
        {"timeremain", "TimeoutLeft", real(nothing)},
        {"nbuild", "Nbuild", whole(nothing)},
        {"part", "Part", whole(nothing)},
        {"ndanger", "Ndanger", whole(nothing)},
        {"atoms", "Atoms", whole([](Now now) { return static_cast<double>(now.atom_count()); })},
        {"bonds", "Bonds", whole(term_count<0>)},
        {"angles", "Angles", whole(term_count<1>)},
        {"dihedrals", "Diheds", whole(term_count<2>)},
        {"impropers", "Impros", whole(term_count<3>)},
    };
}

std::vector<ThermoKeyword> physical_keywords() {
    return {
        {"temp", "Temp", [](const Scope& scope) { return *temperature(scope).scalar; }},
        {"press", "Press", [](const Scope& scope) { return *pressure(scope).scalar; }},
        {"pxx", "Pxx", pressure_component<0>},
        {"pyy", "Pyy", pressure_component<1>},
        {"pzz", "Pzz", pressure_component<2>},
        {"pxy", "Pxy", pressure_component<3>},
        {"pxz", "Pxz", pressure_component<4>},
        {"pyz", "Pyz", pressure_component<5>},
        {"pe", "PotEng", potential_energy},
        {"ke", "KinEng", kinetic_energy},
        {"etotal", "TotEng", total_energy},
        {"econserve", "Econserve", conserved_energy},
        {"ecouple", "Ecouple", coupling_energy},
        {"enthalpy", "Enthalpy", enthalpy},
        {"epair", "E_pair", energy_part(pair_energy)},
        {"evdwl", "E_vdwl", energy_part([](Now now) { return now.results.totals.van_der_waals; })},
        {"ecoul", "E_coul", energy_part([](Now now) { return now.energies.coulomb; })},
        {"etail", "E_tail", energy_part([](Now now) { return now.results.totals.tail_correction; })},
        {"elong", "E_long", energy_part([](Now now) { return now.energies.long_range; })},
        {"emol", "E_mol", energy_part(molecular_energy)},
        {"ebond", "E_bond", energy_part(bonded_energy<0>)},
        {"eangle", "E_angle", energy_part(bonded_energy<1>)},
        {"edihed", "E_dihed", energy_part(bonded_energy<2>)},
        {"eimp", "E_impro", energy_part(bonded_energy<3>)},
        {"fmax", "Fmax", real(largest_force, need::forces)},
        {"fnorm", "Fnorm", real(force_norm, need::forces)},
    };
}

std::vector<ThermoKeyword> box_keywords() {
    return {
        {"vol", "Volume", of_box([](Now now) { return now.domain.volume(); })},
        {"density", "Density", of_box(density)},
        {"xlo", "Xlo", of_box([](Now now) { return now.domain.lo.x; })},
        {"ylo", "Ylo", of_box([](Now now) { return now.domain.lo.y; })},
        {"zlo", "Zlo", of_box([](Now now) { return now.domain.lo.z; })},
        {"xhi", "Xhi", of_box([](Now now) { return now.domain.hi.x; })},
        {"yhi", "Yhi", of_box([](Now now) { return now.domain.hi.y; })},
        {"zhi", "Zhi", of_box([](Now now) { return now.domain.hi.z; })},
        {"lx", "Lx", of_box(edge_part<0, 0>)},
        {"ly", "Ly", of_box(edge_part<1, 1>)},
        {"lz", "Lz", of_box(edge_part<2, 2>)},
        {"xy", "Xy", of_box(edge_part<1, 0>)},
        {"xz", "Xz", of_box(edge_part<2, 0>)},
        {"yz", "Yz", of_box(edge_part<2, 1>)},
        {"avecx", "Avecx", of_box(edge_part<0, 0>)},
        {"avecy", "Avecy", of_box(edge_part<0, 1>)},
        {"avecz", "Avecz", of_box(edge_part<0, 2>)},
        {"bvecx", "Bvecx", of_box(edge_part<1, 0>)},
        {"bvecy", "Bvecy", of_box(edge_part<1, 1>)},
        {"bvecz", "Bvecz", of_box(edge_part<1, 2>)},
        {"cvecx", "Cvecx", of_box(edge_part<2, 0>)},
        {"cvecy", "Cvecy", of_box(edge_part<2, 1>)},
        {"cvecz", "Cvecz", of_box(edge_part<2, 2>)},
        {"cella", "Cella", of_box(edge_length<0>)},
        {"cellb", "Cellb", of_box(edge_length<1>)},
        {"cellc", "Cellc", of_box(edge_length<2>)},
        {"cellalpha", "CellAlpha", of_box(edge_angle<1, 2>)},
        {"cellbeta", "CellBeta", of_box(edge_angle<0, 2>)},
        {"cellgamma", "CellGamma", of_box(edge_angle<0, 1>)},
        {"xlat", "Xlat", real([](Now now) { return now.world.lattice.spacing.x; })},
        {"ylat", "Ylat", real([](Now now) { return now.world.lattice.spacing.y; })},
        {"zlat", "Zlat", real([](Now now) { return now.world.lattice.spacing.z; })},
    };
}

}  // namespace

const std::vector<ThermoKeyword>& thermo_keywords() {
    static const std::vector<ThermoKeyword> keywords = [] {
        std::vector<ThermoKeyword> all;
        for (const auto family : {run_keywords, physical_keywords, box_keywords}) {
            std::ranges::move(family(), std::back_inserter(all));
        }
        return all;
    }();
    return keywords;
}

const ThermoKeyword* find_thermo_keyword(std::string_view name) {
    const auto found = std::ranges::find(thermo_keywords(), name, &ThermoKeyword::name);
    return found == thermo_keywords().end() ? nullptr : &*found;
}

std::vector<std::string_view> thermo_keyword_names() {
    std::vector<std::string_view> names;
    for (const ThermoKeyword& keyword : thermo_keywords()) {
        names.push_back(keyword.name);
    }
    return names;
}

Quantity normalized(const Job& job, Quantity quantity) {
    if (!quantity.is_extensive || !job.thermo.normalizes.value_or(job.world.units.is_reduced())) {
        return quantity;
    }
    const Needs needs = quantity.needs;
    return scalar_quantity(needs, [total = std::move(quantity)](Now now) {
        return total.scalar(now) / static_cast<double>(std::max<std::size_t>(now.atom_count(), 1));
    });
}

}  // namespace brisk::lammps
