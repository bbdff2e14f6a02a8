#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/stop_signal.h"
#include "base/text.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/output/dump.h"
#include "frontend/lammps/restart/restart_file.h"
#include "frontend/lammps/restart/restarts.h"
#include "frontend/lammps/run/runner.h"
#include "frontend/lammps/script/console.h"
#include "frontend/lammps/script/script.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {
namespace {

/// A % asks for a base file and one for each rank. Here the base file holds everything.
std::string take_restart_path(Words& words) {
    std::string path(words.word("the file's name"));
    const std::size_t percent = path.find('%');
    return percent == std::string::npos ? path : path.replace(percent, 1, "base");
}

void take_restart_keywords(Words& words) {
    while (!words.done()) {
        if (words.choice("keyword", {"fileper", "nfile", "noinit"}) != "noinit") {
            words.integer("the count", 1);
        }
    }
}

/// Of the files that a name with * matches, that with the highest number there.
std::string latest_match(const std::string& pattern) {
    const std::filesystem::path path(pattern);
    const std::string name = path.filename();
    const std::size_t star = name.find('*');
    if (star == std::string::npos) {
        return pattern;
    }
    std::pair<std::int64_t, std::string> latest{-1, {}};
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(path.parent_path() / ".", ignored)) {
        const std::string other = entry.path().filename();
        if (other.size() >= name.size() && other.starts_with(name.substr(0, star)) &&
            other.ends_with(name.substr(star + 1))) {
            const std::optional<std::int64_t> step = parse_integer(other.substr(star, other.size() - name.size() + 1));
            latest = std::max(latest, {step.value_or(-2), path.parent_path() / other});
        }
    }
    if (latest.first < 0) {
        throw Error(fmt::format("no file matches \"{}\" with a step in place of the *", pattern));
    }
    return latest.second;
}

void read_restart(Job& job, Words& words) {
    World& world = job.world;
    world.require_no_box();
    const std::string path = latest_match(take_restart_path(words));
    if (!words.done()) {
        words.choice("keyword", {"remap", "noremap"});
    }
    read_restart_file(job, path);
    job.console.write(fmt::format("Reading restart file {} ...\n  step {}\n  {}\n  {} atoms\n", path, world.clock.step,
                                  world.domain.describe(), world.atoms.size()));
}

void write_restart(Job& job, Words& words) {
    job.world.require_box();
    const std::string path = take_restart_path(words);
    take_restart_keywords(words);
    write_restart_file(job, with_step(path, job.world.clock.step));
}

void restart(Job& job, Words& words) {
    Restarts::Series series{Interval::take(words, 0)};
    if (series.interval.steps == 0 && series.interval.variable.empty()) {
        job.restarts.numbered.reset();
        job.restarts.alternating.reset();
        return;
    }
    series.paths.push_back(take_restart_path(words));
    // Keywords come in pairs.
    if (words.remaining() % 2 == 1) {
        series.paths.push_back(take_restart_path(words));
    } else if (series.paths[0].find('*') == std::string::npos) {
        series.paths[0] += ".*";
    }
    take_restart_keywords(words);
    (series.paths.size() == 1 ? job.restarts.numbered : job.restarts.alternating) = series;
}

/// No output should lack frames from before a restart file.
void flush_outputs(Job& job) {
    job.console.flush();
    for (const std::shared_ptr<Dump>& dump : job.dumps) {
        if (dump->file) {
            dump->file->flush();
        }
    }
}

std::string write_next(Job& job, Restarts::Series& series) {
    std::string path = with_step(series.paths[series.written++ % series.paths.size()], job.world.clock.step);
    flush_outputs(job);
    write_restart_file(job, path);
    return path;
}

class RestartOutput : public Output {
public:
    RestartOutput(Job& job, Restarts::Series& series)
        : job_(job), series_(series), schedule_(job, series.interval), first_step_(job.world.clock.step) {}

    std::optional<std::int64_t> next_step(std::int64_t step) override {
        return schedule_.next_step(std::max(step, first_step_ + 1));
    }
    Needs needs() const override { return need::nothing; }
    void begin() override {}
    void write(const Snapshot& /*now*/) override { is_due_ = true; }

    bool may_pause() const override { return true; }
    bool wants_pause() const override { return is_due_; }
    void pause() override {
        is_due_ = false;
        write_next(job_, series_);
        job_.runner.start_afresh();
    }

private:
    Job& job_;
    Restarts::Series& series_;
    Schedule schedule_;
    std::int64_t first_step_;
    bool is_due_ = false;
};

}  // namespace

void add_restart_outputs(Job& job, std::vector<std::unique_ptr<Output>>& outputs) {
    for (std::optional<Restarts::Series>* series : {&job.restarts.numbered, &job.restarts.alternating}) {
        if (*series) {
            outputs.push_back(std::make_unique<RestartOutput>(job, **series));
        }
    }
}

void quit_if_signalled(Job& job) {
    if (!job.runner.should_stop()) {
        return;
    }
    if (!is_stop_signalled()) {
        throw Quit{0};
    }
    std::string outcome;
    if (job.world.domain.exists) {
        Restarts::Series series = job.restarts.numbered.value_or(
            job.restarts.alternating.value_or(Restarts::Series{{}, {job.partition.file_stem() + ".*.restart"}}));
        outcome = fmt::format("; go on with read_restart {}", write_next(job, series));
    }
    job.console.warn(
        fmt::format("{}, so the script stopped at step {}{}", describe_stop_signal(), job.world.clock.step, outcome));
    throw Quit{stop_signal_status()};
}

CommandTable restart_commands() {
    return {{"read_restart", read_restart}, {"restart", restart}, {"write_restart", write_restart}};
}

}  // namespace brisk::lammps
