#include "frontend/lammps/sampling/sampling_fix.h"

#include <fmt/core.h>

#include "frontend/lammps/output/output.h"
#include "frontend/lammps/run/runner.h"

namespace brisk::lammps {
namespace {

template <class Action>
auto blaming(const Fix& fix, const Action& action) {
    try {
        return action();
    } catch (const InputError&) {
        throw;
    } catch (const Error& error) {
        throw Error(fmt::format("fix {} ({}): {}", fix.id, fix.style, error.what()));
    }
}

class SamplingOutput : public Output {
public:
    SamplingOutput(SamplingFix& fix, Needs needs) : fix_(fix), needs_(needs) {}

    std::optional<std::int64_t> next_step(std::int64_t step) override { return fix_.sample_step(step); }
    Needs needs() const override { return needs_; }
    void begin() override {}
    void write(const Snapshot& now) override {
        blaming(fix_, [&] { fix_.sample(now); });
    }

private:
    SamplingFix& fix_;
    Needs needs_;
};

}  // namespace

std::unique_ptr<Output> SamplingFix::make_output(Job& job) {
    if (job.runner.window.is_minimisation) {
        return nullptr;
    }
    return std::make_unique<SamplingOutput>(*this, blaming(*this, [&] { return start(job); }));
}

Windows::Windows(Words& words)
    : every(words.integer("Nevery", 1, Clock::last_step)),
      repeat(words.integer("Nrepeat", 1, Clock::last_step)),
      frequency(words.integer("Nfreq", 1, Clock::last_step)) {
    if (frequency % every != 0 || repeat > frequency / every) {
        words.fail("Nfreq must be a multiple of Nevery, and at least Nevery times Nrepeat");
    }
}

void Windows::resume(std::int64_t step) {
    if (taken_ > 0 && last_ && *last_ <= step && step <= *last_ + every) {
        earliest_ = *last_ + every;
        return;
    }
    taken_ = 0;
    const std::int64_t lead = (repeat - 1) * every;
    const std::int64_t first_free = last_ == step ? step + 1 : step;
    // As in LAMMPS, a single sample is taken at once if the first result is due within a period.
    const bool starts_at_once = repeat == 1 && step % frequency == 0 && start <= step + frequency;
    earliest_ = round_up(std::max(first_free + lead, starts_at_once ? 0 : start), frequency) - lead;
}

std::int64_t Windows::sample_step(std::int64_t step) const {
    step = std::max(step, earliest_);
    return std::max(round_up(step, frequency) - (repeat - 1) * every, round_up(step, every));
}

bool Windows::count(std::int64_t step) {
    last_ = step;
    taken_ = (taken_ + 1) % repeat;
    return taken_ == 0;
}

void History::take(Words& words) {
    const std::string_view kind = words.choice("kind of average", {"one", "running", "window"});
    length_ = kind == "one" ? 1 : kind == "running" ? 0 : words.integer("the length of the window", 1);
}

const Table& History::add(Table latest) {
    if (count_ == 0 || is_single()) {
        sum_ = latest;
        recent_.clear();
        count_ = 0;
    } else {
        sum_.add(latest);
    }
    ++count_;
    if (length_ > 0) {
        recent_.push_back(std::move(latest));
        if (count_ > length_) {
            sum_.add(recent_.front(), -1);
            recent_.pop_front();
            --count_;
        }
    }
    return sum_;
}

bool ResultFile::take(std::string_view keyword, Words& words) {
    if (keyword == "file" || keyword == "append") {
        path_ = words.word("the file's name");
        mode_ = keyword == "file" ? OutputFile::Mode::truncate : OutputFile::Mode::append;
    } else if (keyword == "overwrite") {
        overwrites_ = true;
    } else if (keyword.starts_with("title")) {
        titles_[keyword == "title" ? 0 : keyword.back() - '1'] = words.word("the title");
    } else {
        return false;
    }
    return true;
}

void ResultFile::open(const Words& words, std::vector<std::string> titles) {
    if (overwrites_ && mode_ == OutputFile::Mode::append) {
        words.fail_line("overwrite would lose what the file holds", "write file instead of append");
    }
    if (path_.empty()) {
        return;
    }
    for (std::size_t line = 0; line < titles.size(); ++line) {
        heading_ += titles_[line].value_or(titles[line]) + '\n';
    }
    file_ = std::make_unique<OutputFile>(path_, mode_);
    file_->write(heading_);
    file_->flush();
}

void ResultFile::write(std::string_view text) {
    if (overwrites_) {
        file_->close();
        file_ = std::make_unique<OutputFile>(path_, OutputFile::Mode::truncate);
        file_->write(heading_);
    }
    file_->write(text);
    file_->flush();
}

std::string spaced(const Names& names) {
    std::string text;
    for (const std::string& name : names) {
        text += ' ' + name;
    }
    return text;
}

void append_numbers(std::string& text, std::span<const double> numbers, const NumberFormat& format) {
    for (const double number : numbers) {
        format.append(text, number);
    }
}

Shape shape_by_mode(const Words& words) {
    for (std::size_t index = words.position(); index + 1 < words.size(); ++index) {
        if (words[index] == "mode" && words[index + 1] == "vector") {
            return Shape::vector;
        }
    }
    return Shape::scalar;
}

}  // namespace brisk::lammps
