#include "base/text.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <utility>
#include <vector>

namespace brisk {
namespace {

std::string_view without_plus(std::string_view token) {
    return token.size() > 1 && token[0] == '+' && token[1] != '-' ? token.substr(1) : token;
}

/// Insertions, deletions, replacements and swaps of neighbours that turn one word into the other, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    const auto same = [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); };
    std::vector<std::size_t> older(b.size() + 1), previous(b.size() + 1), row(b.size() + 1);
    std::iota(previous.begin(), previous.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (same(a[i - 1], b[j - 1]) ? 0 : 1)});
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1])) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
        older.swap(previous);
        previous.swap(row);
    }
    return previous.back();
}

}  // namespace

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && is_blank(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

bool take_symbol(std::string_view& text, char symbol) {
    text = trimmed(text);
    const bool found = text.starts_with(symbol);
    text.remove_prefix(found ? 1 : 0);
    return found;
}

std::optional<double> parse_real(std::string_view token) {
    token = without_plus(token);
    const char* const end = token.data() + token.size();
    double value = 0;
    const auto [stop, problem] = std::from_chars(token.data(), end, value);
    if (problem != std::errc::invalid_argument && stop != end && (*stop == 'D' || *stop == 'd')) {
        std::string with_e(token);
        with_e[stop - token.data()] = 'e';
        return with_e.find_first_of("dD") == std::string::npos ? parse_real(with_e) : std::nullopt;
    }
    if (problem == std::errc::invalid_argument || stop != end) {
        return std::nullopt;
    }
    if (problem == std::errc::result_out_of_range) {
        // from_chars does not say in which direction. Tables do hold numbers that underflow to zero.
        value = std::strtod(std::string(token).c_str(), nullptr);
    }
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::optional<std::int64_t> parse_integer(std::string_view token) {
    token = without_plus(token);
    const char* const end = token.data() + token.size();
    std::int64_t value = 0;
    const auto [stop, problem] = std::from_chars(token.data(), end, value);
    return problem == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

void undo_typography(std::string& text) {
    if (std::accumulate(text.begin(), text.end(), 0, [](int bits, unsigned char c) { return bits | c; }) < 0x80) {
        return;
    }
    static constexpr std::pair<std::string_view, std::string_view> replacements[] = {
        {"\u2018", "'"}, {"\u2019", "'"}, {"\u201c", "\""}, {"\u201d", "\""}, {"\u2212", "-"}, {"\u2010", "-"},
        {"\u2011", "-"}, {"\u2013", "-"}, {"\u00a0", " "},  {"\u2002", " "},  {"\u2003", " "}, {"\u2009", " "},
        {"\u202f", " "}, {"\u3000", " "}, {"\u2217", "*"},  {"\u200b", ""},   {"\ufeff", ""}};
    std::string plain;
    for (std::string_view rest = text; !rest.empty();) {
        const auto* match = std::ranges::find_if(replacements, [&](auto pair) { return rest.starts_with(pair.first); });
        const bool found = match != std::end(replacements);
        plain += found ? match->second : rest.substr(0, 1);
        rest.remove_prefix(found ? match->first.size() : 1);
    }
    text = std::move(plain);
}

std::optional<std::string_view> nearest_name(std::string_view word, std::span<const std::string_view> names) {
    std::optional<std::string_view> nearest;
    std::size_t too_far = std::min<std::size_t>(word.size() / 4, 3) + 1;
    for (const std::string_view name : names) {
        if (word.size() >= name.size() + too_far) {
            continue;
        }
        if (const std::size_t distance = edit_distance(word, name); distance < too_far) {
            too_far = distance;
            nearest = name;
        }
    }
    return nearest;
}

std::string suggest_name(std::string_view word, std::span<const std::string_view> names) {
    if (const auto nearest = nearest_name(word, names)) {
        return "the nearest name is \"" + std::string(*nearest) + '"';
    }
    constexpr std::size_t longest_useful_list = 14;
    std::string list;
    if (names.size() <= longest_useful_list) {
        for (const std::string_view name : names) {
            list += list.empty() ? "choose from: " : ", ";
            list += name;
        }
    }
    return list;
}

}  // namespace brisk
