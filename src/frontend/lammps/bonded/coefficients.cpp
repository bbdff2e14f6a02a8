#include "frontend/lammps/bonded/coefficients.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/bonded/bonded_style.h"
#include "frontend/lammps/command.h"

namespace brisk::lammps {
namespace {

constexpr int highest_multiplicity = 100;

double take_value(Words& words, const BondedParameter& parameter) {
    switch (parameter.kind) {
        case BondedParameter::positive:
            return words.positive(parameter.name);
        case BondedParameter::fraction:
            return take_fraction(words, parameter.name);
        case BondedParameter::whole:
            return static_cast<double>(words.integer(parameter.name, 0, highest_multiplicity));
        case BondedParameter::sign:
            if (const double sign = words.real(parameter.name); std::abs(sign) == 1) {
                return sign;
            }
            words.fail(fmt::format("{} must be 1 or -1", parameter.name));
        default:
            return words.real(parameter.name);
    }
}

std::vector<double> take_values(Words& words, std::span<const BondedParameter> parameters, bool is_series) {
    const auto fail = [&](std::string_view problem) {
        std::string usage = "this style takes";
        for (const BondedParameter& parameter : parameters) {
            usage +=
                fmt::format(parameter.kind == BondedParameter::optional ? fmt::runtime(" [{}]") : fmt::runtime(" {}"),
                            parameter.name);
        }
        words.fail_at(words.position(), problem, usage + (is_series ? " ..." : ""));
    };
    std::vector<double> values;
    const auto take = [&](std::span<const BondedParameter> some) {
        for (const BondedParameter& parameter : some) {
            if (!words.done()) {
                values.push_back(take_value(words, parameter));
            } else if (parameter.kind != BondedParameter::optional) {
                fail(fmt::format("{} is missing", parameter.name));
            }
        }
    };
    take(is_series ? parameters.first(1) : parameters);
    for (int term = 0; is_series && term < values[0]; ++term) {
        take(parameters.subspan(1));
    }
    if (!words.done()) {
        fail("there are too many values");
    }
    return values;
}

std::string_view take_sub_style(Words& words, const BondedTerms& terms) {
    const std::string_view name = without_accelerator(words.word("the sub-style"));
    if (name == "none") {
        return "none";
    }
    const auto found = std::ranges::find(terms.sub_styles, name);
    if (found == terms.sub_styles.end()) {
        words.fail(fmt::format("\"{}\" is not a sub-style of this hybrid", name),
                   fmt::format("it has {}", fmt::join(terms.sub_styles, " ")));
    }
    return *found;
}

/// One set of a style's coefficients.
struct Given {
    std::size_t set = 0;
    std::vector<double> values;
    double rest_value = std::numeric_limits<double>::quiet_NaN();
};

/// `title` is empty unless the words are in the section of a cross term.
Given take_set(Words& words, const BondedStyle& style, std::string_view title) {
    for (std::size_t k = 0; k < style.cross_terms.size(); ++k) {
        const CrossTerm& cross = style.cross_terms[k];
        if (title.empty() ? words.accept(cross.keyword) : title == cross.title) {
            return {k + 1, take_values(words, cross.parameters, false)};
        }
    }
    if (!title.empty()) {
        words.fail_line(fmt::format("the style {} has no such coefficients", style.name));
    }
    Given given{0, take_values(words, style.parameters, style.is_series)};
    for (std::size_t k = 0; k < style.parameters.size(); ++k) {
        if (style.parameters[k].name == "r0" || style.parameters[k].name == "theta0") {
            given.rest_value = given.values[k];
        }
    }
    return given;
}

Given take_idle_set(Words& words, const BondedTerms& terms) {
    if (terms.ignores_coefficients) {
        words.seek(words.size());
    }
    if (!terms.has_rest_values()) {
        return {};
    }
    const double rest_value = words.done() ? 0 : words.real("the rest value");
    return {0, {rest_value}, rest_value};
}

}  // namespace

const std::vector<BondedStyle>& styles_of(const BondedTerms& terms) {
    static const std::array tables{bond_styles(), angle_styles(), dihedral_styles(), improper_styles()};
    return tables[terms.name == "improper" ? 3 : terms.arity - 2];
}

const BondedStyle* find_style(const BondedTerms& terms, std::string_view name) {
    const std::vector<BondedStyle>& styles = styles_of(terms);
    const auto found = std::ranges::find(styles, name, &BondedStyle::name);
    return found == styles.end() ? nullptr : &*found;
}

void take_bonded_coefficients(Words& words, BondedTerms& terms, TypeRange types, std::string_view title) {
    if (terms.style == "none") {
        words.fail_line(fmt::format("there is no {} style yet", terms.name),
                        fmt::format("put {}_style before this", terms.name));
    }
    title = title == terms.title ? "" : title;
    const bool is_hybrid = terms.style == "hybrid";
    if ((is_hybrid && words.accept("skip")) || (terms.ignores_coefficients && !title.empty())) {
        return words.seek(words.size());
    }
    const std::string_view name = is_hybrid ? take_sub_style(words, terms) : terms.style;
    const BondedStyle* style = find_style(terms, name);
    const Given given = style != nullptr ? take_set(words, *style, title) : take_idle_set(words, terms);

    terms.coefficients.resize(terms.type_count);
    terms.rest_values.resize(terms.type_count, Given{}.rest_value);
    for (int type = types.first; type <= types.last; ++type) {
        BondedCoefficients& own = terms.coefficients[type];
        if (own.style != name) {
            own = {name};
            own.sets.resize(1 + (style != nullptr ? style->cross_terms.size() : 0));
        }
        own.sets[given.set] = given.values;
        if (given.set == 0) {
            terms.rest_values[type] = given.rest_value;
        }
    }
}

std::vector<std::string_view> coefficient_titles(const BondedTerms& terms) {
    std::vector<std::string_view> titles{terms.title};
    for (const BondedStyle& style : styles_of(terms)) {
        for (const CrossTerm& cross : style.cross_terms) {
            titles.push_back(cross.title);
        }
    }
    return titles;
}

std::string coefficient_sections(const BondedTerms& terms) {
    const auto is_complete = [](const BondedCoefficients& own) {
        return !own.style.empty() &&
               std::ranges::count(own.sets, false, &std::optional<std::vector<double>>::has_value) == 0;
    };
    if (terms.style == "hybrid" || terms.coefficients.empty() ||
        !std::ranges::all_of(terms.coefficients, is_complete)) {
        return {};
    }
    std::string text;
    for (std::size_t set = 0; set < terms.coefficients[0].sets.size(); ++set) {
        text += set == 0 ? fmt::format("\n{} Coeffs # {}\n\n", terms.title, terms.style)
                         : fmt::format("\n{} Coeffs\n\n", find_style(terms, terms.style)->cross_terms[set - 1].title);
        for (std::size_t type = 0; type < terms.coefficients.size(); ++type) {
            const std::vector<double>& values = terms.coefficients[type].sets[set].value();
            text += fmt::format("{}{}{}\n", type + 1, values.empty() ? "" : " ", fmt::join(values, " "));
        }
    }
    return text;
}

void append_bonded_commands(const BondedTerms& terms, std::vector<std::string>& commands) {
    if (terms.style == "none") {
        return;
    }
    commands.push_back(fmt::format("{}_style {} {}{}", terms.name, terms.style, fmt::join(terms.sub_styles, " "),
                                   terms.ignores_coefficients ? "nocoeff" : ""));
    for (std::size_t type = 0; type < terms.coefficients.size(); ++type) {
        const BondedCoefficients& own = terms.coefficients[type];
        for (std::size_t set = 0; set < own.sets.size(); ++set) {
            if (const std::optional<std::vector<double>>& values = own.sets[set]) {
                commands.push_back(
                    fmt::format("{}_coeff {} {} {} {}", terms.name, type + 1, terms.style == "hybrid" ? own.style : "",
                                set > 0 ? find_style(terms, own.style)->cross_terms[set - 1].keyword : "",
                                fmt::join(*values, " ")));
            }
        }
    }
}

}  // namespace brisk::lammps
