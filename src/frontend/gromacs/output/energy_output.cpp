#include "frontend/gromacs/output/energy_output.h"

#include <fmt/core.h>

#include "frontend/gromacs/output/schedule.h"
#include "io/checkpoint.h"

namespace brisk::gromacs {
namespace {

using Section = EnergyTerms::Section;

constexpr std::int64_t no_step = -1;

std::vector<std::size_t> columns_of(const EnergyTerms& terms, Section section) {
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < terms.names().size(); ++column) {
        if (terms.section(column) == section) {
            columns.push_back(column);
        }
    }
    return columns;
}

/// Rows of `width` numbers, each under a row of names if `is_named`. Empty if the section is.
std::string table(const EnergyTerms& terms, Section section, std::span<const double> values, std::size_t width,
                  bool is_named) {
    const std::vector<std::size_t> columns = columns_of(terms, section);
    std::string text;
    for (std::size_t first = 0; first < columns.size(); first += width) {
        std::string names;
        std::string numbers;
        for (const std::size_t column : std::span(columns).subspan(first, std::min(width, columns.size() - first))) {
            const EnergyName& name = terms.names()[column];
            names += fmt::format(" {:>14}", name.unit == "bar" ? name.name + " (bar)" : name.name);
            numbers += fmt::format("{:15.5e}", values[column]);
        }
        text += is_named ? fmt::format("{}\n{}\n", names, numbers) : numbers + '\n';
    }
    return text.empty() ? text : text + '\n';
}

std::string energy_table(const EnergyTerms& terms, std::span<const double> values) {
    return "   Energies (kJ/mol)\n" + table(terms, Section::energies, values, 5, true);
}

/// A row for each pair of groups. The columns' names are "term:pair".
std::string group_table(const EnergyTerms& terms, std::span<const double> values) {
    std::string heading = "  Epot (kJ/mol)";
    std::string rows;
    for (const std::size_t column : columns_of(terms, Section::group_pairs)) {
        const std::string& name = terms.names()[column].name;
        const std::string term = name.substr(0, name.find(':'));
        if (term == "Coul-SR") {
            rows += fmt::format("\n{:>15}", name.substr(term.size() + 1));
        }
        if (heading.find(term) == std::string::npos) {
            heading += fmt::format("{:>15}", term);
        }
        rows += fmt::format("{:15.5e}", values[column]);
    }
    return rows.empty() ? rows : heading + rows + "\n\n";
}

std::string averages(const EnergyTerms& terms, const SampleSums& sums, std::int64_t steps) {
    std::vector<double> means(terms.names().size());
    for (std::size_t column = 0; column < means.size(); ++column) {
        means[column] = sums.mean(column);
    }
    std::string text = fmt::format("\t<====  A V E R A G E S  ====>\n\n\tStatistics over {} steps using {} frames\n\n",
                                   steps, sums.count());
    text += energy_table(terms, means) + table(terms, Section::box, means, 5, true);
    if (const std::string virial = table(terms, Section::virial, means, 3, false); !virial.empty()) {
        text += "   Total Virial (kJ/mol)\n" + virial;
        text += "   Pressure (bar)\n" + table(terms, Section::pressure, means, 3, false);
    }
    return text + group_table(terms, means) + table(terms, Section::temperatures, means, 5, true);
}

}  // namespace

EnergyOutput::EnergyOutput(const Destination& destination, std::size_t real_size, const RunInput& input,
                           const Model& model, RunKind kind, Log& log)
    : model_(model),
      log_(log),
      kind_(kind),
      terms_(input, model, kind),
      file_(destination),
      real_size_(real_size),
      sample_interval_(input.parameters.nstcalcenergy),
      file_interval_(input.parameters.nstenergy),
      log_interval_(input.parameters.nstlog),
      first_step_(model.state.step) {
    if (!destination.mark) {
        append_edr_names(buffer_, terms_.names());
        file_.write(buffer_.bytes());
    }
}

std::vector<std::string> EnergyOutput::term_names() const {
    std::vector<std::string> names;
    for (const EnergyName& name : terms_.names()) {
        names.push_back(name.name);
    }
    return names;
}

void EnergyOutput::save(Checkpoint& checkpoint) const {
    checkpoint.set("energies/terms", term_names());
    checkpoint.set_integer("energies/number_size", static_cast<std::int64_t>(real_size_));
    checkpoint.set("energies/steps",
                   Checkpoint::Integers{first_step_, step_.value_or(no_step), step_in_file_.value_or(no_step),
                                        step_in_log_.value_or(no_step)});
    checkpoint.set_real("energies/time", time_);
    checkpoint.set("energies/values", values_);
    since_last_frame_.save(checkpoint, "energies/since_last_frame/");
    whole_run_.save(checkpoint, "energies/whole_run/");
    if (first_conserved_) {
        checkpoint.set("energies/first_conserved", Checkpoint::Reals{first_conserved_->time, first_conserved_->value});
    }
}

