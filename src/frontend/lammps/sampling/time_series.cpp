// Fixes that follow global values through time: ave/time, ave/correlate and vector.

#include <fmt/core.h>

#include <utility>

#include "frontend/lammps/output/column_style.h"
#include "frontend/lammps/sampling/sampling_fix.h"

namespace brisk::lammps {
namespace {

std::vector<bool> find_extensive(Job& job, const Names& names, Shape shape) {
    std::vector<bool> flags;
    for (const std::string& name : names) {
        flags.push_back(is_extensive_input(job, name, shape));
    }
    return flags;
}

std::vector<Quantity> flagged(std::vector<Quantity> quantities, const std::vector<bool>& is_extensive) {
    for (std::size_t index = 0; index < quantities.size(); ++index) {
        quantities[index].is_extensive = is_extensive[index];
    }
    return quantities;
}

class TimeAverage : public SamplingFix {
public:
    TimeAverage(const FixName& name, Job& job, Words& words)
        : SamplingFix(name),
          windows_(words),
          shape_(shape_by_mode(words)),
          names_(take_inputs(job, words, shape_)),
          is_extensive_(find_extensive(job, names_, shape_)),
          result_(shape_ == Shape::scalar ? 1 : known_length(job), names_.size()) {
        while (!words.done()) {
            const std::string_view keyword = words.choice(
                "keyword",
                {"mode", "file", "append", "ave", "start", "off", "overwrite", "format", "title1", "title2", "title3"});
            if (keyword == "mode") {
                words.choice("mode", {"scalar", "vector"});
            } else if (keyword == "ave") {
                history_.take(words);
            } else if (keyword == "start") {
                windows_.start = words.integer("the step", 0, Clock::last_step);
            } else if (keyword == "off") {
                unaveraged_.push_back(words.integer("the input", 1, std::ssize(names_)) - 1);
            } else if (!file_.take(keyword, words)) {
                format_ = NumberFormat(words.word("the format"));
            }
        }
        const std::string title = "# Time-averaged data for fix " + id;
        file_.open(words, shape_ == Shape::scalar
                              ? Names{title, "# TimeStep" + spaced(names_)}
                              : Names{title, "# TimeStep Number-of-rows", "# Row" + spaced(names_)});
    }

    bool modify(Job& /*job*/, std::string_view keyword, Words& words) override {
        if (keyword == "colname") {
            headings_.take_heading(words, names_);
        }
        return keyword == "colname";
    }

    Needs start(Job& job) override {
        inputs_ = compile_inputs({job}, names_, shape_);
        windows_.resume(job.world.clock.step);
        if (result_.rows() == 0) {
            result_ = Table(inputs_[0].evaluate(snapshot_now(job, inputs_[0].needs)).size, names_.size());
        }
        return needs_of(inputs_);
    }

    std::optional<std::int64_t> sample_step(std::int64_t step) override { return windows_.sample_step(step); }

    void sample(const Snapshot& now) override {
        const Table latest = Table::of_columns(inputs_, now);
        if (windows_.is_at_start()) {
            sum_ = latest;
        } else {
            sum_.add(latest);
        }
        if (!windows_.count(now.step)) {
            return;
        }
        sum_.divide(static_cast<double>(windows_.repeat));
        result_ = history_.add(std::move(sum_));
        result_.divide(history_.count());
        for (const std::size_t column : unaveraged_) {
            for (std::size_t row = 0; row < result_.rows(); ++row) {
                result_[row][column] = latest[row][column];
            }
        }
        if (file_) {
            file_.write(file_.path().ends_with(".yaml") || file_.path().ends_with(".yml") ? as_yaml(now.step)
                                                                                          : as_text(now.step));
        }
    }

    ComputeOutputs outputs(const Scope& /*scope*/) const override {
        if (shape_ == Shape::vector) {
            return global_outputs(flagged(columns_of(result_, names_.size()), is_extensive_));
        }
        std::vector<Quantity> values;
        for (std::size_t index = 0; index < names_.size(); ++index) {
            values.push_back(
                scalar_quantity(need::nothing, [this, index](const Snapshot&) { return result_[0][index]; }));
        }
        values = flagged(std::move(values), is_extensive_);
        return values.size() == 1 ? ComputeOutputs{values[0]} : ComputeOutputs{.components = std::move(values)};
    }

private:
    /// So that f_ID[*] can be spelled out before the first run.
    std::size_t known_length(Job& job) const {
        const std::string_view name = names_[0];
        return name.starts_with("c_") && name.back() != ']' ? compile_compute({job}, name.substr(2)).components.size()
                                                            : 0;
    }

