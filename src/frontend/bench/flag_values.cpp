#include "frontend/bench/flag_values.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace brisk::bench {

std::int64_t whole_number(std::string_view name, std::string_view text, std::int64_t least, std::int64_t most) {
    const std::optional<std::int64_t> value = parse_integer(text);
    if (!value || *value < least || *value > most) {
        throw Error(fmt::format("{} takes a whole number from {} to {}, not \"{}\"", name, least, most, text));
    }
    return *value;
}

double positive_number(std::string_view name, std::string_view text) {
    const double value = parse_real(text).value_or(0);
    if (value <= 0) {
        throw Error(fmt::format("{} takes a number above zero, not \"{}\"", name, text));
    }
    return value;
}

double non_negative_number(std::string_view name, std::string_view text) {
    const double value = parse_real(text).value_or(-1);
    if (value < 0) {
        throw Error(fmt::format("{} takes a number from zero up, not \"{}\"", name, text));
    }
    return value;
}

std::vector<FlagValue> take_flags(std::vector<std::string>& arguments, std::span<const std::string_view> names) {
    std::vector<FlagValue> taken;
    std::vector<std::string> others;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const std::string& word = arguments[index];
        if (const auto name = std::ranges::find(names, word); name != names.end()) {
            if (++index == arguments.size()) {
                throw Error(fmt::format("{} needs a value", word));
            }
            taken.push_back({static_cast<std::size_t>(name - names.begin()), arguments[index]});
        } else if (word.starts_with('-') && !word.starts_with("--") && word != "-h" && !parse_real(word)) {
            throw Error(fmt::format("unknown flag \"{}\"; {}", word, suggest_name(word, names)));
        } else {
            others.push_back(word);
        }
    }
    arguments = std::move(others);
    return taken;
}

}  // namespace brisk::bench
