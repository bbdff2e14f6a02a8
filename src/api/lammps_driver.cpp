#include <fmt/core.h>

#include "api/driver.h"
#include "api/open_script.h"
#include "frontend/lammps/formula/formula.h"

namespace brisk::api {
namespace {

class LammpsDriver final : public Dynamics::Driver {
public:
    LammpsDriver(const std::vector<std::string>& flags, const Options& options) : script_(flags, options) {
        lammps::Runner& runner = script_.job().runner;
        runner.is_interrupted = [this] { return is_interrupted(); };
        runner.take_thermo_row = std::bind_front(&LammpsDriver::add_row, this);
    }

    void execute(LineReader lines) override { script_.execute(std::move(lines)); }

    void run(std::int64_t steps, std::int64_t first_step, std::int64_t last_step) override {
        script_.execute("run", fmt::format("run {} start {} stop {}", steps, first_step, last_step));
    }

    Atoms atoms() override {
        lammps::World& world = script_.job().world;
        lammps::Atoms& all = world.atoms;
        return {world.clock.step, world.domain.box(), all.ids, all.positions, all.velocities, all.images};
    }

    void note_change() override { script_.job().runner.forget_measurements(); }

    std::vector<Vec3d> forces() override {
        lammps::Job& job = script_.job();
        job.world.require_box();
        return job.runner.between_runs(job, lammps::need::forces).results.forces;
    }

    double evaluate(const std::string& what) override { return lammps::evaluate_now(script_.job(), what); }

private:
    OpenScript script_;
};

}  // namespace

std::unique_ptr<Dynamics::Driver> make_lammps_driver(const std::vector<std::string>& flags, const Options& options) {
    return std::make_unique<LammpsDriver>(flags, options);
}

}  // namespace brisk::api