    std::string as_text(std::int64_t step) const {
        std::string text = shape_ == Shape::scalar ? "" : fmt::format("{} {}\n", step, result_.rows());
        for (std::size_t row = 0; row < result_.rows(); ++row) {
            append_integer(text, shape_ == Shape::scalar ? step : static_cast<std::int64_t>(row) + 1);
            append_numbers(text, result_[row], format_);
            text += '\n';
        }
        return text;
    }

    std::string as_yaml(std::int64_t step) {
        const bool is_scalar = shape_ == Shape::scalar;
        std::string text;
        if (!std::exchange(has_yaml_heading_, true) || file_.overwrites()) {
            text = is_scalar ? "keywords: ['Step', " : "keywords: [";
            for (std::size_t index = 0; index < names_.size(); ++index) {
                text += fmt::format("'{}', ", headings_.heading_of(index, names_[index]));
            }
            text += "]\ndata:\n";
        }
        text += is_scalar ? "" : fmt::format("  {}:\n", step);
        for (std::size_t row = 0; row < result_.rows(); ++row) {
            text += is_scalar ? fmt::format("  - [{}, ", step) : "  - [";
            for (const double value : result_[row]) {
                text += fmt::format("{}, ", value);
            }
            text += "]\n";
        }
        return text;
    }

    Windows windows_;
    Shape shape_;
    Names names_;
    std::vector<bool> is_extensive_;
    std::vector<std::size_t> unaveraged_;
    History history_;
    ResultFile file_;
    NumberFormat format_{" %g"};
    ColumnStyle headings_;
    bool has_yaml_heading_ = false;
    std::vector<Quantity> inputs_;
    Table sum_, result_;
};

class Correlation : public SamplingFix {
public:
    Correlation(const FixName& name, Job& job, Words& words)
        : SamplingFix(name),
          ticks_(words),
          lag_count_(words.integer("Nrepeat", 1, 100'000'000)),
          frequency_(words.integer("Nfreq", 1, Clock::last_step)),
          names_(take_inputs(job, words, Shape::scalar)) {
        std::string_view type = "auto";
        while (!words.done()) {
            const std::string_view keyword = words.choice(
                "keyword", {"type", "ave", "start", "prefactor", "file", "overwrite", "title1", "title2", "title3"});
            if (keyword == "type") {
                type = words.choice("type", {"auto", "upper", "lower", "auto/upper", "auto/lower", "full", "first"});
            } else if (keyword == "ave") {
                keeps_running_ = words.choice("kind of average", {"one", "running"}) == "running";
            } else if (keyword == "start") {
                ticks_.start = words.integer("the step", 0, Clock::last_step);
            } else if (!file_.take(keyword, words)) {
                prefactor_ = words.real("the prefactor");
            }
        }
        if (frequency_ % ticks_.every != 0 ||
            (!keeps_running_ && static_cast<std::int64_t>(lag_count_) - 1 > frequency_ / ticks_.every)) {
            words.fail_at(6, "Nfreq must be a multiple of Nevery and, with ave one, span all the lags");
        }
        const std::string products = choose_pairs(type);
        sums_ = Table(lag_count_, 1 + pairs_.size());
        samples_ = Table(lag_count_, names_.size());
        publish();
        file_.open(words, {"# Time-correlated data for fix " + id, "# Timestep Number-of-time-windows",
                           "# Index TimeDelta Ncount" + products});
    }

    Needs start(Job& job) override {
        inputs_ = compile_inputs({job}, names_, Shape::scalar);
        ticks_.resume(job.world.clock.step);
        return needs_of(inputs_);
    }

    std::optional<std::int64_t> sample_step(std::int64_t step) override { return ticks_.sample_step(step); }

    void sample(const Snapshot& now) override {
        ticks_.count(now.step);
        newest_ = (newest_ + 1) % lag_count_;
        known_ = std::min(known_ + 1, lag_count_);
        std::ranges::copy(Table::of_columns(inputs_, now).cells(), samples_[newest_].begin());
        accumulate();
        if (now.step % frequency_ != 0) {
            return;
        }
        publish();
        if (file_) {
            file_.write(as_text(now.step));
        }
        if (!keeps_running_) {
            std::ranges::fill(sums_.cells(), 0);
            known_ = 1;
            accumulate();
        }
    }

    ComputeOutputs outputs(const Scope& /*scope*/) const override {
        return {.array = columns_of(result_, result_.width())};
    }

private:
    std::string choose_pairs(std::string_view type) {
        std::string products;
        for (std::size_t early = 0; early < names_.size(); ++early) {
            for (std::size_t late = 0; late < names_.size(); ++late) {
                const std::string_view side = early == late ? "auto" : early < late ? "upper" : "lower";
                if (type == "full" || type.find(side) != std::string_view::npos || (type == "first" && early == 0)) {
                    pairs_.emplace_back(early, late);
                    products += fmt::format(" {}*{}", names_[early], names_[late]);
                }
            }
        }
        return products;
    }

