#include "frontend/bench/mdbench/mdbench.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "engine/simulation.h"
#include "frontend/bench/mdbench/model.h"
#include "frontend/lammps/script/console.h"
#include "io/write_lines.h"
#include "io/xtc.h"

namespace brisk::bench {
namespace {

constexpr double xtc_precision = 1000;

/// Acts at each multiple of an interval, and at the last step.
class Periodically : public Observer {
public:
    using Action = std::function<void(const Frame&)>;

    Periodically(std::int64_t interval, std::int64_t last_step, Fields fields, Action action)
        : interval_(interval), last_step_(last_step), fields_(fields), action_(std::move(action)) {}

    std::optional<std::int64_t> next_step(std::int64_t step) const override {
        return std::min((step + interval_ - 1) / interval_ * interval_, last_step_);
    }
    Fields fields() const override { return fields_; }
    void observe(const Frame& frame) override { action_(frame); }

private:
    std::int64_t interval_, last_step_;
    Fields fields_;
    Action action_;
};

std::string thermo_line(const MdBenchModel& model, const Frame& frame) {
    const double twice_kinetic = frame.totals.twice_kinetic.trace();
    const double to_pressure = model.units.to_pressure / (3 * frame.state.box.volume());
    return fmt::format("{}\t{:e}\t{:e}\t{:e}\n", frame.state.step, model.temperature(twice_kinetic),
                       twice_kinetic * to_pressure, (twice_kinetic + frame.totals.virial.trace()) * to_pressure);
}

/// A legacy VTK file with one vertex for each atom.
void write_vtk(const std::string& stem, const State& state) {
    const std::size_t count = state.positions.size();
    OutputFile file(fmt::format("{}_{}.vtk", stem, state.step), OutputFile::Mode::replace);
    const auto write_vectors = [&](const std::vector<Vec3d>& vectors) {
        write_lines(file, count, 1, [&](std::string& text, std::size_t atom) {
            text += fmt::format("{:.8g} {:.8g} {:.8g}\n", vectors[atom].x, vectors[atom].y, vectors[atom].z);
        });
    };
    file.write(fmt::format("# vtk DataFile Version 2.0\nStep {}\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS {} double\n",
                           state.step, count));
    write_vectors(state.positions);
    file.write(fmt::format("CELLS {} {}\n", count, 2 * count));
    write_lines(file, count, 1, [](std::string& text, std::size_t atom) { text += fmt::format("1 {}\n", atom); });
    file.write(fmt::format("CELL_TYPES {}\n", count));
    write_lines(file, count, 1, [](std::string& text, std::size_t) { text += "1\n"; });
    file.write(fmt::format("POINT_DATA {}\nVECTORS velocity double\n", count));
    write_vectors(state.velocities);
    file.close();
}

void write_xtc_frame(OutputFile& file, const State& state, double time_step) {
    XdrWriter out;
    append_xtc_frame(out, {state.step, static_cast<double>(state.step) * time_step, state.box}, state.positions,
                     xtc_precision);
    file.write(out.bytes());
}

std::string heading(const MdBenchSettings& settings, const MdBenchModel& model, const std::string& hardware) {
    const Vec3d& edges = model.state.box.lengths;
    return fmt::format(
        "Running on {}\nForce field: {}, cut-off {:g}, mass {:g}\nBox: {:g} x {:g} x {:g}\nTime step: {:g}\n\n"
        "step\ttemp\t\tpressure\twith virial\n",
        hardware, settings.is_eam ? "eam" : "lj", model.system.force_field.cutoff(),
        model.system.masses[0] / model.units.mass_to_model, edges.x, edges.y, edges.z, model.protocol.time_step);
}

double stage_seconds(const RunReport& report, std::initializer_list<std::string_view> names) {
    double sum = 0;
    for (const StageTime& stage : report.statistics.stages) {
        sum += std::ranges::count(names, stage.name) > 0 ? stage.seconds : 0;
    }
    return sum;
}

/// One kernel may do both forces and update, and a device without a clock cannot tell any stages apart.
double force_seconds(const RunReport& report) {
    return stage_seconds(report, {"Forces", "Forces, update", "Many-body", "Steps"});
}

std::string timing(const MdBenchModel& model, const RunReport& report) {
    const double total = report.loop_seconds;
    const double force = force_seconds(report);
    const double lists = stage_seconds(report, {"Lists", "Sorting", "Search", "Pruning"});
    const std::size_t atoms = model.system.atom_count();
    return fmt::format(
        "\nSystem: {} atoms, Steps: {}\nTOTAL {:.4f}s FORCE {:.4f}s NEIGH {:.4f}s REST {:.4f}s\n"
        "Performance: {:.2f} million atom updates per second\n",
        atoms, report.timed_steps, total, force, lists, std::max(total - force - lists, 0.0),
        static_cast<double>(atoms) * static_cast<double>(report.timed_steps) / total / 1e6);
}

std::string statistics(const MdBenchSettings& settings, const MdBenchModel& model, const RunReport& report) {
    const auto atoms = static_cast<double>(model.system.atom_count());
    const double inside = pairs_in_range(model.system, model.state, settings.engine.threads);
    std::string text = fmt::format(
        "\nStatistics of the last step:\n  Skin: {:.3g}, with {} list builds in the run\n"
        "  Pairs inside the cut-off: {:.0f}\n  Neighbours per atom: {:.2f}\n",
        report.statistics.skin, report.statistics.list_builds, inside, 2 * inside / atoms);
    const PairWork& work = report.pair_work;
    if (work.pairs_computed == 0) {
        return text;
    }
    // At the least, a step reads the list and each position, and writes each force.
    const double bytes = work.list_bytes + atoms * 2 * sizeof(Vec3d);
    text += fmt::format("  Pairs computed: {:.0f}, or {:.2f} per atom\n  List bytes: {:.0f}\n  Bytes moved: {:.0f}\n",
                        work.pairs_computed, work.pairs_computed / atoms, work.list_bytes, bytes);
    if (settings.gigahertz && report.timed_steps > 0) {
        const double cycles =
            force_seconds(report) * *settings.gigahertz * 1e9 / static_cast<double>(report.timed_steps);
        text += fmt::format("  Cycles per pair computed: {:.4g}\n", cycles / work.pairs_computed);
    }
    return text;
}

}  // namespace

void run_mdbench(const MdBenchSettings& settings) {
    MdBenchModel model = make_model(settings);
    lammps::Console screen;
    std::optional<OutputFile> trajectory;

    std::deque<Periodically> outputs;
    std::vector<Observer*> observers;
    const auto every = [&](std::int64_t interval, Fields fields, Periodically::Action action) {
        observers.push_back(&outputs.emplace_back(interval, settings.steps, fields, std::move(action)));
    };
    every(settings.steps_per_line, {.totals = true}, [&](const Frame& frame) {
        screen.write(thermo_line(model, frame));
        screen.flush();
    });
    if (!settings.vtk_file.empty()) {
        every(settings.steps_per_frame, {.positions = true, .velocities = true},
              [&](const Frame& frame) { write_vtk(settings.vtk_file, frame.state); });
    }
    if (!settings.xtc_file.empty()) {
        trajectory.emplace(settings.xtc_file, OutputFile::Mode::replace);
        every(settings.steps_per_frame, {.positions = true},
              [&](const Frame& frame) { write_xtc_frame(*trajectory, frame.state, model.protocol.time_step); });
    }

    const RunListener listener{
        .started = [&](const std::string& hardware) { screen.write(heading(settings, model, hardware)); },
        .wants_pair_work = true};
    const RunReport report =
        Simulation(settings.engine).run(model.system, model.state, model.protocol, observers, listener);
    if (trajectory) {
        trajectory->close();
    }
    screen.write(timing(model, report));
    screen.write(statistics(settings, model, report));
    screen.close();
}

}  // namespace brisk::bench
