#include <map>

#include "frontend/lammps/output/output.h"
#include "frontend/lammps/sampling/sampling_fix.h"
#include "frontend/lammps/script/console.h"
#include "frontend/lammps/script/formula_reader.h"

namespace brisk::lammps {
namespace {

class Print : public SamplingFix {
public:
    Print(const FixName& name, Job& job, Words& words)
        : SamplingFix(name), job_(job), interval_(Interval::take(words, 1)), text_(words.word("the text")) {
        while (!words.done()) {
            const std::string_view keyword = words.choice("keyword", {"file", "append", "screen", "title"});
            if (!file_.take(keyword, words)) {
                on_screen_ = words.yes_no(keyword);
            }
        }
        file_.open(words, {"# Fix print output for fix " + id});
    }

    Needs start(Job& job) override {
        schedule_.emplace(job, interval_);
        formulas_.clear();
        Needs needs = need::nothing;
        // A dry run, which finds the formulas in the text.
        const auto compile = [&](std::string_view formula, Shape shape) {
            needs |= formulas_.emplace(formula, compile_input({job}, formula, shape)).first->second.needs;
            return Series{0};
        };
        substitute(job, text_, compile, false);
        return needs;
    }

    std::optional<std::int64_t> sample_step(std::int64_t step) override {
        return schedule_ ? schedule_->next_step(step) : std::nullopt;
    }

    void sample(const Snapshot& now) override {
        const auto read = [&](std::string_view formula, Shape) {
            return numbers_of(formulas_.at(std::string(formula)), now);
        };
        const std::string line = substitute(job_, text_, read, false) + '\n';
        if (on_screen_) {
            job_.console.write(line);
        }
        if (file_) {
            file_.write(line);
        }
    }

private:
    Job& job_;
    Interval interval_;
    std::string text_;
    bool on_screen_ = true;
    ResultFile file_;
    std::optional<Schedule> schedule_;
    std::map<std::string, Quantity> formulas_;
};

}  // namespace

std::unique_ptr<Fix> fix_print(const FixName& name, Job& job, Words& words) {
    return std::make_unique<Print>(name, job, words);
}

}  // namespace brisk::lammps
