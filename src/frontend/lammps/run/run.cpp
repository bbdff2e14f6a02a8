#include "frontend/lammps/run/run.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "frontend/lammps/command.h"
#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/output/dump.h"
#include "frontend/lammps/output/thermo.h"
#include "frontend/lammps/restart/restarts.h"
#include "frontend/lammps/run/lost_atoms.h"
#include "frontend/lammps/run/minimize.h"
#include "frontend/lammps/run/run_summary.h"
#include "frontend/lammps/run/runner.h"
#include "frontend/lammps/script/console.h"
#include "frontend/lammps/script/script.h"

namespace brisk::lammps {
namespace {

/// Where atoms may leave the box for good, a run stops this often to take them out.
constexpr std::int64_t steps_between_removals = 100;

void prepare_fixes(Job& job, bool takes_steps) {
    std::vector<Groups> moved;
    for (const std::shared_ptr<Fix>& fix : job.fixes) {
        fix->prepare(job);
        if (fix->moves_atoms) {
            moved.push_back(fix->group);
        }
    }
    const auto is_moved_twice = [&](Groups groups) {
        return std::ranges::count_if(moved, [&](Groups group) { return (group & groups) != 0; }) > 1;
    };
    if (moved.size() > 1 && std::ranges::any_of(job.world.atoms.groups, is_moved_twice)) {
        job.console.warn("some atoms are moved by more than one integrator");
    }
    if (moved.empty() && takes_steps) {
        job.console.warn("no fix moves the atoms; add one, such as: fix 1 all nve");
    }
}

/// One table of thermo lines, from its heading to its summary.
class Run {
public:
    Run(Job& job, const RunWindow& window) : job_(job), world_(job.world), window_(job.runner.window = window) {}

    void execute(bool summarizes) {
        begin(window_.last_step > window_.first_step);
        RunReport report;
        std::int64_t first_output_step = window_.first_step;
        do {
            const std::int64_t left = window_.last_step - world_.clock.step;
            const std::int64_t piece = removes_lost() ? std::min(left, steps_between_removals) : left;
            accumulate(report, job_.runner.advance(job_, piece, outputs_, first_output_step, listener()));
            first_output_step = world_.clock.step + 1;
            window_.is_resumed = true;
            pause();
            remove_lost(world_.skin / 2);
        } while (world_.clock.step < window_.last_step);
        end(report.loop_seconds);
        summarize(report, window_.last_step - window_.first_step, summarizes);
    }

    void execute_frames(bool summarizes, const std::function<bool()>& load_frame) {
        RunReport report;
        std::int64_t frames = 0;
        for (bool has_more = true; has_more; ++frames) {
            has_more = load_frame();
            window_.last_step = has_more ? window_.last_step : world_.clock.step;
            if (frames == 0) {
                begin(false);
            }
            accumulate(report, job_.runner.advance(job_, 0, outputs_, world_.clock.step, listener()));
            window_.is_resumed = true;
        }
        report.loop_seconds = window_.seconds();
        end(report.loop_seconds);
        summarize(report, frames, summarizes);
    }

    /// After a pause the search starts afresh from where it was.
    MinimisationReport minimise(Minimisation settings, std::string_view style) {
        begin(false);
        const auto started = [&](const std::string& choice) {
            if (!window_.is_resumed) {
                announce(fmt::format("{} style minimization", style), choice);
            }
        };
        MinimisationReport report;
        do {
            MinimisationReport part = job_.runner.minimise(job_, settings, outputs_, {started});
            settings.most_iterations -= part.iterations;
            settings.most_evaluations -= part.evaluations - 1;
            if (std::exchange(window_.is_resumed, true)) {
                carry_over(report, part);
            }
            report = std::move(part);
            pause();
        } while (report.end == MinimisationReport::End::stopped && world_.clock.step < window_.last_step);
        window_.last_step = world_.clock.step;
        end(report.seconds);
        return report;
    }

private:
    void begin(bool takes_steps) {
        world_.settle_atoms();
        remove_lost(0);
        prepare_fixes(job_, takes_steps);
        job_.computes.prepare(job_);
        make_outputs();
        window_.is_running = true;
    }