    void accumulate() {
        const std::span<const double> late = samples_[newest_];
        for (std::size_t lag = 0; lag < known_; ++lag) {
            const std::span<const double> early = samples_[lag <= newest_ ? newest_ - lag : newest_ + lag_count_ - lag];
            const std::span<double> sums = sums_[lag];
            sums[0] += 1;
            for (std::size_t index = 0; index < pairs_.size(); ++index) {
                sums[1 + index] += early[pairs_[index].first] * late[pairs_[index].second];
            }
        }
    }

    void publish() {
        result_ = Table(lag_count_, 2 + pairs_.size());
        for (std::size_t lag = 0; lag < lag_count_; ++lag) {
            const double count = sums_[lag][0];
            result_.set_row(lag, {static_cast<double>(lag) * static_cast<double>(ticks_.every), count});
            for (std::size_t index = 0; count > 0 && index < pairs_.size(); ++index) {
                result_[lag][2 + index] = prefactor_ * sums_[lag][1 + index] / count;
            }
        }
    }

    std::string as_text(std::int64_t step) const {
        const NumberFormat usual(" %g"), empty(" %.1f");
        std::string text = fmt::format("{} {}\n", step, lag_count_);
        for (std::size_t lag = 0; lag < lag_count_; ++lag) {
            text += fmt::format("{} {:.0f} {:.0f}", lag + 1, result_[lag][0], result_[lag][1]);
            append_numbers(text, result_[lag].subspan(2), result_[lag][1] > 0 ? usual : empty);
            text += '\n';
        }
        return text;
    }

    Ticks ticks_;
    std::size_t lag_count_;
    std::int64_t frequency_;
    Names names_;
    std::vector<std::pair<std::size_t, std::size_t>> pairs_;  ///< The input at the earlier time, and at the later.
    bool keeps_running_ = false;
    double prefactor_ = 1;
    ResultFile file_;
    std::vector<Quantity> inputs_;
    Table samples_;  ///< A ring.
    std::size_t newest_ = 0, known_ = 0;
    Table sums_;  ///< For each lag, the count and then the products.
    Table result_;
};

class Recording : public SamplingFix {
public:
    Recording(const FixName& name, Job& job, Words& words)
        : SamplingFix(name),
          ticks_(words),
          names_(take_inputs(job, words, Shape::scalar)),
          is_extensive_(find_extensive(job, names_, Shape::scalar)),
          series_(names_.size()) {
        if (words.accept("nmax")) {
            most_ = words.integer("the length", 1);
        }
    }

    Needs start(Job& job) override {
        inputs_ = compile_inputs({job}, names_, Shape::scalar);
        ticks_.resume(job.world.clock.step);
        return needs_of(inputs_);
    }

    std::optional<std::int64_t> sample_step(std::int64_t step) override { return ticks_.sample_step(step); }

    void sample(const Snapshot& now) override {
        ticks_.count(now.step);
        const Series values = Table::of_columns(inputs_, now).cells();
        for (std::size_t index = 0; index < values.size(); ++index) {
            series_[index].push_back(values[index]);
            if (series_[index].size() > most_) {
                series_[index].pop_front();
            }
        }
    }

    ComputeOutputs outputs(const Scope& /*scope*/) const override {
        std::vector<Quantity> columns;
        for (const std::deque<double>& series : series_) {
            columns.push_back({Shape::vector, need::nothing, [&series](const Snapshot&) {
                                   return Values{.size = series.size(),
                                                 .element = [&series](std::size_t index) { return series[index]; }};
                               }});
        }
        return global_outputs(flagged(std::move(columns), is_extensive_));
    }

private:
    Ticks ticks_;
    Names names_;
    std::vector<bool> is_extensive_;
    std::size_t most_ = std::numeric_limits<std::size_t>::max();
    std::vector<Quantity> inputs_;
    std::vector<std::deque<double>> series_;
};

}  // namespace

std::unique_ptr<Fix> fix_ave_time(const FixName& name, Job& job, Words& words) {
    return std::make_unique<TimeAverage>(name, job, words);
}

std::unique_ptr<Fix> fix_ave_correlate(const FixName& name, Job& job, Words& words) {
    return std::make_unique<Correlation>(name, job, words);
}

std::unique_ptr<Fix> fix_vector(const FixName& name, Job& job, Words& words) {
    return std::make_unique<Recording>(name, job, words);
}

}  // namespace brisk::lammps
