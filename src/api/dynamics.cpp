#include <algorithm>
#include <limits>
#include <utility>

#include "api/arguments.h"
#include "api/driver.h"
#include "frontend/lammps/state/atoms.h"

namespace brisk {
namespace {

constexpr std::int64_t most_steps = std::int64_t{1} << 60;

std::vector<std::uint32_t> order_of_ids(Dynamics::Driver& driver) {
    return lammps::AtomIndex(driver.atoms().ids).in_order();
}

template <class ValueOf>
std::vector<Vector> by_id(Dynamics::Driver& driver, const ValueOf& value_of) {
    std::vector<Vector> values;
    values.reserve(driver.atoms().ids.size());
    for (const std::uint32_t atom : order_of_ids(driver)) {
        values.push_back(api::as_vector(value_of(atom)));
    }
    return values;
}

void set_by_id(Dynamics::Driver& driver, Vectors given, std::span<Vec3d> values, std::string_view what) {
    api::require_count(given.size(), values.size(), what);
    api::require_finite(given, what);
    const Vector* next = given.data();
    for (const std::uint32_t atom : order_of_ids(driver)) {
        values[atom] = api::as_vec3(*next++);
    }
    driver.note_change();
}

}  // namespace

void Dynamics::Driver::add_row(std::int64_t step, std::span<const std::string> headings,
                               std::span<const double> values) {
    constexpr double missing = std::numeric_limits<double>::quiet_NaN();
    const std::size_t rows = table.empty() ? 0 : table.begin()->second.size();
    const std::size_t row = std::exchange(last_step_, step) == step && rows > 0 ? rows - 1 : rows;
    for (const std::string& heading : headings) {
        table.try_emplace(heading);
    }
    for (auto& [heading, column] : table) {
        column.resize(row + 1, missing);
    }
    for (std::size_t index = 0; index < headings.size(); ++index) {
        table[headings[index]][row] = values[index];
    }
}

Dynamics::Dynamics(std::unique_ptr<Driver> driver) : driver_(std::move(driver)) {}
Dynamics::Dynamics(Dynamics&&) noexcept = default;
Dynamics& Dynamics::operator=(Dynamics&&) noexcept = default;
Dynamics::~Dynamics() = default;

Dynamics Dynamics::lammps(const std::vector<std::string>& flags, const Options& options) {
    return Dynamics(api::make_lammps_driver(flags, options));
}

Dynamics Dynamics::gromacs(const std::vector<std::string>& flags, const Options& options) {
    return Dynamics(api::make_gromacs_driver(flags, options));
}

void Dynamics::execute(const std::string& commands) {
    driver_->has_been_interrupted = false;
    driver_->execute(LineReader::of_text("commands", commands));
}

void Dynamics::execute_file(const std::string& path) {
    driver_->has_been_interrupted = false;
    driver_->execute(LineReader(path));
}

void Dynamics::run(std::int64_t steps) {
    run(steps, most_steps, [] { return true; });
}

void Dynamics::run(std::int64_t steps, std::int64_t interval, const std::function<bool()>& callback) {
    if (steps < 0 || steps > most_steps || interval < 1) {
        throw Error("the number of steps must be from 0 to 2^60, and the interval positive");
    }
    driver_->has_been_interrupted = false;
    const std::int64_t first = step(), last = first + steps;
    for (bool goes_on = true; goes_on;) {
        const std::int64_t from = step(), piece = std::min(interval, last - from);
        driver_->run(piece, first, last);
        const bool is_whole = step() == from + piece && !driver_->has_been_interrupted;
        goes_on = is_whole && (piece < interval || callback()) && step() < last;
    }
}

void Dynamics::watch_for_interrupts(std::function<bool()> is_interrupted) {
    driver_->watch = std::move(is_interrupted);
}

std::int64_t Dynamics::step() const { return driver_->atoms().step; }

Cell Dynamics::cell() const {
    const Box box = driver_->atoms().box;
    return {{Vector{box.lengths.x, 0, 0}, {box.xy, box.lengths.y, 0}, {box.xz, box.yz, box.lengths.z}}, box.periodic};
}

Vector Dynamics::origin() const { return api::as_vector(driver_->atoms().box.origin); }

std::vector<std::int64_t> Dynamics::ids() const {
    const std::span<const std::int64_t> all = driver_->atoms().ids;
    std::vector sorted(all.begin(), all.end());
    std::ranges::sort(sorted);
    return sorted;
}

std::vector<Vector> Dynamics::positions(bool is_unwrapped) const {
    const Driver::Atoms atoms = driver_->atoms();
    return by_id(*driver_, [&](std::size_t atom) {
        return is_unwrapped ? atoms.box.unwrapped(atoms.positions[atom], atoms.images[atom]) : atoms.positions[atom];
    });
}

std::vector<Vector> Dynamics::velocities() const {
    return by_id(*driver_, [all = driver_->atoms().velocities](std::size_t atom) { return all[atom]; });
}

std::vector<Vector> Dynamics::forces() {
    return by_id(*driver_, [all = driver_->forces()](std::size_t atom) { return all[atom]; });
}

void Dynamics::set_positions(Vectors positions) {
    set_by_id(*driver_, positions, driver_->atoms().positions, "positions");
}

void Dynamics::set_velocities(Vectors velocities) {
    set_by_id(*driver_, velocities, driver_->atoms().velocities, "velocities");
}

double Dynamics::evaluate(const std::string& what) { return driver_->evaluate(what); }

const Dynamics::Table& Dynamics::thermo() const { return driver_->table; }

void Dynamics::clear_thermo() { driver_->table.clear(); }

}  // namespace brisk
