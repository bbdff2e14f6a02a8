#include "frontend/lammps/fix/box_piston.h"

#include <fmt/core.h>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/compute/temperature.h"
#include "frontend/lammps/formula/snapshot.h"
#include "physics/coupling/thermostat.h"

namespace brisk::lammps {
namespace {

enum Component { xx, yy, zz, xy, xz, yz };

constexpr std::array<std::string_view, 3> tilt_names{"xy", "xz", "yz"};

}  // namespace

BoxPiston::BoxPiston(const Domain& domain) : fixed_point_(0.5 * (domain.lo + domain.hi)) {
    const bool is_deep = domain.dimension == 3 && domain.is_periodic(2);
    scales_tilt_ = {domain.is_periodic(1) && domain.xy != 0, is_deep && domain.xz != 0, is_deep && domain.yz != 0};
}

bool BoxPiston::take(std::string_view keyword, Words& words, const World& world) {
    if (targets_.take(keyword, words, world)) {
        for (std::size_t tilt = 0; tilt < tilt_names.size(); ++tilt) {
            scales_tilt_[tilt] = scales_tilt_[tilt] && keyword != "tri" && keyword != tilt_names[tilt];
        }
    } else if (keyword.starts_with("scale")) {
        scales_tilt_[std::ranges::find(tilt_names, keyword.substr(5)) - tilt_names.begin()] = words.yes_no(keyword);
    } else if (keyword == "pchain") {
        chain_ = Chain(words.integer("the length of the chain", 0, Chain::most_links));
    } else if (keyword == "ploop") {
        chain_loops_ = words.integer("the number of loops", 1, Chain::most_links);
    } else if (keyword == "nreset") {
        reset_interval_ = words.integer("the interval", 0);
    } else if (keyword == "mtk" || keyword == "flip") {
        (keyword == "mtk" ? has_mtk_terms_ : flips_) = words.yes_no(keyword);
    } else if (keyword == "dilate") {
        carried_ = world.groups.take(words);
    } else if (keyword == "fixedpoint") {
        fixed_point_ = take_vector(words, "the fixed point");
    } else {
        return false;
    }
    return true;
}

void BoxPiston::check(const Words& words, const World& world) const {
    targets_.check(words, world);
    for (std::size_t tilt = 0; tilt < tilt_names.size(); ++tilt) {
        if (scales_tilt_[tilt] && targets_.is_set[xy + tilt]) {
            words.fail_line(fmt::format("{} cannot both follow a pressure and be scaled", tilt_names[tilt]));
        }
    }
}

void BoxPiston::prepare(const World& world) {
    if (!has_reference_) {
        reference_.set(cell_of(world.domain.box()));
        has_reference_ = true;
    }
}

void BoxPiston::keep(KeptState& state) {
    chain_.keep(state, "barostat", targets_.shortest_period());
    state.numbers("strains", strains_);
    state.numbers("strain_rates", rates_);
    for (int k = xx; k <= yz; ++k) {
        rates_[k].value() *= targets_.is_set[k] ? 1 : 0;
    }
    if (has_reference_ || state.is_restoring()) {
        has_reference_ |= reference_.keep(state, "reference_box");
    }
}

void BoxPiston::set_up(Program& program, const Expression& thermal_energy) const {
    set_at_start(program, first_thermal_energy_, thermal_energy);
    program.set(thermal_energy_, thermal_energy);
    aim(program);
}

void BoxPiston::aim(Program& program) const {
    program.set(progress_, program.ramp());
    if (reset_interval_ > 0 && targets_.has_shape) {
        const Expression resets = program.steps_since_start() / static_cast<double>(reset_interval_);
        const Expression is_due = floor(resets) == resets;
        const Triangular<Expression> now = cell_of(program.box()).edges, old = reference_.in(program).edges;
        reference_.set(program, {{},
                                 {select(is_due, now.xx, old.xx), select(is_due, now.yy, old.yy),
                                  select(is_due, now.zz, old.zz), select(is_due, now.xy, old.xy),
                                  select(is_due, now.xz, old.xz), select(is_due, now.yz, old.yz)}});
    }
}

double BoxPiston::moving_count() const { return static_cast<double>(std::ranges::count(targets_.is_set, true)); }

double BoxPiston::mass(const World& world, int component) const {
    return static_cast<double>(world.atoms.size() + 1) * square(targets_.period[component]);
}

void BoxPiston::cool(Program& program, const Expression& thermal_energy, double drag) const {
    const Expression unit = 1.0 / program[first_thermal_energy_];
    ChainLoad<Expression> load{.first_mass = 1.0,
                               .thermal_energy = thermal_energy * unit,
                               .earlier_thermal_energy = program[thermal_energy_] * unit};
    program.set(thermal_energy_, thermal_energy);
    if (chain_.frictions.empty()) {
        return;
    }
    const double elapsed = program.time_step() / targets_.shortest_period() / static_cast<double>(chain_loops_);
    load.undamped = 1 - elapsed * drag;
    load.target_heat = (targets_.is_isotropic(program.world()) ? 1 : moving_count()) * load.thermal_energy;
    chain_.change(program, [&](std::vector<Expression>& frictions, std::vector<Expression>& integrals) {
        for (std::int64_t loop = 0; loop < chain_loops_; ++loop) {
            load.heat = 0.0;
            for (int k = xx; k <= yz; ++k) {
                load.heat += mass(program.world(), k) * square(program[rates_[k]]);
            }
            const auto factor = chain_factor<Expression>(load, elapsed / 4, frictions, integrals);
            load.earlier_thermal_energy = load.thermal_energy;
            for (int k = xx; k <= yz; ++k) {
                if (targets_.is_set[k]) {
                    program.set(rates_[k], factor * program[rates_[k]]);
                }
            }
        }
    });
}

/// What is left of the target without its mean, in fractions of the reference box.
template <class Real>
Symmetric<Real> BoxPiston::reference_stress(const Cell<Real>& reference, const Real& progress, int dimension) const {
    if (!targets_.has_shape) {
        return {};
    }
    const auto at = [&](int k) { return targets_.at(k, progress) - (k < xy ? targets_.mean_at(progress) : Real(0.0)); };
    return volume_of(reference, dimension) *
           transformed<Real>(inverse_of(reference.edges), {at(xx), at(yy), at(zz), at(xy), at(xz), at(yz)});
}

void BoxPiston::push(Program& program, const PressureReading& reading, double drag) const {
    const World& world = program.world();
    const Expression progress = program[progress_];
    const Components<Expression> shaping = components_of(transformed(
        cell_of(program.box()).edges, reference_stress(reference_.in(program), progress, world.domain.dimension)));
    Expression ideal_gas;
    for (int axis = 0; axis < 3; ++axis) {
        if (has_mtk_terms_ && targets_.is_set[axis]) {
            ideal_gas +=
                reading.twice_kinetic[axis] / (targets_.axis_count() * static_cast<double>(world.atoms.size()));
        }
    }
    const double undamped =
        1 - program.time_step() / targets_.shortest_period() * drag / static_cast<double>(chain_loops_);
    const Expression unit = 1.0 / program[first_thermal_energy_];
    for (int k = xx; k <= yz; ++k) {
        if (targets_.is_set[k]) {
            const Expression excess = reading.pressure[k] - (k < xy ? targets_.mean_at(progress) : 0.0);
            const Expression force = excess * program.volume() + (k < xy ? ideal_gas : 0.0) - shaping[k];
            program.set(rates_[k],
                        (program[rates_[k]] + program.time_step() / 2 / mass(world, k) * unit * force) * undamped);
        }
    }
}

Expression BoxPiston::mean_swelling(Program& program) const {
    if (!has_mtk_terms_ || targets_.axis_count() == 0) {
        return 0.0;
    }
    return (program[rates_[xx]] + program[rates_[yy]] + program[rates_[zz]]) /
           (targets_.axis_count() * static_cast<double>(program.world().atoms.size()));
}

void BoxPiston::strain_velocities(Program& program, const Thermometer& thermometer, const AtomView& atoms) const {
    const double half = program.time_step() / 2;
    const auto rate = [&](int k) { return targets_.is_set[k] ? program[rates_[k]] : 0.0; };
    const auto slowing = [&](int k) { return exp(-half / 2 * (rate(k) + mean_swelling(program))); };
    const Vector f{slowing(xx), slowing(yy), slowing(zz)};
    const Triangular<Expression> strain{f.x * f.x,
                                        f.y * f.y,
                                        f.z * f.z,
                                        -half * rate(xy) * f.x * f.y,
                                        -half * rate(xz) * f.x * f.z,
                                        -half * rate(yz) * f.y * f.z};
    thermometer.set_thermal_velocity(atoms, strain * thermometer.thermal_velocity(atoms));
}

/// Moves the tilts for a quarter of a step.
void BoxPiston::shear(Program& program, BoxView& box, const Vector& lengths) const {
    const auto rate = [&](int k) { return targets_.is_set[k] ? program[rates_[k]] : 0.0; };
    const auto advance = [&](int k, Expression& tilt, int along, const Expression& speed, double time) {
        if (targets_.is_set[k]) {
            const Expression growth = exp(time / 2 * rate(along));
            tilt = (tilt * growth + time * speed) * growth;
        }
    };
    const double quarter = program.time_step() / 4;
    advance(xz, box.xz, xx, rate(xy) * box.yz + rate(xz) * lengths.z, quarter / 2);
    advance(yz, box.yz, yy, rate(yz) * lengths.z, quarter);
    advance(xy, box.xy, xx, rate(xy) * lengths.y, quarter);
    advance(xz, box.xz, xx, rate(xy) * box.yz + rate(xz) * lengths.z, quarter / 2);
}

void BoxPiston::move(Program& program) const {
    const double half = program.time_step() / 2;
    Vector growth{1.0, 1.0, 1.0};
    for (int k = xx; k <= yz; ++k) {
        if (targets_.is_set[k]) {
            program.set(strains_[k], program[strains_[k]] + half * program[rates_[k]]);
        }
        if (targets_.is_set[k] && k < xy) {
            growth[k] = exp(half * program[rates_[k]]);
        }
    }
    const BoxView old = program.box();
    BoxView box = old;
    shear(program, box, old.lengths);
    box = scaled_about(box, constant_vector(fixed_point_), growth);
    box.xy *= scales_tilt_[0] ? growth.y : 1.0;
    box.xz *= scales_tilt_[1] ? growth.z : 1.0;
    box.yz *= scales_tilt_[2] ? growth.z : 1.0;
    shear(program, box, old.lengths);
    change_box(program, box, carried_);
}

std::vector<int> BoxPiston::listed_components(const World& world) const {
    std::vector<int> components{xx, yy, zz, yz, xz, xy};
    components.resize(targets_.is_isotropic(world) ? 1 : targets_.has_tilts() ? 6 : 3);
    return components;
}

std::size_t BoxPiston::output_count(const World& world) const {
    return 4 * (listed_components(world).size() + chain_.frictions.size()) + (targets_.has_shape ? 1 : 0);
}

void BoxPiston::list_variables(const Snapshot& now, std::vector<double>& values) const {
    for (const Components<Global>* variables : {&strains_, &rates_}) {
        for (const int k : listed_components(now.world)) {
            values.push_back((*variables)[k].in(now));
        }
    }
    chain_.list_variables(now, targets_.shortest_period(), values);
}

void BoxPiston::list_energies(const Snapshot& now, std::vector<double>& values) const {
    const int dimension = now.domain.dimension;
    const Cell<double> cell = cell_of(now.domain.box()), reference = reference_.in(now);
    const double progress = progress_.in(now), first_thermal_energy = first_thermal_energy_.in(now);
    const double work = targets_.mean_at(progress) * (volume_of(cell, dimension) - volume_of(reference, dimension));
    const std::vector<int> components = listed_components(now.world);
    const double axes_each = components.size() == 1 ? targets_.axis_count() : 1;
    for (const int k : components) {
        values.push_back(k < xy && targets_.is_set[k] ? axes_each * work / targets_.axis_count() : 0);
    }
    for (const int k : components) {
        values.push_back(axes_each * 0.5 * mass(now.world, k) * first_thermal_energy * square(rates_[k].in(now)));
    }
    chain_.list_energies(now, {thermal_energy_.in(now), 1, first_thermal_energy, 1}, values);
    if (targets_.has_shape) {
        values.push_back(strain_energy(reference_stress(reference, progress, dimension), cell.edges));
    }
}

double BoxPiston::unlisted_energy(const Snapshot& now) const {
    return chain_.integrals.empty() ? 0 : (moving_count() - 1) * thermal_energy_.in(now)*chain_.integrals[0].in(now);
}

}  // namespace brisk::lammps
