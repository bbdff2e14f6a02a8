// The fix box/relax: a minimisation seeks the enthalpy's minimum, with the strain energy of Parrinello and Rahman
// (1981) for a stress that is not hydrostatic.

#include <fmt/core.h>

#include <algorithm>

#include "engine/minimisation.h"
#include "frontend/lammps/arguments.h"
#include "frontend/lammps/fix/coupling.h"
#include "frontend/lammps/fix/late_box.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/run/runner.h"
#include "frontend/lammps/run/translation.h"
#include "frontend/lammps/state/geometry.h"

namespace brisk::lammps {
namespace {

/// Its coordinates are the changes of lx, ly, lz, xy, xz and yz, over lengths of a reference box.
class BoxRelax : public Coupling, public BoxRelaxation {
public:
    BoxRelax(const FixName& name, Job& job, Words& words)
        : Coupling(name),
          job_(job),
          fixed_point_(0.5 * (job.world.domain.lo + job.world.domain.hi)),
          reference_(job.world.domain.box()) {
        const Domain& domain = job.world.domain;
        for (std::size_t tilt = 0; tilt < tilts.size(); ++tilt) {
            const int across = tilts[tilt].across;
            scales_tilt_[tilt] =
                across < domain.dimension && domain.is_periodic(across) && reference_.*tilts[tilt].value != 0;
        }
        longest_strain = 1e-4;
        targets_.has_ramps = false;
        do {
            take(words);
        } while (!words.done());
        check(words);
        define_pressure(job);
        Compute& pressure = job.computes.at(pressure_id);
        pressure.is_partial = true;
        pressure.compile = [](const Scope& scope, const Compute&) {
            return pressure_outputs(scope, "", {.kinetic = false});
        };
    }

    void prepare(Job& job) override {
        if (!job.runner.window.is_minimisation) {
            return;
        }
        refer_to(job.world.domain.box());
        first_lengths_ = reference_.lengths;
        const ComputeOutputs pressure = compile_compute({job}, pressure_id);
        pressures_ = is_isotropic() ? std::vector{*pressure.scalar} : pressure.components;
        // The engine has the atoms during the search, and a temperature may want them as they were.
        const Atoms& atoms = job.world.atoms;
        start_ = (pressures_[0].needs & (need::positions | need::velocities)) != 0
                     ? State{.positions = atoms.positions, .images = atoms.images, .velocities = atoms.velocities}
                     : State{};
    }

    ComputeOutputs outputs(const Scope& /*scope*/) const override {
        Quantity done = scalar_quantity(
            need::box, [this](const Snapshot& now) { return now.step == 0 ? 0 : work(now.domain.box()); });
        done.is_extensive = true;
        return {done};
    }

    Load load(const Frame& frame) const override {
        const Box& box = frame.state.box;
        const Coordinates pressure = pressure_in(frame);
        const Vec3d ratios = stretches(box);
        const double mean = targets_.mean_at(0.0), volume = volume_of(cell_of(reference_), dimension());
        Load result{work(box)};
        if (is_isotropic()) {
            result.forces[0] = (pressure[0] - mean) * dimension() * volume * ratios.y * ratios.z;
            return result;
        }
        const Triangular<double> edges = edges_of(box);
        const Tensor& s = stress_;
        const Vec3d a = edges * Vec3d{s.xx, s.xy, s.xz}, b = edges * Vec3d{s.xy, s.yy, s.yz},
                    c = edges * Vec3d{s.xz, s.yz, s.zz};
        const Coordinates shaping{a.x, b.y, c.z, b.x, c.x, c.y};
        const Vec3d sides = scaled(ratios, Vec3d{reference_.lengths.x, reference_.lengths.y, depth()});
        for (int k = 0; k < 6; ++k) {
            const int across = k < 3 ? k : tilts[k - 3].across;
            const double force = (pressure[k] - (k < 3 ? mean : 0)) * sides[(across + 1) % 3] * sides[(across + 2) % 3];
            result.forces[k] =
                targets_.is_set[k] ? (force - shaping[k]) * reference_.lengths[k < 3 ? k : tilts[k - 3].along] : 0;
        }
        return result;
    }

    Box strained(const Box& from, const Coordinates& strain) const override {
        Box box = from;
        for (int axis = 0; axis < 3; ++axis) {
            const double growth = targets_.is_set[axis] ? strain[is_isotropic() ? 0 : axis] * first_lengths_[axis] : 0;
            box.origin[axis] += (from.origin[axis] - fixed_point_[axis]) / from.lengths[axis] * growth;
            box.lengths[axis] += growth;
            if (!(box.lengths[axis] > 0)) {
                throw Error(
                    fmt::format("fix {}: the box has collapsed along {}; lower vmax or the pressure", id, "xyz"[axis]));
            }
        }
        for (std::size_t index = 0; index < tilts.size(); ++index) {
            const Tilt& tilt = tilts[index];
            if (targets_.is_set[3 + index]) {
                box.*tilt.value += strain[3 + index] * reference_.lengths[tilt.along];
            } else if (scales_tilt_[index]) {
                box.*tilt.value *= box.lengths[tilt.across] / from.lengths[tilt.across];
            }
        }
        return box;
    }

