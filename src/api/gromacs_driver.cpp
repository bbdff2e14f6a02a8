#include <fmt/core.h>

#include <algorithm>

#include "api/arguments.h"
#include "api/driver.h"
#include "base/text.h"
#include "engine/simulation.h"
#include "frontend/gromacs/command_line.h"
#include "frontend/gromacs/load_input.h"
#include "frontend/gromacs/mdrun.h"
#include "frontend/gromacs/output/energy_terms.h"

namespace brisk::api {
namespace {

/// What the choices of hardware and mesh are made for, whatever the first call asks.
constexpr std::int64_t expected_steps = 10'000;

gromacs::MdrunOptions mdrun_options(const std::vector<std::string>& flags, const Options& options) {
    gromacs::MdrunOptions mdrun;
    const std::vector<std::string> others = gromacs::take_mdrun_flags(flags, mdrun);
    if (!others.empty() || !mdrun.rerun.empty() || !mdrun.checkpoints.input.empty() || !mdrun.replicas.empty()) {
        throw Error(
            fmt::format("\"{}\" is not for the library", others.empty() ? "-rerun, -cpi or -multidir" : others[0]));
    }
    apply_options(options, mdrun.engine);
    return mdrun;
}

gromacs::RunInput dynamics_input(const gromacs::MdrunOptions& options) {
    gromacs::Problems problems;
    try {
        gromacs::RunInput input = gromacs::runnable_input(options, problems);
        if (is_minimiser(input.parameters.integrator)) {
            throw Error("the library runs dynamics only; minimise with brisk mdrun");
        }
        return input;
    } catch (const Error& error) {
        throw Error(describe(problems) + error.what());
    }
}

class GromacsDriver final : public Dynamics::Driver, Observer {
public:
    explicit GromacsDriver(const gromacs::MdrunOptions& options)
        : input_(dynamics_input(options)),
          simulation_(options.engine),
          model_(translate(input_,
                           {.is_for_gpu = simulation_.would_use_gpu(input_.topology.atom_count(), expected_steps)})),
          terms_(input_, model_, gromacs::RunKind::dynamics) {
        for (const EnergyName& name : terms_.names()) {
            headings_.push_back(name.name);
        }
        headings_.insert(headings_.end(), {"Step", "Time"});
    }

    void execute(LineReader /*lines*/) override { throw Error("a GROMACS input takes no commands"); }

    void run(std::int64_t steps, std::int64_t /*first_step*/, std::int64_t /*last_step*/) override {
        const bool goes_on = std::exchange(is_loaded_, false);
        model_.protocol.steps = steps;
        first_step_ = model_.state.step;
        const RunListener listener{.should_stop = [this] { return is_interrupted(); },
                                   .skips_first_frame = goes_on,
                                   .goes_on = goes_on,
                                   .expected_steps = expected_steps};
        last_ = simulation_.run(model_.system, model_.state, model_.protocol, std::array<Observer*, 1>{this}, listener)
                    .last_frame;
        std::swap(last_.state, model_.state);
        observe(last_);
        std::swap(last_.state, model_.state);
        is_loaded_ = true;
    }

    Atoms atoms() override {
        State& state = model_.state;
        return {state.step, state.box, model_.system.ids, state.positions, state.velocities, state.images};
    }

    void note_change() override { is_loaded_ = false; }

    std::vector<Vec3d> forces() override {
        bring_up_to_date();
        return last_.forces;
    }

    double evaluate(const std::string& what) override {
        const auto found = std::ranges::find(headings_, what);
        if (found == headings_.end()) {
            const std::vector<std::string_view> names(headings_.begin(), headings_.end());
            throw Error(fmt::format("there is no energy term \"{}\"; {}", what, suggest_name(what, names)));
        }
        bring_up_to_date();
        return values_[found - headings_.begin()];
    }

private:
    void bring_up_to_date() {
        if (!is_loaded_) {
            run(0, 0, 0);
        }
    }

    std::optional<std::int64_t> next_step(std::int64_t step) const override {
        const std::int64_t interval = input_.parameters.nstenergy;
        return step == first_step_ ? step
               : interval > 0      ? std::optional((step + interval - 1) / interval * interval)
                                   : std::nullopt;
    }

    Fields fields() const override { return {.totals = true}; }

    void observe(const Frame& frame) override {
        terms_.evaluate(frame, values_);
        values_.resize(terms_.names().size());
        values_.insert(values_.end(),
                       {static_cast<double>(frame.state.step), gromacs::time_of(model_.protocol, frame.state.step)});
        add_row(frame.state.step, headings_, values_);
    }

    gromacs::RunInput input_;
    Simulation simulation_;
    gromacs::Model model_;
    gromacs::EnergyTerms terms_;
    std::vector<std::string> headings_;
    std::vector<double> values_;
    std::int64_t first_step_ = 0;
    Frame last_;
    bool is_loaded_ = false;  ///< Whether the back end, `last_` and `values_` are of the model's state.
};

}  // namespace

std::unique_ptr<Dynamics::Driver> make_gromacs_driver(const std::vector<std::string>& flags, const Options& options) {
    return std::make_unique<GromacsDriver>(mdrun_options(flags, options));
}

}  // namespace brisk::api
