#include <fmt/core.h>

#include <algorithm>

#include "frontend/lammps/fix/fix.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/output/thermo.h"
#include "frontend/lammps/output/thermo_keywords.h"
#include "frontend/lammps/run/lost_atoms.h"
#include "frontend/lammps/run/runner.h"
#include "frontend/lammps/script/console.h"

namespace brisk::lammps {
namespace {

using Layout = Thermo::Layout;

struct Column {
    std::string heading;
    Quantity quantity;
    NumberFormat format;
};

NumberFormat usual_format(Layout layout, bool is_integer) {
    if (layout == Layout::one) {
        return NumberFormat(is_integer ? "%10d " : "% -14.8g");
    }
    if (layout == Layout::multi) {
        return NumberFormat(is_integer ? "%14d" : "%14.4f");
    }
    return NumberFormat(is_integer ? "%d" : "%.15g");
}

Column compile_column(Job& job, std::size_t index, const std::string& name) {
    const Thermo& settings = job.thermo;
    auto [heading, quantity] = compile_thermo_column(job, name);
    const bool is_integer = quantity.is_integer;
    return {settings.style.heading_of(index, heading), std::move(quantity),
            settings.style.format_of(index, is_integer).value_or(usual_format(settings.layout, is_integer))};
}

bool box_changes(const Job& job) {
    return job.world.domain.shrinks() ||
           std::ranges::any_of(job.fixes, [](const auto& fix) { return std::ranges::count(fix->box_parts, true) > 0; });
}

class ThermoOutput : public Output {
public:
    explicit ThermoOutput(Job& job)
        : console_(job.console),
          settings_(job.thermo),
          runner_(job.runner),
          run_(job.runner.window),
          schedule_(job, settings_.interval),
          watches_for_loss_(job.world.domain.has_face(Face::fixed) &&
                            settings_.on_lost_atoms == Thermo::OnLostAtoms::error) {
        for (const std::string& name : settings_.columns) {
            columns_.push_back(compile_column(job, columns_.size(), name));
        }
        if (settings_.adds_changing_volume && box_changes(job)) {
            columns_.push_back(compile_column(job, columns_.size(), "vol"));
        }
    }

    std::optional<std::int64_t> next_step(std::int64_t step) override {
        if (step == run_.first_step || step == run_.last_step) {
            return step;
        }
        if (step > run_.last_step) {
            return std::nullopt;
        }
        return std::min(schedule_.next_step(step).value_or(run_.last_step), run_.last_step);
    }

    Needs needs() const override {
        Needs all = watches_for_loss_ ? need::positions : need::nothing;
        for (const Column& column : columns_) {
            all |= column.quantity.needs;
        }
        return all;
    }

    void begin() override {
        std::string heading;
        if (settings_.layout == Layout::one) {
            for (const Column& column : columns_) {
                heading += fmt::format("{:^{}} ", column.heading, column.quantity.is_integer ? 11 : 14);
            }
            heading.back() = '\n';
        } else if (settings_.layout == Layout::yaml) {
            heading = "---\nkeywords: [";
            for (const Column& column : columns_) {
                heading += fmt::format("'{}', ", column.heading);
            }
            heading += "]\ndata:\n";
        }
        console_.write(heading);
    }

    void write(const Snapshot& now) override {
        if (watches_for_loss_) {
            refuse_lost_atoms(now);
        }
        std::vector<double> values;
        values.reserve(columns_.size());
        for (const Column& column : columns_) {
            values.push_back(column.quantity.scalar(now));
        }
        console_.write(line_of(now, values));
        if (runner_.take_thermo_row) {
            std::vector<std::string> headings;
            std::ranges::transform(columns_, std::back_inserter(headings), &Column::heading);
            runner_.take_thermo_row(now.step, headings, values);
        }
        if (settings_.flushes || now.step == run_.first_step) {
            console_.flush();
        }
    }

    void end() override {
        if (settings_.layout == Layout::yaml) {
            console_.write("...\n");
        }
    }

private:
    std::string line_of(const Snapshot& now, std::span<const double> values) const {
        const Layout layout = settings_.layout;
        std::string line = layout == Layout::yaml ? "  - [" : "";
        if (layout == Layout::multi) {
            line = fmt::format("------------ Step {:14} ----- CPU = {:12.7g} (sec) -------------", now.step,
                               now.step == run_.first_step ? 0 : run_.seconds());
        }
        for (std::size_t index = 0; index < columns_.size(); ++index) {
            const Column& column = columns_[index];
            if (layout == Layout::multi) {
                line += fmt::format("{}{:<8} = ", index % 3 == 0 ? "\n" : "", column.heading);
            }
            column.format.append(line, values[index]);
            line += layout == Layout::yaml ? ", " : " ";
        }
        if (layout == Layout::yaml) {
            return line + "]\n";
        }
        line.back() = '\n';
        return line;
    }

    Console& console_;
    const Thermo& settings_;
    const Runner& runner_;
    const RunWindow& run_;
    Schedule schedule_;
    bool watches_for_loss_;
    std::vector<Column> columns_;
};

}  // namespace

ThermoColumn compile_thermo_column(Job& job, const std::string& name) {
    const ThermoKeyword* const keyword = find_thermo_keyword(name);
    return keyword != nullptr ? ThermoColumn{std::string(keyword->heading), keyword->compile({job})}
                              : ThermoColumn{name, normalized(job, compile_formula({job}, name))};
}

std::unique_ptr<Output> make_thermo_output(Job& job) { return std::make_unique<ThermoOutput>(job); }

}  // namespace brisk::lammps
