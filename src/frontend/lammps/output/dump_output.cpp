#include <fmt/core.h>
#include <omp.h>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <utility>

#include "frontend/lammps/compute/inputs.h"
#include "frontend/lammps/compute/table.h"
#include "frontend/lammps/formula/compiled_region.h"
#include "frontend/lammps/formula/formula.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/output/dump.h"
#include "io/write_lines.h"

namespace brisk::lammps {
namespace {

bool is_text_column(std::string_view name) { return name == "element" || name == "typelabel"; }

Quantity compile_atom_column(Job& job, const std::string& name) {
    return compile_input({job}, is_text_column(name) ? "type" : name, Shape::per_atom);
}

Quantity compile_local_column(Job& job, const std::string& name) {
    if (name == "index") {
        const auto index = [](const Snapshot&) {
            return Values{.element = [](std::size_t row) { return static_cast<double>(row + 1); }};
        };
        return {.shape = Shape::vector, .evaluate = index, .is_integer = true};
    }
    std::optional<Quantity> local = compile_local_input({job}, name);
    if (!local) {
        throw Error(fmt::format("a local dump needs local values, and {} has none", name));
    }
    return std::move(*local);
}

/// A formula may draw random numbers or fail, so it is worked out once, before any of the frame is written.
Values worked_out(const Values& formula, std::span<const std::uint32_t> atoms, std::size_t atom_count) {
    std::vector<double> results(atom_count);
    for (const std::uint32_t atom : atoms) {
        results[atom] = formula[atom];
    }
    return {.size = atom_count, .element = [results = std::move(results)](std::size_t atom) { return results[atom]; }};
}

class DumpOutput : public Output {
public:
    DumpOutput(Job& job, Dump& dump)
        : dump_(dump),
          schedule_(job, dump.interval),
          earliest_(std::max(dump.delay, dump.last_step == job.world.clock.step ? *dump.last_step + 1 : 0)) {
        if (dump.writes_first_step && !dump.last_step) {
            extra_step_ = job.world.clock.step;
        }
        for (const std::string& name : dump.columns) {
            add_column(job, name);
        }
        for (const std::string& name : dump.shows_thermo ? job.thermo.columns : dump.thermo_keywords) {
            needs_ |= thermo_.emplace_back(compile_thermo_column(job, name)).quantity.needs;
        }
        compile_filters(job);
    }

    std::optional<std::int64_t> next_step(std::int64_t step) override {
        step = std::max(step, earliest_);
        return step == extra_step_ ? step : schedule_.next_step(step);
    }

    Needs needs() const override { return needs_; }

    void begin() override {
        if (!dump_.file && dump_.path.find('*') == std::string::npos) {
            open(dump_.path);
        }
    }

    void write(const Snapshot& now) override {
        if (now.step < dump_.delay || (skip_ && skip_->scalar(now) != 0)) {
            return;
        }
        std::vector<std::uint32_t> rows = is_local() ? std::vector<std::uint32_t>{} : chosen(now);
        const std::vector<Values> values = column_values(now, rows);
        if (is_local()) {
            rows = local_rows(values);
        }
        sort(rows, values, now.world.atoms.ids);
        const bool has_own_file = !dump_.file;
        if (has_own_file) {
            open(path_at(now.step));
        }
        write_frame({dump_, now, rows, values, thermo_, !dump_.last_step});
        dump_.last_row_count = rows.size();
        dump_.last_step = now.step;
        if (has_own_file) {
            dump_.close();
            keep_newest_files(path_at(now.step));
        } else if (dump_.flushes) {
            dump_.file->flush();
        }
    }

private:
    struct Column {
        Quantity quantity;
        NumberFormat format;
        std::vector<std::string> texts;  ///< For each atom type, if it is a column of text.
        bool is_formula;
        std::string_view ending;
    };

    bool is_local() const { return dump_.style->name.starts_with("local"); }

    void add_column(Job& job, const std::string& name) {
        const std::size_t index = columns_.size();
        Quantity quantity = is_local() ? compile_local_column(job, name) : compile_atom_column(job, name);
        needs_ |= quantity.needs;
        // In a cfg file, mass and element have lines of their own.
        const bool stands_alone = dump_.style->name.starts_with("cfg") && index < 2;
        const auto own = is_text_column(name) ? dump_.column_style.own_format_of(index)
                                              : dump_.column_style.format_of(index, quantity.is_integer);
        const NumberFormat format = own.value_or(NumberFormat(quantity.is_integer ? "%d" : stands_alone ? "%f" : "%g"));
        const DumpPunctuation& marks = dump_.style->punctuation;
        const std::string_view ending = stands_alone                        ? " \n"
                                        : index + 1 == dump_.columns.size() ? marks.closing
                                                                            : marks.separator;
        columns_.push_back({std::move(quantity), format, texts_of(job.world, name), name.starts_with("v_"), ending});
    }

    std::vector<std::string> texts_of(const World& world, std::string_view column) const {
        if (column != "typelabel") {
            return column == "element" ? dump_.elements : std::vector<std::string>{};
        }
        if (!world.labels.is_complete(world.type_count())) {
            throw Error("the dump column typelabel needs a label for every atom type");
        }
        std::vector<std::string> labels(world.type_count());
        for (int type = 0; type < world.type_count(); ++type) {
            labels[type] = world.labels.of(type);
        }
        return labels;
    }