    bool renew(const Box& box, std::int64_t iteration) override {
        const bool is_due = targets_.has_shape && reset_interval_ > 0 && iteration % reset_interval_ == 0;
        if (is_due) {
            refer_to(box);
        }
        return is_due;
    }

private:
    struct Tilt {
        std::string_view name;
        double Box::*value;
        int along, across;
    };
    static constexpr std::array<Tilt, 3> tilts{
        {{"xy", &Box::xy, 0, 1}, {"xz", &Box::xz, 0, 2}, {"yz", &Box::yz, 1, 2}}};

    void take(Words& words) {
        const std::string_view keyword =
            words.choice("keyword", {"iso", "aniso", "tri", "x", "y", "z", "xy", "xz", "yz", "couple", "nreset", "vmax",
                                     "dilate", "scalexy", "scalexz", "scaleyz", "fixedpoint"});
        if (targets_.take(keyword, words, job_.world)) {
            return;
        }
        if (keyword == "nreset") {
            reset_interval_ = words.integer("the interval", 0);
        } else if (keyword == "vmax") {
            longest_strain = words.positive("the largest strain of an iteration");
        } else if (keyword == "dilate") {
            carried = words.choice("choice", {"all", "partial"}) == "all" ? all_atoms : group;
        } else if (keyword == "fixedpoint") {
            fixed_point_ = take_vector(words, "the fixed point");
        } else {
            scales_tilt_[std::ranges::find(tilts, keyword.substr(5), &Tilt::name) - tilts.begin()] =
                words.yes_no(keyword);
        }
    }

    void check(const Words& words) const {
        if (!targets_.any()) {
            words.fail_line("no pressure is given", "add one, such as: iso 0");
        }
        targets_.check(words, job_.world);
    }

    int dimension() const { return job_.world.domain.dimension; }
    double depth() const { return dimension() == 3 ? reference_.lengths.z : 1; }
    bool is_isotropic() const { return targets_.is_isotropic(job_.world); }

    void refer_to(const Box& box) {
        reference_ = box;
        stress_ = {};
        if (!targets_.has_shape || is_isotropic()) {
            return;
        }
        const auto excess = [&](int k) {
            return targets_.is_set[k] ? targets_.start[k] - (k < 3 ? targets_.mean_at(0.0) : 0) : 0;
        };
        Tensor deviator{excess(0), excess(1), excess(2), excess(3), excess(4), excess(5)};
        // A tilted box comes to rest where the stress is the deviator times the inverse cell and its diagonal.
        const Triangular<double> inverse = inverse_of(edges_of(box));
        deviator.yy -= deviator.yz * inverse.yz * box.lengths.y;
        deviator.xy -= deviator.xz * inverse.yz * box.lengths.y;
        deviator.xx -= (deviator.xy * inverse.xy + deviator.xz * inverse.xz) * box.lengths.x;
        stress_ = volume_of(cell_of(box), dimension()) * transformed(inverse, deviator);
    }

    Vec3d stretches(const Box& box) const {
        Vec3d ratios;
        for (int axis = 0; axis < 3; ++axis) {
            ratios[axis] = targets_.is_set[axis] ? box.lengths[axis] / reference_.lengths[axis] : 1;
        }
        return ratios;
    }

    double work(const Box& box) const {
        const Vec3d ratios = stretches(box);
        return targets_.mean_at(0.0) * (ratios.x * ratios.y * ratios.z - 1) *
                   volume_of(cell_of(reference_), dimension()) +
               strain_energy(stress_, edges_of(box));
    }

    /// In the model's units. Tied axes have their mean.
    Coordinates pressure_in(const Frame& frame) const {
        const World& world = job_.world;
        Snapshot now{world,        job_.runner.window, frame,         frame.state.step,
                     world.domain, start_.positions,   start_.images, start_.velocities};
        now.domain.follow(frame.state.box);
        now.energies = job_.runner.translation().energies(frame.totals);
        Coordinates pressure{};
        for (std::size_t k = 0; k < pressures_.size(); ++k) {
            pressure[k] = pressures_[k].scalar(now) / world.units.to_pressure;
        }
        return is_isotropic() ? pressure : targets_.tied(pressure, dimension());
    }

    Job& job_;
    PressureTargets targets_;
    Vec3d fixed_point_;
    std::array<bool, 3> scales_tilt_{};
    std::int64_t reset_interval_ = 0;

    Box reference_;
    Vec3d first_lengths_;
    Tensor stress_;  ///< The part of the target that is not hydrostatic, referred to the unit cube.
    std::vector<Quantity> pressures_;
    State start_;
};

}  // namespace

std::unique_ptr<Fix> fix_box_relax(const FixName& name, Job& job, Words& words) {
    return std::make_unique<BoxRelax>(name, job, words);
}

}  // namespace brisk::lammps
