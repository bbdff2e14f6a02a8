#include "io/number_format.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdio>

#include "base/error.h"
#include "base/text.h"

namespace brisk {
namespace {

constexpr int widest_field = 200;
constexpr std::string_view conversions = "dieEfFgGs";

/// Every power of ten that a double holds exactly.
constexpr std::array<double, 23> powers_of_ten = [] {
    std::array<double, 23> powers{1};
    for (std::size_t i = 1; i < powers.size(); ++i) {
        powers[i] = 10 * powers[i - 1];
    }
    return powers;
}();

/// Appends what %.{precision}g would. Returns false, with nothing appended, where that needs an exponent or where one
/// multiplication cannot settle the last digit.
bool append_short_general(std::string& text, double value, int precision) {
    const double size = std::abs(value);
    if (precision > 12 || !(size >= 1e-4 && size < powers_of_ten[precision] - 1)) {
        return false;
    }
    // 1233 / 4096 is log10(2): the estimate is the decimal exponent or one less.
    const int binary_exponent = static_cast<int>(std::bit_cast<std::uint64_t>(size) >> 52) - 1023;
    int decimals = precision - 1 - ((binary_exponent * 1233) >> 12);
    if (size * powers_of_ten[decimals] >= powers_of_ten[precision]) {
        --decimals;
    }
    const double scaled = size * powers_of_ten[decimals];
    auto digits = static_cast<std::int64_t>(scaled);
    const double excess = scaled - static_cast<double>(digits) - 0.5;
    if (std::abs(excess) < scaled * 1e-15) {
        return false;
    }
    digits += excess > 0 ? 1 : 0;
    for (; decimals > 0 && digits % 10 == 0; --decimals) {
        digits /= 10;
    }

    std::array<char, 24> buffer;
    char* first = buffer.data() + buffer.size();
    for (int place = 0; digits > 0 || place <= decimals; ++place, digits /= 10) {
        if (place == decimals && place > 0) {
            *--first = '.';
        }
        *--first = static_cast<char>('0' + digits % 10);
    }
    if (value < 0) {
        *--first = '-';
    }
    text.append(first, buffer.data() + buffer.size() - first);
    return true;
}

/// Moves plain text from the front of `format` up to its first conversion.
std::string take_literal(std::string_view& format) {
    std::string literal;
    while (!format.empty() && (format[0] != '%' || format.starts_with("%%"))) {
        literal += format[0];
        format.remove_prefix(format[0] == '%' ? 2 : 1);
    }
    return literal;
}

std::string_view take_any_of(std::string_view& format, std::string_view characters) {
    const std::string_view taken = format.substr(0, format.find_first_not_of(characters));
    format.remove_prefix(taken.size());
    return taken;
}

int take_count(std::string_view& format) {
    const std::string_view digits = take_any_of(format, "0123456789");
    return digits.size() > 3 ? widest_field + 1 : static_cast<int>(parse_integer(digits).value_or(0));
}

}  // namespace

NumberFormat::NumberFormat(std::string_view format) {
    std::string_view rest = format;
    before_ = take_literal(rest);
    rest.remove_prefix(rest.empty() ? 0 : 1);
    const std::string_view flags = take_any_of(rest, "-+ #0");
    width_ = take_count(rest);
    if (take_any_of(rest, ".") == ".") {
        precision_ = take_count(rest);
    }
    take_any_of(rest, "l");
    conversion_ = rest.empty() ? '%' : rest[0];
    rest.remove_prefix(rest.empty() ? 0 : 1);
    after_ = take_literal(rest);
    if (conversions.find(conversion_) == std::string_view::npos || !rest.empty() ||
        std::max(width_, precision_) > widest_field) {
        throw Error(fmt::format("\"{}\" is not a format for one value, such as %.8g, %12.4f or %d", format));
    }

    left_aligned_ = flags.find('-') != std::string_view::npos;
    plain_ = flags.find_first_not_of('-') == std::string_view::npos;
    conversion_ = conversion_ == 'i' ? 'd' : conversion_;
    for_printf_ = fmt::format("%{}*.*{}{}", flags, conversion_ == 'd' ? "ll" : "", conversion_);
}

void NumberFormat::append_number(std::string& text, double value) const {
    if (conversion_ == 's' || (conversion_ == 'd' && !(std::abs(value) < 9e18))) {
        return append_exact(text, value);
    }
    if (plain_ && conversion_ == 'd' && precision_ < 0) {
        return append_integer(text, static_cast<std::int64_t>(value));
    }
    const int precision = precision_ < 0 ? 6 : precision_;
    if (plain_ && conversion_ == 'g' && append_short_general(text, value, std::max(precision, 1))) {
        return;
    }
    std::array<char, 320 + widest_field> buffer;
    char* const first = buffer.data();
    if (plain_ && conversion_ >= 'e' && conversion_ <= 'g') {
        const auto style = conversion_ == 'g'   ? std::chars_format::general
                           : conversion_ == 'f' ? std::chars_format::fixed
                                                : std::chars_format::scientific;
        text.append(first, std::to_chars(first, first + buffer.size(), value, style, precision).ptr - first);
    } else if (conversion_ == 'd') {
        const auto whole = static_cast<long long>(value);
        text.append(first, std::snprintf(first, buffer.size(), for_printf_.c_str(), width_, precision_, whole));
    } else {
        text.append(first, std::snprintf(first, buffer.size(), for_printf_.c_str(), width_, precision_, value));
    }
}

void NumberFormat::pad(std::string& text, std::size_t start) const {
    if (const std::size_t end = start + width_; text.size() < end) {
        text.insert(left_aligned_ ? text.size() : start, end - text.size(), ' ');
    }
}

void NumberFormat::append(std::string& text, double value) const {
    if (!before_.empty()) {
        text += before_;
    }
    const std::size_t start = text.size();
    append_number(text, value);
    pad(text, start);
    if (!after_.empty()) {
        text += after_;
    }
}

void NumberFormat::append(std::string& text, std::string_view word) const {
    text += before_;
    const std::size_t start = text.size();
    text += word;
    pad(text, start);
    text += after_;
}

std::string NumberFormat::operator()(double value) const {
    std::string text;
    append(text, value);
    return text;
}

void append_exact(std::string& text, double value) {
    std::array<char, 32> buffer;
    const double size = std::abs(value);
    const bool moderate = size == 0 || (size >= 1e-4 && size < 1e16);
    const auto style = moderate ? std::chars_format::fixed : std::chars_format::scientific;
    text.append(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value, style).ptr - buffer.data());
}

void append_integer(std::string& text, std::int64_t value) {
    std::array<char, 24> buffer;
    text.append(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value).ptr - buffer.data());
}

}  // namespace brisk
