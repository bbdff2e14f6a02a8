// The fix halt.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/output/output.h"
#include "frontend/lammps/run/runner.h"
#include "frontend/lammps/script/console.h"

namespace brisk::lammps {
namespace {

struct HaltTest {
    std::string_view name;
    bool (*holds)(double value, double limit);
};

constexpr HaltTest halt_tests[] = {{"<", [](double a, double b) { return a < b; }},
                                   {"<=", [](double a, double b) { return a <= b; }},
                                   {">", [](double a, double b) { return a > b; }},
                                   {">=", [](double a, double b) { return a >= b; }},
                                   {"==", [](double a, double b) { return a == b; }},
                                   {"!=", [](double a, double b) { return a != b; }},
                                   {"|^", [](double a, double b) { return (a == 0) != (b == 0); }}};

Quantity longest_bond(const World& world) {
    const AtomIndex index(world.atoms.ids);
    std::vector<std::uint32_t> ends;
    for (const std::int64_t id : world.topology.bonds().atom_ids) {
        ends.push_back(index.find(id).value());
    }
    return scalar_quantity(need::positions, [ends](const Snapshot& now) {
        const Box box = now.domain.box();
        double longest = 0;
        for (std::size_t k = 0; k < ends.size(); k += 2) {
            longest = std::max(longest,
                               squared_length(box.shortest_image(now.positions[ends[k]] - now.positions[ends[k + 1]])));
        }
        return std::sqrt(longest);
    });
}

double free_megabytes(const std::string& path) {
    std::error_code error;
    const std::filesystem::space_info space = std::filesystem::space(path, error);
    if (error) {
        throw Error(fmt::format("cannot tell the free space at \"{}\": {}", path, error.message()));
    }
    return static_cast<double>(space.available) / (1 << 20);
}

class Halt : public Fix {
public:
    Halt(const Job& job, const FixName& name, Words& words)
        : Fix(name), interval_(words.integer("the interval", 1, Clock::last_step)) {
        watches_minimisation = true;
        attribute_ = words.peek().starts_with("v_") ? words.word("the attribute")
                                                    : words.choice("attribute", {"bondmax", "diskfree", "tlimit"});
        test_ = &words.entry("operator", halt_tests);
        limit_ = words.real("the value");
        while (!words.done()) {
            const std::string_view keyword = words.choice("keyword", {"error", "message", "path", "universe"});
            if (keyword == "error") {
                severity_ = words.choice("choice", {"hard", "soft", "continue"});
            } else if (keyword == "message") {
                has_message_ = words.yes_no(keyword);
            } else if (keyword == "path") {
                path_ = words.word("the path");
            } else if (words.yes_no(keyword) && job.partition.count > 1) {
                words.fail("halting other partitions is not supported");
            }
        }
    }

    std::unique_ptr<Output> make_output(Job& job) override { return std::make_unique<Watch>(job, *this); }

private:
    class Watch : public Output {
    public:
        Watch(Job& job, const Halt& halt)
            : job_(job), halt_(halt), schedule_(job, {halt.interval_}), value_(halt.compile(job)) {}

        std::optional<std::int64_t> next_step(std::int64_t step) override {
            const RunWindow& run = job_.runner.window;
            return schedule_.next_step(std::max(step, run.first_step + 1));
        }
        Needs needs() const override { return value_.needs; }
        void begin() override {}

        void write(const Snapshot& now) override {
            if (now.step % halt_.interval_ != 0) {
                return;
            }
            if (const double value = value_.scalar(now); halt_.test_->holds(value, halt_.limit_)) {
                message_ = fmt::format("Fix halt condition for fix-id {} met on step {} with value {}", halt_.id,
                                       now.step, value);
            }
        }

        bool may_pause() const override { return true; }
        bool wants_pause() const override { return !message_.empty(); }

        void pause() override {
            const std::string message = std::exchange(message_, {});
            if (halt_.severity_ == "hard") {
                throw Error(message);
            }
            if (halt_.has_message_) {
                job_.console.write(message + '\n');
            }
            job_.runner.window.last_step = job_.world.clock.step;
            job_.runner.is_halted = job_.runner.is_halted || halt_.severity_ == "soft";
        }

    private:
        Job& job_;
        const Halt& halt_;
        Schedule schedule_;
        Quantity value_;
        std::string message_;
    };

    Quantity compile(Job& job) const {
        if (attribute_ == "bondmax") {
            return longest_bond(job.world);
        }
        if (attribute_ == "tlimit") {
            return scalar_quantity(need::nothing, [](const Snapshot& now) { return now.run.seconds(); });
        }
        if (attribute_ == "diskfree") {
            return scalar_quantity(need::nothing, [this](const Snapshot&) { return free_megabytes(path_); });
        }
        return compile_formula({job}, attribute_);
    }

    std::int64_t interval_;
    std::string attribute_, severity_ = "soft", path_ = ".";
    const HaltTest* test_;
    double limit_;
    bool has_message_ = true;
};

}  // namespace

std::unique_ptr<Fix> fix_halt(const FixName& name, Job& job, Words& words) {
    return std::make_unique<Halt>(job, name, words);
}

}  // namespace brisk::lammps
