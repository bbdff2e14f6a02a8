#include <fmt/core.h>

#include "base/text.h"
#include "frontend/lammps/compute/table.h"
#include "frontend/lammps/formula/formula.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/script/console.h"
#include "frontend/lammps/script/formula_reader.h"
#include "frontend/lammps/script/script.h"
#include "frontend/lammps/script/variables.h"
#include "io/number_format.h"

namespace brisk::lammps {
namespace {

constexpr int most_replacements = 10'000;

struct Replacement {
    std::size_t length;
    std::string value;
};

/// `text` starts with "$(".
Replacement replace_formula(std::string_view text, const FormulaReader& read) {
    std::size_t close = 2;
    for (int depth = 1; close < text.size(); ++close) {
        depth += static_cast<int>(text[close] == '(') - static_cast<int>(text[close] == ')');
        if (depth == 0) {
            break;
        }
    }
    if (close == text.size()) {
        throw Error("\"$(\" is never closed");
    }
    const std::string_view inside = text.substr(2, close - 2);
    const std::size_t colon = inside.rfind(":%");
    const NumberFormat format(colon == std::string_view::npos ? "%.20g" : inside.substr(colon + 1));
    return {close + 1, format(read(inside.substr(0, colon), Shape::scalar)[0])};
}

/// `text` starts with "$".
Replacement replace(const Job& job, std::string_view text, const FormulaReader& read) {
    if (text.starts_with("$(")) {
        return replace_formula(text, read);
    }
    if (text.starts_with("${")) {
        const std::size_t close = text.find('}');
        if (close == std::string_view::npos) {
            throw Error("\"${\" is never closed");
        }
        return {close + 1, variable_text(job, text.substr(2, close - 2), read)};
    }
    if (text.size() == 1 || !is_name_character(text[1])) {
        throw Error("a $ must be followed by a one-letter name, {name} or (formula)");
    }
    if (job.variables.find(text.substr(1, 1)) == nullptr && text.size() > 2 && is_name_character(text[2])) {
        throw Error(fmt::format("there is no variable \"{}\"; a longer name needs braces, as in ${{name}}", text[1]));
    }
    return {2, variable_text(job, text.substr(1, 1), read)};
}

}  // namespace

std::vector<double> numbers_of(const Quantity& quantity, const Snapshot& now) {
    return quantity.shape == Shape::scalar ? Series{quantity.scalar(now)} : series_of(quantity.evaluate(now));
}

FormulaReader read_between_runs(Job& job) {
    return [&job](std::string_view formula, Shape shape) {
        const Quantity quantity = compile_formula({job, shape}, formula);
        return numbers_of(quantity, snapshot_now(job, quantity.needs));
    };
}

std::string substitute(Job& job, std::string text, bool echo) {
    return substitute(job, std::move(text), read_between_runs(job), echo);
}

std::string substitute(const Job& job, std::string text, const FormulaReader& read, bool echo) {
    int replacements = 0;
    for (std::size_t at = 0; at < text.size();) {
        if (text[at] != '$') {
            at = skip_quoted(text, at);
            continue;
        }
        if (++replacements > most_replacements || text.size() > LineReader::longest_line) {
            throw Error(
                fmt::format("the line needs over {} replacements or grows too long; does a variable hold itself?",
                            most_replacements));
        }
        // The value is scanned in its turn, so it may hold further variables.
        const Replacement replacement = replace(job, std::string_view(text).substr(at), read);
        text.replace(at, replacement.length, replacement.value);
        if (echo) {
            job.console.echo(text);
        }
    }
    return text;
}

}  // namespace brisk::lammps