    void end(double seconds) {
        window_.final_seconds = seconds;
        window_.is_running = false;
        for (const std::unique_ptr<Output>& output : outputs_) {
            output->end();
        }
        for (const std::shared_ptr<Fix>& fix : job_.fixes) {
            fix->finish(job_);
        }
    }

    void summarize(const RunReport& report, std::int64_t steps, bool in_full) {
        job_.console.write(loop_time_line(world_, steps, report) +
                           (in_full ? performance_summary(world_, steps, report) : ""));
        job_.console.flush();
    }

    void announce(std::string_view what, const std::string& choice) {
        job_.console.write(
            fmt::format("Setting up {} ...\n  Back end      : {}\n  Unit style    : {}\n  Current step  : {}\n", what,
                        choice, world_.units.name, window_.first_step));
        if (!window_.is_minimisation) {
            job_.console.write(fmt::format("  Time step     : {}\n", world_.clock.time_step));
        }
        // Log readers find the start of a thermo table by this line.
        job_.console.write(memory_line());
        for (const std::unique_ptr<Output>& output : outputs_) {
            output->begin();
        }
        window_.clock = {};
    }

    void make_outputs() {
        for (const std::shared_ptr<Fix>& fix : job_.fixes) {
            if (window_.is_minimisation && !fix->watches_minimisation) {
                continue;
            }
            if (std::unique_ptr<Output> output = fix->make_output(job_)) {
                outputs_.push_back(std::move(output));
            }
        }
        for (const std::shared_ptr<Dump>& dump : job_.dumps) {
            if (dump->style->heading != nullptr) {
                outputs_.push_back(make_dump_output(job_, *dump));
            }
        }
        add_restart_outputs(job_, outputs_);
        outputs_.push_back(make_thermo_output(job_));
    }

    void pause() {
        const bool is_stopped = job_.runner.should_stop();
        if (!is_stopped && std::ranges::none_of(outputs_, &Output::wants_pause)) {
            return;
        }
        const std::int64_t step = world_.clock.step;
        Output& thermo = *outputs_.back();
        const bool has_line = thermo.next_step(step) == step;
        for (const std::unique_ptr<Output>& output : outputs_) {
            if (output->wants_pause()) {
                output->pause();
            }
        }
        window_.last_step = is_stopped ? step : window_.last_step;
        if (window_.last_step == step && !has_line) {
            thermo.write(snapshot_now(job_, thermo.needs()));
        }
    }

    RunListener listener() {
        const std::int64_t done_before = world_.clock.step - window_.first_step;
        const auto started = [this, done_before](const std::string& choice) {
            if (window_.is_resumed) {
                return show_progress(done_before);
            }
            announce("Verlet run", choice);
        };
        return {started, [this, done_before](std::int64_t done, double) { show_progress(done_before + done); },
                [this] { return job_.runner.should_stop(); }};
    }

    void show_progress(std::int64_t steps_done) {
        job_.console.flush();
        job_.console.show_status(progress_line(steps_done, window_.last_step - window_.first_step, window_.seconds()));
    }

    bool removes_lost() const {
        return world_.domain.has_face(Face::fixed) && job_.thermo.on_lost_atoms != Thermo::OnLostAtoms::error;
    }

    void remove_lost(double margin) {
        const std::size_t before = world_.atoms.size();
        if (removes_lost() && remove_lost_atoms(world_, margin) > 0 &&
            job_.thermo.on_lost_atoms == Thermo::OnLostAtoms::warn && !std::exchange(has_warned_, true)) {
            job_.console.warn(fmt::format("Lost atoms: original {} current {}", before, world_.atoms.size()));
        }
    }

