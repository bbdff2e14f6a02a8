#include "frontend/lammps/pair/table_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "physics/number.h"

namespace brisk::lammps {

namespace {

struct Header {
    std::int64_t count = 0;
    std::string_view spacing;  ///< R, RSQ or BITMAP; empty if the rows say where they are.
    double inner = 0, outer = 0;
    std::optional<std::array<double, 2>> force_slopes;
};

struct Row {
    double distance, energy, force;
};

Header read_header(PotentialFile& file) {
    Words& words = file.next_line("a line of parameters, as in \"N 500 R 1 10\"");
    Header header;
    while (!words.done()) {
        const std::string_view keyword = words.choice("table parameter", {"N", "R", "RSQ", "BITMAP", "FPRIME"});
        if (keyword == "N") {
            header.count = words.integer("the number of rows", 2);
        } else if (keyword == "FPRIME") {
            header.force_slopes = {words.real("the force's inner slope"), words.real("the force's outer slope")};
        } else {
            header.spacing = keyword;
            header.inner = words.positive("the inner distance");
            header.outer = words.positive("the outer distance");
            if (header.outer <= header.inner) {
                words.fail("the outer distance must lie beyond the inner one");
            }
        }
    }
    if (header.count == 0) {
        words.fail_line("the parameters lack N, the number of rows");
    }
    return header;
}

double distance_of_row(const Header& header, std::int64_t index, double as_written) {
    const double share = static_cast<double>(index) / static_cast<double>(header.count - 1);
    if (header.spacing == "RSQ") {
        return std::sqrt(std::lerp(square(header.inner), square(header.outer), share));
    }
    return header.spacing == "R" ? std::lerp(header.inner, header.outer, share) : as_written;
}

std::vector<Row> read_rows(PotentialFile& file, const Header& header) {
    std::vector<Row> rows;
    std::string previous;
    for (std::int64_t index = 0; index < header.count; ++index) {
        Words& words = file.next_line("a row of the table");
        if (words.text() == std::exchange(previous, words.text())) {
            words.fail_line("this row repeats the one before it");
        }
        words.real("the row's number");
        const double distance = distance_of_row(header, index, words.real("the distance"));
        if (distance <= (rows.empty() || header.spacing == "BITMAP" ? 0 : rows.back().distance)) {
            words.fail("distances must be above zero and must rise");
        }
        rows.push_back({distance, file.energy_factor() * words.real("the energy"),
                        file.energy_factor() * words.real("the force")});
    }
    // A bitmapped table is in the order of its bits.
    std::ranges::sort(rows, {}, &Row::distance);
    if (std::ranges::adjacent_find(rows, {}, &Row::distance) != rows.end()) {
        throw InputError(fmt::format("{}: two rows of a table have the same distance", file.path()));
    }
    return rows;
}

TableSection read_section(PotentialFile& file) {
    const Header header = read_header(file);
    std::vector<double> r, energy, force;
    for (const Row& row : read_rows(file, header)) {
        r.push_back(row.distance);
        energy.push_back(row.energy);
        force.push_back(row.force);
    }
    const auto secant = [&](std::size_t k) { return (force[k + 1] - force[k]) / (r[k + 1] - r[k]); };
    const auto given = [&](std::size_t end) { return file.energy_factor() * (*header.force_slopes)[end]; };
    return {.inner = header.spacing.empty() ? r.front() : header.inner,
            .outer = header.spacing.empty() ? r.back() : header.outer,
            .energy = {r, energy, -force.front(), -force.back()},
            .force = {r, force, header.force_slopes ? given(0) : secant(0),
                      header.force_slopes ? given(1) : secant(r.size() - 2)}};
}

}  // namespace

TableSection TableReader::read(Words& command, const Units& units) {
    PotentialFile from_start(command, units);
    const std::string_view keyword = command.word("the table's keyword");
    if (!file_ || file_->path() != from_start.path() || passed_.contains(keyword) || !seek(keyword)) {
        file_ = std::move(from_start);
        passed_.clear();
        if (!seek(keyword)) {
            command.fail(fmt::format("{} has no table \"{}\"", file_->path(), keyword),
                         suggest_name(keyword, std::vector<std::string_view>(passed_.begin(), passed_.end())));
        }
    }
    return read_section(*file_);
}

bool TableReader::seek(std::string_view keyword) {
    while (const Words* line = file_->find_line()) {
        const std::string_view first = line->peek();
        const bool is_row = line->size() >= 4 && is_digit(first.front());
        const bool is_header = first == "N" && line->size() > 1;
        if (!is_row && !is_header && *passed_.emplace(first).first == keyword) {
            return true;
        }
    }
    return false;
}

}  // namespace brisk::lammps