void EnergyOutput::restore(const Checkpoint& checkpoint) {
    if (checkpoint.texts("energies/terms") != term_names()) {
        throw Error(fmt::format("{}: the run had other energy terms, so its files cannot be appended to; use -noappend",
                                checkpoint.path()));
    }
    // Readers take the size from the first frame.
    real_size_ = checkpoint.integer("energies/number_size", 4, 8) == 8 ? sizeof(double) : sizeof(float);
    const Checkpoint::Integers& steps = checkpoint.integers_within("energies/steps", no_step, model_.state.step, 4);
    const auto known = [](std::int64_t step) { return step == no_step ? std::nullopt : std::optional(step); };
    first_step_ = steps[0];
    step_ = known(steps[1]);
    step_in_file_ = known(steps[2]);
    step_in_log_ = known(steps[3]);
    time_ = checkpoint.real("energies/time");
    values_ = checkpoint.reals("energies/values", terms_.names().size());
    terms_.resume(values_);
    since_last_frame_.restore(checkpoint, "energies/since_last_frame/", values_.size());
    whole_run_.restore(checkpoint, "energies/whole_run/", values_.size());
    if (checkpoint.has("energies/first_conserved")) {
        const Checkpoint::Reals& sample = checkpoint.reals("energies/first_conserved", 2);
        first_conserved_ = {sample[0], sample[1]};
    }
}

std::optional<std::int64_t> EnergyOutput::next_step(std::int64_t step) const {
    return step == first_step_ ? step : next_due(step, {sample_interval_, file_interval_, log_interval_});
}

void EnergyOutput::observe(const Frame& frame) {
    const std::int64_t step = frame.state.step;
    take(frame, time_of(model_.protocol, step), is_due(step, sample_interval_));
    if (is_due(step, file_interval_)) {
        write_to_file();
    }
    if (is_due(step, log_interval_) || step == first_step_) {
        write_to_log();
    }
}

void EnergyOutput::record(const Frame& frame, double time, bool is_logged) {
    if (!step_) {
        first_step_ = frame.state.step;
    }
    take(frame, time, true);
    write_to_file();
    if (is_logged) {
        write_to_log();
    }
}

void EnergyOutput::record_last(const Frame& frame) {
    if (step_ != frame.state.step) {
        take(frame, time_of(model_.protocol, frame.state.step), false);
    }
    if (step_in_file_ != step_) {
        write_to_file();
    }
}

void EnergyOutput::close() {
    file_.close();
    if (step_in_log_ != step_) {
        write_to_log();
    }
    if (kind_ != RunKind::minimisation && whole_run_.count() > 0) {
        const std::int64_t steps = kind_ == RunKind::rerun ? whole_run_.count() : step_.value_or(0) - first_step_ + 1;
        log_.write(drift() + averages(terms_, whole_run_, steps));
    }
}

void EnergyOutput::take(const Frame& frame, double time, bool counts) {
    step_ = frame.state.step;
    time_ = time;
    terms_.evaluate(frame, values_);
    if (counts) {
        since_last_frame_.add(values_);
        whole_run_.add(values_);
    }
    if (const std::optional<std::size_t> column = terms_.conserved(); column && !first_conserved_) {
        first_conserved_ = {time, values_[*column]};
    }
}

void EnergyOutput::write_to_file() {
    const std::int64_t step = step_.value_or(0);
    const bool is_dynamics = kind_ == RunKind::dynamics;
    buffer_.clear();
    append_edr_frame(buffer_,
                     {.step = step,
                      .time = time_,
                      .time_step = is_dynamics ? model_.protocol.time_step : 0,
                      .values = values_,
                      .steps_covered = is_dynamics ? step - step_in_file_.value_or(first_step_ - 1) : 1,
                      .sums = since_last_frame_},
                     real_size_);
    file_.write(buffer_.bytes());
    since_last_frame_.clear();
    step_in_file_ = step;
}

void EnergyOutput::write_to_log() {
    log_.write(fmt::format("{:>15}{:>15}\n{:15}{:15.5f}\n\n{}", "Step", "Time", step_.value_or(0), time_,
                           energy_table(terms_, values_)));
    step_in_log_ = step_;
}

std::string EnergyOutput::drift() const {
    const std::optional<std::size_t> column = terms_.conserved();
    if (!column || !first_conserved_ || time_ == first_conserved_->time) {
        return {};
    }
    const double length = time_ - first_conserved_->time;
    const auto atoms = static_cast<double>(model_.system.atom_count());
    return fmt::format(
        "Energy conservation over {:g} ps, time {:g} to {:g} ps\n  Conserved energy drift: {:.2e} kJ/mol/ps per "
        "atom\n\n",
        length, first_conserved_->time, time_, (values_[*column] - first_conserved_->value) / (length * atoms));
}

}  // namespace brisk::gromacs