    std::vector<std::uint32_t> local_rows(std::span<const Values> values) const {
        std::optional<std::size_t> count;
        for (std::size_t index = 0; index < values.size(); ++index) {
            const std::size_t size = values[index].size;
            if (dump_.columns[index] != "index" && std::exchange(count, size).value_or(size) != size) {
                throw Error(fmt::format("the columns of \"{}\" differ in length", dump_.path));
            }
        }
        std::vector<std::uint32_t> rows(count.value_or(0));
        std::iota(rows.begin(), rows.end(), 0U);
        return rows;
    }

    void compile_filters(Job& job) {
        for (const Threshold& threshold : dump_.thresholds) {
            thresholded_.push_back(compile_atom_column(job, threshold.column));
            needs_ |= thresholded_.back().needs;
        }
        region_ = {{job}, dump_.region_id};
        needs_ |= region_.needs();
        if (!dump_.skip_variable.empty()) {
            skip_ = compile_formula({job}, dump_.skip_variable);
            needs_ |= skip_->needs;
        }
    }

    void open(const std::string& path) {
        dump_.file =
            std::make_unique<OutputFile>(path, dump_.appends ? OutputFile::Mode::append : dump_.fresh_file_mode);
    }

    std::string path_at(std::int64_t step) const { return with_step(dump_.path, step, dump_.step_digits); }

    void keep_newest_files(const std::string& path) {
        if (dump_.most_files > 0 && std::ranges::count(dump_.files_written, path) == 0) {
            dump_.files_written.push_back(path);
            for (; std::ssize(dump_.files_written) > dump_.most_files; dump_.files_written.pop_front()) {
                std::remove(dump_.files_written.front().c_str());
            }
        }
    }

    std::vector<std::uint32_t> chosen(const Snapshot& now) const {
        const GroupMotion members = now.motion(dump_.group, region_.at(now));
        std::vector<std::uint32_t> atoms;
        for (std::uint32_t atom = 0; atom < now.atom_count(); ++atom) {
            if (members.has(atom)) {
                atoms.push_back(atom);
            }
        }
        for (std::size_t index = 0; index < thresholded_.size(); ++index) {
            Threshold& threshold = dump_.thresholds[index];
            Values given = thresholded_[index].evaluate(now);
            given.size = now.atom_count();
            const Series values = series_of(given);
            const std::span<double> last = threshold.last ? threshold.last->values() : std::span<double>{};
            const bool knows_last = std::exchange(threshold.knows_last, true);
            std::erase_if(atoms, [&](auto atom) {
                const double bound = !threshold.last ? threshold.bound : knows_last ? last[atom] : values[atom];
                return threshold.comparison->apply(values[atom], bound) == 0;
            });
            std::copy_n(values.begin(), last.size(), last.begin());
        }
        return atoms;
    }

    std::vector<Values> column_values(const Snapshot& now, std::span<const std::uint32_t> atoms) const {
        std::vector<Values> all;
        for (const Column& column : columns_) {
            Values values = column.quantity.evaluate(now);
            all.push_back(column.is_formula ? worked_out(values, atoms, now.atom_count()) : std::move(values));
        }
        return all;
    }

    void sort(std::span<std::uint32_t> atoms, std::span<const Values> values, std::span<const std::int64_t> ids) const {
        if (dump_.sort_column == 0 && (!dump_.sorts_by_id || is_local() || std::ranges::is_sorted(ids))) {
            return;
        }
        std::vector<std::pair<double, std::uint32_t>> keyed;
        keyed.reserve(atoms.size());
        for (const std::uint32_t atom : atoms) {
            const double key =
                dump_.sorts_by_id ? static_cast<double>(ids[atom]) : values[std::abs(dump_.sort_column) - 1][atom];
            keyed.emplace_back(dump_.sort_column < 0 ? -key : key, atom);
        }
        std::ranges::sort(keyed);
        std::ranges::transform(keyed, atoms.begin(), [](const auto& entry) { return entry.second; });
    }

    void write_frame(const DumpFrame& frame) const {
        const DumpStyle& style = *dump_.style;
        if (dump_.has_heading || style.write_rows != nullptr) {
            dump_.file->write(style.heading(frame));
        }
        if (style.write_rows != nullptr) {
            return style.write_rows(frame);
        }
        write_lines(*dump_.file, frame.rows.size(), threads_, [&](std::string& text, std::size_t line) {
            const std::uint32_t row = frame.rows[line];
            text += style.punctuation.opening;
            for (std::size_t index = 0; index < columns_.size(); ++index) {
                const Column& column = columns_[index];
                if (column.texts.empty()) {
                    column.format.append(text, frame.columns[index][row]);
                } else {
                    column.format.append(text, column.texts[frame.now.world.atoms.types[row]]);
                }
                for (const char mark : column.ending) {
                    text += mark;
                }
            }
        });
        dump_.file->write(style.punctuation.footer);
    }

    Dump& dump_;
    int threads_ = omp_get_max_threads();  ///< Asked here, since the output thread does not inherit the setting.
    Schedule schedule_;
    std::int64_t earliest_;
    std::optional<std::int64_t> extra_step_;
    Needs needs_ = need::box;
    std::vector<Column> columns_;
    std::vector<ThermoColumn> thermo_;
    std::vector<Quantity> thresholded_;
    CompiledRegion region_;
    std::optional<Quantity> skip_;
};

}  // namespace

void Dump::close() {
    if (const std::unique_ptr<OutputFile> open_file = std::move(file)) {
        open_file->close();
    }
}

void Dumps::close() {
    for (const std::shared_ptr<Dump>& dump : *this) {
        dump->close();
    }
}

std::unique_ptr<Output> make_dump_output(Job& job, Dump& dump) { return std::make_unique<DumpOutput>(job, dump); }

}  // namespace brisk::lammps
