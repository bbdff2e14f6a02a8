#include "frontend/bench/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>

#include "engine/option_names.h"

namespace brisk::bench {
namespace {

using Json = nlohmann::ordered_json;
using Cells = std::vector<std::string>;

constexpr double microseconds = 1e6;

/// Of all rows, in the order in which they first come up.
Cells stage_names(const Comparison& comparison) {
    Cells names;
    for (const Row& row : comparison.rows) {
        for (const StageTime& stage : row.measurement.value_or(Measurement{}).stages) {
            if (std::ranges::find(names, stage.name) == names.end()) {
                names.push_back(stage.name);
            }
        }
    }
    std::stable_partition(names.begin(), names.end(), [](const std::string& name) { return name != "Other"; });
    return names;
}

/// Every row has every key, with null for what it lacks.
Json record(const Row& row, const Cells& stages, BackendKind yardstick) {
    const Measurement found = row.measurement.value_or(Measurement{});
    const auto if_known = [](bool is_known, const auto& value) { return is_known ? Json(value) : Json(); };
    const bool ran = row.measurement.has_value();
    const bool has_work = found.work.pairs_computed > 0;
    Json stage_times = Json::object();
    for (const std::string& name : stages) {
        const auto stage = std::ranges::find(found.stages, name, &StageTime::name);
        stage_times[name] = stage == found.stages.end() ? Json() : Json(stage->seconds * microseconds);
    }
    return {{"backend", name_in(backend_names, row.backend)},
            {"kernel", name_in(scheme_names, row.scheme.kind)},
            {"lists", name_in(list_names, row.scheme.lists)},
            {"threads_per_list", if_known(row.scheme.threads_per_list > 0, row.scheme.threads_per_list)},
            {"steps", if_known(ran, found.steps)},
            {"us_per_step", if_known(ran, found.seconds_per_step * microseconds)},
            {"stage_us", stage_times},
            {"pairs_computed", if_known(has_work, static_cast<std::int64_t>(found.work.pairs_computed))},
            {"pairs_in_cutoff", if_known(ran, static_cast<std::int64_t>(found.pairs_in_range))},
            {"list_bytes", if_known(has_work, static_cast<std::int64_t>(found.work.list_bytes))},
            {"force_error", if_known(ran, found.force_error)},
            {"force_error_against", if_known(ran, name_in(backend_names, yardstick))},
            {"description", if_known(ran, found.description)},
            {"why_not_run", if_known(!ran, row.why_none)}};
}

Json records(const Comparison& comparison) {
    const Cells stages = stage_names(comparison);
    Json all = Json::array();
    for (const Row& row : comparison.rows) {
        all.push_back(record(row, stages, comparison.yardstick));
    }
    return all;
}

std::string csv_cell(const Json& value) {
    if (!value.is_string()) {
        return value.is_null() ? "" : value.dump();
    }
    std::ostringstream text;
    text << std::quoted(value.get<std::string>(), '"', '"');
    return text.str();
}

Cells table_cells(const Json& entry) {
    const auto cell = [](const Json& value, const char* format, double unit = 1) {
        return value.is_null() ? "-" : fmt::format(fmt::runtime(format), value.get<double>() / unit);
    };
    Cells cells{cell(entry["us_per_step"], "{:.1f}")};
    for (const Json& time : entry["stage_us"]) {
        cells.push_back(cell(time, "{:.1f}"));
    }
    const double in_range = entry["pairs_in_cutoff"];
    cells.push_back(cell(entry["pairs_computed"], "{:.0f}"));
    cells.push_back(cell(entry["pairs_in_cutoff"], "{:.0f}"));
    cells.push_back(in_range > 0 ? cell(entry["pairs_computed"], "{:.2f}", in_range) : "-");
    cells.push_back(cell(entry["list_bytes"], "{:.0f}"));
    cells.push_back(cell(entry["force_error"], "{:.1e}"));
    return cells;
}

/// What the back ends said of their first rows, and how to read the columns.
std::string table_notes(const Comparison& comparison) {
    std::string text;
    std::optional<BackendKind> described;
    for (const Row& row : comparison.rows) {
        if (row.measurement && described != row.backend) {
            text += fmt::format("{} ran on {}\n", label(row), row.measurement->description);
            described = row.backend;
        }
    }
    if (!described) {
        return "";
    }
    const bool is_reference = comparison.yardstick == BackendKind::reference;
    return fmt::format(
        "\n{} atoms. Times are microseconds for one step; the ratio is pairs computed over pairs inside the cut-off.\n"
        "Force errors are relative root mean squares, against {}.\n{}",
        comparison.atoms,
        is_reference ? "the reference back end" : "the cpu back end in double precision, as the system is large", text);
}

}  // namespace

std::string label(const Row& row) {
    const PairScheme& scheme = row.scheme;
    std::string text = fmt::format("{} {}", name_in(backend_names, row.backend), name_in(scheme_names, scheme.kind));
    if (scheme.lists != PairScheme::Lists::automatic) {
        text += fmt::format(" {}", name_in(list_names, scheme.lists));
    }
    return scheme.threads_per_list > 0 ? fmt::format("{} x{}", text, scheme.threads_per_list) : text;
}

std::string as_table(const Comparison& comparison) {
    Cells heads = stage_names(comparison);
    heads.insert(heads.begin(), {"Scheme", "Step"});
    heads.insert(heads.end(), {"Computed", "Inside", "Ratio", "List bytes", "Force error"});
    std::vector<Cells> lines{heads};
    const Json entries = records(comparison);
    for (std::size_t index = 0; index < entries.size(); ++index) {
        const Row& row = comparison.rows[index];
        Cells& cells = lines.emplace_back(row.measurement ? table_cells(entries[index]) : Cells{});
        cells.insert(cells.begin(), label(row));
    }

    std::vector<std::size_t> widths(heads.size());
    for (const Cells& cells : lines) {
        for (std::size_t column = 0; column < cells.size(); ++column) {
            widths[column] = std::max(widths[column], cells[column].size());
        }
    }
    std::string text;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const Cells& cells = lines[index];
        text += fmt::format("{:<{}}", cells[0], widths[0]);
        for (std::size_t column = 1; column < cells.size(); ++column) {
            text += fmt::format("  {:>{}}", cells[column], widths[column]);
        }
        text += cells.size() == 1 ? fmt::format("  not run: {}\n", comparison.rows[index - 1].why_none) : "\n";
    }
    return text + table_notes(comparison);
}

std::string as_json(const Comparison& comparison) {
    const Json all{{"atoms", comparison.atoms}, {"rows", records(comparison)}};
    return all.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string as_csv(const Comparison& comparison) {
    std::string text;
    for (const Json& entry : records(comparison)) {
        Cells heads, cells;
        for (const auto& field : entry.items()) {
            const Json parts = field.value().is_object() ? field.value() : Json{{"", field.value()}};
            for (const auto& part : parts.items()) {
                heads.push_back(part.key().empty() ? field.key() : field.key() + '_' + part.key());
                cells.push_back(csv_cell(part.value()));
            }
        }
        if (text.empty()) {
            text = fmt::format("{}\n", fmt::join(heads, ","));
        }
        text += fmt::format("{}\n", fmt::join(cells, ","));
    }
    return text;
}

}  // namespace brisk::bench
