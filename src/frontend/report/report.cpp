#include "frontend/report/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <numeric>

#include "frontend/report/log_contents.h"
#include "frontend/report/page_files.h"
#include "frontend/report/statistics.h"
#include "io/output_file.h"

namespace brisk::report {
namespace {

using nlohmann::json;

constexpr std::size_t most_points = 2000;

/// All of a short series; of a long one, the first and last, and the lowest and highest of each stretch.
json points_of(std::span<const double> x, std::span<const double> y) {
    const std::size_t stretch = y.size() <= most_points ? 1 : 2 * y.size() / most_points + 1;
    std::vector<std::size_t> kept{0};
    for (std::size_t first = 0; first < y.size(); first += stretch) {
        const auto [low, high] = std::minmax_element(&y[first], y.data() + std::min(first + stretch, y.size()));
        kept.insert(kept.end(), {static_cast<std::size_t>(std::min(low, high) - y.data()),
                                 static_cast<std::size_t>(std::max(low, high) - y.data())});
    }
    kept.push_back(y.size() - 1);
    kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
    json points = json::array();
    for (const std::size_t index : kept) {
        points.push_back({x[index], y[index]});
    }
    return points;
}

const Column* first_of(const LoggedRun& run, std::initializer_list<std::string_view> headings) {
    for (const std::string_view heading : headings) {
        if (const auto found = std::ranges::find(run.columns, heading, &Column::heading); found != run.columns.end()) {
            return &*found;
        }
    }
    return nullptr;
}

json describe_run(const LoggedRun& run, double skipped_share) {
    const std::size_t rows = run.columns.empty() ? 0 : run.columns[0].values.size();
    json described{{"finished", run.is_finished},
                   {"settings", json::array()},
                   {"stages", json::array()},
                   {"series", json::array()},
                   {"rows", rows}};
    for (const auto& [name, value] : run.settings) {
        described["settings"].push_back(json::array({name, value}));
    }
    for (const auto& [name, seconds] : run.stage_seconds) {
        described["stages"].push_back(json::array({name, seconds}));
    }
    if (rows == 0) {
        return described;
    }
    Column counted{"Row", std::vector<double>(rows)};
    std::iota(counted.values.begin(), counted.values.end(), 1);
    const Column* const clock = first_of(run, {"Time", "Step"});
    const Column& axis = clock != nullptr ? *clock : counted;
    const std::size_t skipped = std::min(static_cast<std::size_t>(skipped_share * static_cast<double>(rows)), rows - 1);
    const auto used = [&](const Column& column) { return std::span{column.values}.subspan(skipped); };
    described["axis"] = axis.heading;
    described["skipped"] = skipped;
    for (const Column& column : run.columns) {
        if (column.heading != "Time" && column.heading != "Step") {
            const SeriesSummary summary = summarise(used(column));
            described["series"].push_back({{"name", column.heading},
                                           {"mean", summary.mean},
                                           {"deviation", summary.deviation},
                                           {"error", summary.error ? json(*summary.error) : json()},
                                           {"points", points_of(axis.values, column.values)}});
        }
    }
    const Column* const conserved = first_of(run, {"Conserved En.", "Econserve"});
    if (const Column* energy = conserved != nullptr ? conserved : first_of(run, {"Total Energy", "TotEng"})) {
        if (const std::optional<double> drift = slope(used(axis), used(*energy))) {
            described["drift"] = {{"name", energy->heading}, {"slope", *drift}, {"conserved", conserved != nullptr}};
        }
    }
    return described;
}

/// No text in it can end the element that holds it.
std::string inert_json(const json& data) {
    std::string text;
    for (const char letter : data.dump(-1, ' ', false, json::error_handler_t::replace)) {
        text += letter == '<' ? "\\u003c" : std::string_view(&letter, 1);
    }
    return text;
}

}  // namespace

std::string write_report(const ReportOptions& options) {
    if (plot_library.empty()) {
        throw Error("this build has no plotting library; install dygraphs (libjs-dygraphs), and build again");
    }
    std::string path = options.page.empty() ? options.log + ".html" : options.page;
    if (std::error_code ignored; std::filesystem::equivalent(path, options.log, ignored)) {
        throw Error(fmt::format("\"{}\" is the log, and would be overwritten by the page", path));
    }
    const LogContents contents = read_log(options.log);
    json data{{"title", options.log}, {"warnings", contents.warnings}, {"runs", json::array()}};
    for (const LoggedRun& run : contents.runs) {
        data["runs"].push_back(describe_run(run, options.skipped_share));
    }
    OutputFile page(path, OutputFile::Mode::replace);
    page.write(
        fmt::format("{}<style>{}</style>\n<script id=\"data\" "
                    "type=\"application/json\">{}</script>\n<script>{}\n</script>\n<script>{}</script>\n",
                    page_markup, plot_style, inert_json(data), plot_library, page_script));
    page.close();
    return path;
}

}  // namespace brisk::report
