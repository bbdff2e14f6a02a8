#include <fmt/core.h>
#include <omp.h>

#include <algorithm>
#include <cstdio>

#include "frontend/lammps/formula/compiled_region.h"
#include "frontend/lammps/formula/formula.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/output/dump.h"
#include "io/write_lines.h"

namespace brisk::lammps {
namespace {

Quantity compile_column(Job& job, const std::string& name) {
    Quantity quantity = compile_formula({job, Shape::per_atom}, name == "element" ? "type" : name);
    if (quantity.shape != Shape::per_atom) {
        throw Error(fmt::format("a dump needs per-atom values, and {} has none", name));
    }
    return quantity;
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
            const std::size_t index = columns_.size();
            Quantity quantity = compile_column(job, name);
            const bool is_text = name == "element";
            const auto own = is_text ? dump.column_style.own_format_of(index)
                                     : dump.column_style.format_of(index, quantity.is_integer);
            const NumberFormat format = own.value_or(NumberFormat(quantity.is_integer ? "%d" : "%g"));
            needs_ |= quantity.needs;
            columns_.push_back({std::move(quantity), format, is_text, name.starts_with("v_")});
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
        std::vector<std::uint32_t> atoms = chosen(now);
        const std::vector<Values> values = column_values(now, atoms);
        sort(atoms, values, now.world.atoms.ids);
        const bool has_own_file = !dump_.file;
        if (has_own_file) {
            open(path_at(now.step));
        }
        write_frame(now, atoms, values);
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
        bool is_text;
        bool is_formula;
    };

    void compile_filters(Job& job) {
        for (const Threshold& threshold : dump_.thresholds) {
            thresholded_.push_back(compile_column(job, threshold.column));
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
            const Threshold& threshold = dump_.thresholds[index];
            const Values values = thresholded_[index].evaluate(now);
            std::erase_if(atoms,
                          [&](auto atom) { return threshold.comparison->apply(values[atom], threshold.bound) == 0; });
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
        if (dump_.sort_column == 0 && (!dump_.sorts_by_id || std::ranges::is_sorted(ids))) {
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

    void write_frame(const Snapshot& now, std::span<const std::uint32_t> atoms, std::span<const Values> values) const {
        if (dump_.has_heading) {
            dump_.file->write(dump_.style->heading({dump_, now, atoms.size(), !dump_.last_step}));
        }
        write_lines(*dump_.file, atoms.size(), threads_, [&](std::string& text, std::size_t line) {
            const std::uint32_t atom = atoms[line];
            for (std::size_t index = 0; index < columns_.size(); ++index) {
                const Column& column = columns_[index];
                if (column.is_text) {
                    column.format.append(text, dump_.elements[now.world.atoms.types[atom]]);
                } else {
                    column.format.append(text, values[index][atom]);
                }
                text += ' ';
            }
            text.back() = '\n';
        });
    }

    Dump& dump_;
    int threads_ = omp_get_max_threads();  ///< Asked here, since the output thread does not inherit the setting.
    Schedule schedule_;
    std::int64_t earliest_;
    std::optional<std::int64_t> extra_step_;
    Needs needs_ = need::box;
    std::vector<Column> columns_;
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
