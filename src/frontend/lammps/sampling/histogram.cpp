#include <fmt/core.h>

#include <cmath>

#include "frontend/lammps/sampling/sampling_fix.h"

namespace brisk::lammps {
namespace {

constexpr double huge = 1e20;

class Histogram : public SamplingFix {
public:
    Histogram(const FixName& name, Job& job, Words& words)
        : SamplingFix(name),
          windows_(words),
          lo_(words.real("the lower bound")),
          hi_(words.real("the upper bound")),
          inner_bins_(words.integer("the number of bins", 1, 100'000'000)),
          mode_(shape_by_mode(words)),
          names_(take_inputs(job, words, mode_, motion_attributes)) {
        if (hi_ <= lo_) {
            words.fail_at(8, "the upper bound must be above the lower one");
        }
        if (is_weighted() && names_.size() != 2) {
            words.fail("this style takes two inputs: the values and their weights");
        }
        while (!words.done()) {
            const std::string_view keyword =
                words.choice("keyword", {"mode", "kind", "file", "append", "ave", "start", "beyond", "overwrite",
                                         "title1", "title2", "title3"});
            if (keyword == "mode") {
                words.choice("mode", {"scalar", "vector"});
            } else if (keyword == "kind") {
                kind_ = words.choice("kind", {"global", "peratom", "local"});
            } else if (keyword == "ave") {
                history_.take(words);
            } else if (keyword == "start") {
                windows_.start = words.integer("the step", 0, Clock::last_step);
            } else if (!file_.take(keyword, words)) {
                const std::string_view beyond = words.choice("setting", {"ignore", "end", "extra"});
                ignores_beyond_ = beyond == "ignore";
                outer_bins_ = beyond == "extra" ? 1 : 0;
            }
        }
        result_ = Table(bin_count(), 3);
        for (std::size_t bin = 0; bin < bin_count(); ++bin) {
            const double middle = static_cast<double>(bin) + 0.5 - static_cast<double>(outer_bins_);
            result_[bin][0] = std::clamp(lo_ + middle * width(), lo_, hi_);
        }
        file_.open(words, {"# Histogrammed data for fix " + id,
                           "# TimeStep Number-of-bins Total-counts Missing-counts Min-value Max-value",
                           "# Bin Coord Count Count/Total"});
    }

    Needs start(Job& job) override {
        inputs_.clear();
        for (const std::string& name : names_) {
            inputs_.push_back(compile(job, name));
            if ((inputs_.back().shape == Shape::per_atom) != (inputs_[0].shape == Shape::per_atom)) {
                throw Error("either all inputs or none must have per-atom values");
            }
        }
        windows_.resume(job.world.clock.step);
        return needs_of(inputs_);
    }

    std::optional<std::int64_t> sample_step(std::int64_t step) override { return windows_.sample_step(step); }

    void sample(const Snapshot& now) override {
        if (windows_.is_at_start()) {
            tally_ = Table(1, first_bin + bin_count());
            tally_.set_row(0, {0, 0, huge, -huge});
        }
        const Values weights = is_weighted() ? inputs_[1].evaluate(now) : Values{1};
        for (const Quantity& input : std::span(inputs_).first(is_weighted() ? 1 : inputs_.size())) {
            const Values values = input.evaluate(now);
            if (weights.element && weights.size != values.size) {
                throw Error(fmt::format("there are {} values, but {} weights", values.size, weights.size));
            }
            for (std::size_t index = 0; index < (input.shape == Shape::scalar ? 1 : values.size); ++index) {
                if (input.shape != Shape::per_atom || now.world.atoms.in(index, group)) {
                    enter(values[index], weights[index]);
                }
            }
        }
        if (windows_.count(now.step)) {
            publish(now.step);
        }
    }

    ComputeOutputs outputs(const Scope& /*scope*/) const override {
        ComputeOutputs all{.array = columns_of(result_, 3)};
        for (const double& value : summary_) {
            all.components.push_back(scalar_quantity(need::nothing, [&value](const Snapshot&) { return value; }));
        }
        return all;
    }

private:
    /// The cells of a tally.
    enum Cell : std::size_t { counted, missed, least, greatest, first_bin };

    bool is_weighted() const { return style.ends_with("weight"); }
    std::size_t bin_count() const { return inner_bins_ + 2 * outer_bins_; }
    double width() const { return (hi_ - lo_) / static_cast<double>(inner_bins_); }

    Quantity compile(Job& job, const std::string& name) const {
        if (std::optional<Quantity> local = compile_local_input({job}, name)) {
            return std::move(*local);
        }
        if (kind_ != "global") {
            // In this scope, a vector-style variable or a global array would be refused.
            try {
                return compile_input({job}, name, Shape::per_atom);
            } catch (const Error&) {
                if (!kind_.empty() || !is_reference(name)) {
                    throw;
                }
            }
        }
        return compile_input({job}, name, mode_);
    }

    void enter(double value, double weight) {
        const std::span<double> cells = tally_[0];
        cells[least] = std::min(cells[least], value);
        cells[greatest] = std::max(cells[greatest], value);
        if (ignores_beyond_ && (value < lo_ || value > hi_)) {
            cells[missed] += weight;
            return;
        }
        const double place = (value - lo_) * (1 / width());
        const auto last = static_cast<double>(bin_count() - 1);
        const double bin = value < lo_ ? 0 : std::min(std::floor(place) + static_cast<double>(outer_bins_), last);
        cells[first_bin + static_cast<std::size_t>(bin)] += weight;
        cells[counted] += weight;
    }

    void publish(std::int64_t step) {
        lowest_ = std::min(lowest_, tally_[0][least]);
        highest_ = std::max(highest_, tally_[0][greatest]);
        const std::span<const double> sum = history_.add(std::move(tally_))[0];
        if (!history_.recent().empty()) {
            lowest_ = huge;
            highest_ = -huge;
        }
        for (const Table& tally : history_.recent()) {
            lowest_ = std::min(lowest_, tally[0][least]);
            highest_ = std::max(highest_, tally[0][greatest]);
        }
        summary_ = {sum[counted], sum[missed], lowest_, highest_};

        const NumberFormat format(" %g");
        std::string text =
            fmt::format("{} {} {} {} {} {}\n", step, bin_count(), sum[counted], sum[missed], lowest_, highest_);
        for (std::size_t bin = 0; bin < bin_count(); ++bin) {
            result_[bin][1] = sum[first_bin + bin];
            result_[bin][2] = sum[counted] != 0 ? sum[first_bin + bin] / sum[counted] : 0;
            if (file_) {
                text += std::to_string(bin + 1);
                append_numbers(text, result_[bin], format);
                text += '\n';
            }
        }
        if (file_) {
            file_.write(text);
        }
    }

    Windows windows_;
    double lo_, hi_;
    std::size_t inner_bins_, outer_bins_ = 0;  ///< The latter at each end.
    Shape mode_;
    Names names_;
    std::string kind_;
    bool ignores_beyond_ = true;
    History history_;
    ResultFile file_;
    std::vector<Quantity> inputs_;
    Table tally_, result_;
    double lowest_ = huge, highest_ = -huge;
    std::array<double, first_bin> summary_{};
};

}  // namespace

std::unique_ptr<Fix> fix_ave_histo(const FixName& name, Job& job, Words& words) {
    return std::make_unique<Histogram>(name, job, words);
}

}  // namespace brisk::lammps