    Job& job_;
    World& world_;
    RunWindow& window_;
    std::vector<std::unique_ptr<Output>> outputs_;
    bool has_warned_ = false;
};

struct RunRequest {
    std::int64_t steps = 0;
    std::optional<std::int64_t> start, stop;
    bool summarizes = true;
    std::int64_t every = 0;
    std::vector<std::string> commands;
};

RunRequest take_request(Words& words, std::int64_t now) {
    RunRequest request;
    const std::int64_t count = words.integer("the number of steps", 0, Clock::last_step);
    std::int64_t last = now + count;
    while (!words.done()) {
        const std::string_view keyword = words.choice("keyword", {"upto", "start", "stop", "pre", "post", "every"});
        if (keyword == "upto") {
            last = count;
        } else if (keyword == "start") {
            request.start = words.integer("the start step", 0, now);
        } else if (keyword == "stop") {
            request.stop = words.integer("the stop step", 0, Clock::last_step);
        } else if (keyword == "pre") {
            words.yes_no(keyword);
        } else if (keyword == "post") {
            request.summarizes = words.yes_no(keyword);
        } else {
            request.every = words.integer("the interval", 1);
            do {
                request.commands.emplace_back(words.word("a command, or NULL,"));
            } while (!words.done());
            std::erase(request.commands, "NULL");
        }
    }
    if (const std::int64_t latest = request.stop.value_or(Clock::last_step); last < now || last > latest) {
        words.fail_at(1, fmt::format("the run would end at step {}, but must end from {} to {}", last, now, latest));
    }
    request.steps = last - now;
    return request;
}

void run(Job& job, Words& words) {
    job.world.require_box();
    const RunRequest request = take_request(words, job.world.clock.step);
    std::int64_t left = request.steps;
    do {
        if (job.runner.is_halted) {
            return;
        }
        const std::int64_t steps = request.every > 0 ? std::min(request.every, left) : left;
        left -= steps;
        const std::int64_t first = job.world.clock.step, last = first + steps;
        const RunWindow window{first, last, request.start.value_or(first), request.stop.value_or(last)};
        Run(job, window).execute(request.summarizes || (request.every > 0 && left == 0));
        quit_if_signalled(job);
        for (const std::string& command : request.commands) {
            job.script.run_nested(job, command);
        }
    } while (left > 0);
}

void timestep(Job& job, Words& words) {
    Clock& clock = job.world.clock;
    clock = {clock.step, words.real("the time step"), clock.step, clock.time_at(clock.step)};
}

void reset_timestep(Job& job, Words& words) {
    set_step(job, words.integer("the step", 0, Clock::last_step));
    if (Clock& clock = job.world.clock; words.accept("time")) {
        clock.anchor_step = clock.step;
        clock.anchor_time = words.real("the time");
    }
}

void run_style(Job& /*job*/, Words& words) { take_style(words, "style", std::array{std::string_view("verlet")}); }

}  // namespace

void set_step(Job& job, std::int64_t step) {
    Clock& clock = job.world.clock;
    // Going back starts the time afresh; going forward lets it run on.
    if (step < clock.step) {
        clock.anchor_step = step;
        clock.anchor_time = 0;
    }
    clock.step = step;
    for (const std::shared_ptr<Dump>& dump : job.dumps) {
        if (dump->last_step) {
            dump->last_step = -1;
        }
    }
}

void run_over_frames(Job& job, const RunWindow& window, bool summarizes, const std::function<bool()>& load_frame) {
    Run(job, window).execute_frames(summarizes, load_frame);
}

MinimisationReport run_minimiser(Job& job, const Minimisation& settings, std::string_view style) {
    const std::int64_t first = job.world.clock.step, last = first + settings.most_iterations;
    return Run(job, {.first_step = first,
                     .last_step = last,
                     .start_step = first,
                     .stop_step = last,
                     .is_minimisation = true})
        .minimise(settings, style);
}

CommandTable run_commands() {
    return {{"reset_timestep", reset_timestep}, {"run", run}, {"run_style", run_style}, {"timestep", timestep}};
}

}  // namespace brisk::lammps
