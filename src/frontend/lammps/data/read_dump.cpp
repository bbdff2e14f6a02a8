// The commands that take atoms from dumps.

#include <fmt/core.h>

#include <algorithm>

#include "frontend/lammps/command.h"
#include "frontend/lammps/data/dump_reader.h"
#include "frontend/lammps/run/run.h"
#include "frontend/lammps/script/console.h"

namespace brisk::lammps {
namespace {

void read_dump(Job& job, Words& words) {
    World& world = job.world;
    world.require_box();
    const std::string path(words.word("the file's name"));
    const std::int64_t step = words.integer("the step", 0, Clock::last_step);
    const DumpRequest request = DumpRequest::take(world, words);
    DumpReader reader(path, request);
    for (std::optional<std::int64_t> found; found != step;) {
        if (found = reader.next_frame(); !found) {
            words.fail_at(2, "the dump has no frame of this step");
        }
    }
    const std::size_t before = world.atoms.size();
    reader.apply(world);
    if (request.sets_step) {
        set_step(job, step);
    }
    job.console.write(
        fmt::format("Reading snapshot from dump file ...\n  {} atoms before read\n  {} atoms after read\n", before,
                    world.atoms.size()));
}

struct FrameChoice {
    std::int64_t first = 0, last = Clock::last_step, every = 1, skip = 1;
    std::optional<std::int64_t> start, stop;
    bool summarizes = false;
};

FrameChoice take_frame_choice(Words& words) {
    FrameChoice choice;
    while (true) {
        const std::string_view keyword =
            words.choice("keyword", {"first", "last", "every", "skip", "start", "stop", "post", "dump"});
        if (keyword == "dump") {
            return choice;
        }
        if (keyword == "post") {
            choice.summarizes = words.yes_no(keyword);
        } else if (keyword == "every" || keyword == "skip") {
            (keyword == "every" ? choice.every : choice.skip) =
                std::max<std::int64_t>(words.integer(keyword, keyword == "every" ? 0 : 1), 1);
        } else if (keyword == "first" || keyword == "last") {
            (keyword == "first" ? choice.first : choice.last) = words.integer("the step", 0, Clock::last_step);
        } else {
            (keyword == "start" ? choice.start : choice.stop) = words.integer("the step", 0, Clock::last_step);
        }
    }
}

/// The chosen frames of several files, whose steps rise.
class FrameSource {
public:
    FrameSource(const std::vector<std::string>& paths, const FrameChoice& choice, const DumpRequest& request)
        : paths_(paths), choice_(choice), request_(request) {}

    /// Moves to the next, and gives its step.
    std::optional<std::int64_t> next() {
        while (reader_ || opened_ < paths_.size()) {
            const std::optional<std::int64_t> step =
                (reader_ ? *reader_ : reader_.emplace(paths_[opened_++], request_)).next_frame();
            if (!step) {
                reader_.reset();
            } else if (*step > choice_.last) {
                break;
            } else if (!taken_ ? *step >= choice_.first
                               : *step > *taken_ && *step % choice_.every == 0 && ++passed_ % choice_.skip == 0) {
                return taken_ = step;
            }
        }
        return std::nullopt;
    }

    void apply(World& world) { reader_.value().apply(world); }

private:
    const std::vector<std::string>& paths_;
    const FrameChoice& choice_;
    const DumpRequest& request_;
    std::optional<DumpReader> reader_;
    std::size_t opened_ = 0;
    std::optional<std::int64_t> taken_;
    std::int64_t passed_ = 0;
};

void rerun(Job& job, Words& words) {
    job.world.require_box();
    std::vector<std::string> paths;
    constexpr std::array<std::string_view, 8> keywords{"first", "last", "every", "skip",
                                                       "start", "stop", "post",  "dump"};
    do {
        paths.emplace_back(words.word("a file's name"));
    } while (!words.done() && std::ranges::count(keywords, words.peek()) == 0);
    const FrameChoice choice = take_frame_choice(words);
    const DumpRequest request = DumpRequest::take(job.world, words);

    FrameSource frames(paths, choice, request);
    std::optional<std::int64_t> step = frames.next();
    if (!step) {
        throw Error("the dump has no such frame");
    }
    const RunWindow window{*step, choice.last, choice.start.value_or(*step), choice.stop.value_or(choice.last)};
    run_over_frames(job, window, choice.summarizes, [&] {
        frames.apply(job.world);
        set_step(job, *step);
        step = frames.next();
        return step.has_value();
    });
}

}  // namespace

CommandTable read_dump_commands() { return {{"read_dump", read_dump}, {"rerun", rerun}}; }

}  // namespace brisk::lammps
