#include "base/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace brisk {
namespace {

constexpr std::size_t shown_width = 160;

std::string shortened(std::string_view word) {
    constexpr std::size_t longest = 60;
    return word.size() > longest ? std::string(word.substr(0, longest)) + "..." : std::string(word);
}

/// Columns that UTF-8 text takes on a terminal.
std::size_t width_of(std::string_view text) {
    return std::ranges::count_if(text, [](unsigned char c) { return (c & 0xc0) != 0x80; });
}

std::string number_advice(std::string_view word) {
    if (const auto value = parse_real(word); value && *value == std::trunc(*value) && std::abs(*value) < 1e18) {
        return fmt::format("write {:.0f}", *value);
    }
    if (word.find(',') == std::string_view::npos) {
        return {};
    }
    if (word.ends_with(',') || std::ranges::count(word, ',') > 1) {
        return "separate numbers with spaces, and leave out all commas";
    }
    std::string with_point(word);
    std::ranges::replace(with_point, ',', '.');
    return parse_real(with_point) ? "write decimals with a point: " + with_point : "";
}

}  // namespace

void Words::assign(std::int64_t line_number, std::string_view text) {
    line_number_ = line_number;
    text_ = text;
    words_.clear();
    next_ = 0;
    std::size_t at = 0;
    while (at < text.size() && text[at] != syntax_.comment) {
        if (is_blank(text[at])) {
            ++at;
        } else if (syntax_.quotes && (text[at] == '"' || text[at] == '\'')) {
            at = split_quoted(at);
        } else {
            const std::size_t start = at;
            while (at < text.size() && !is_blank(text[at]) && text[at] != syntax_.comment) {
                ++at;
            }
            words_.push_back({start, at - start});
        }
    }
    comment_start_ = std::min(at + 1, text.size());
}

std::size_t Words::split_quoted(std::size_t start) {
    const std::string quote = text_.substr(start, text_.compare(start, 3, R"(""")") == 0 ? 3 : 1);
    const std::size_t first = start + quote.size();
    const std::size_t close = text_.find(quote, first);
    if (close == std::string::npos) {
        fail_over({start, quote.size()}, "this quote is never closed", {});
    }
    const std::size_t end = close + quote.size();
    if (end < text_.size() && !is_blank(text_[end]) && text_[end] != syntax_.comment) {
        fail_over({end, 1}, "a closing quote must end its word", "put a space here");
    }
    words_.push_back({first, close - first});
    return end;
}

std::string Words::location() const { return fmt::format("{}:{}", file_, line_number_); }

std::string_view Words::comment() const { return trimmed(std::string_view(text_).substr(comment_start_)); }

bool Words::accept(std::string_view keyword) {
    const bool found = !done() && peek() == keyword;
    next_ += found ? 1 : 0;
    return found;
}

std::string_view Words::word(std::string_view what) {
    if (done()) {
        fail_at(size(), fmt::format("{} is missing", what));
    }
    return (*this)[next_++];
}

std::string Words::rest() {
    std::string joined;
    while (!done()) {
        joined += (*this)[next_++];
        joined += done() ? "" : " ";
    }
    return joined;
}

double Words::real(std::string_view what) {
    const auto value = parse_real(word(what));
    if (!value) {
        fail_number(what, "a number");
    }
    return *value;
}

double Words::positive(std::string_view what) {
    const double value = real(what);
    if (value <= 0) {
        fail(fmt::format("{} must be above zero", what));
    }
    return value;
}

double Words::non_negative(std::string_view what) {
    const double value = real(what);
    if (value < 0) {
        fail(fmt::format("{} cannot be negative", what));
    }
    return value;
}

std::int64_t Words::integer(std::string_view what, std::int64_t least, std::int64_t most) {
    const auto value = parse_integer(word(what));
    if (!value) {
        fail_number(what, "a whole number");
    }
    if (*value < least && most == std::numeric_limits<std::int64_t>::max()) {
        fail(fmt::format("{} must be at least {}, but is {}", what, least, *value));
    }
    if (*value < least || *value > most) {
        fail(fmt::format("{} must be from {} to {}, but is {}", what, least, most, *value));
    }
    return *value;
}

bool Words::yes_no(std::string_view what) {
    const std::string_view answer = word(fmt::format("the yes or no for {}", what));
    if (answer == "yes" || answer == "on" || answer == "true" || answer == "1") {
        return true;
    }
    if (answer != "no" && answer != "off" && answer != "false" && answer != "0") {
        fail(fmt::format("{} takes yes or no, not \"{}\"", what, shortened(answer)));
    }
    return false;
}

std::string_view Words::choice(std::string_view kind, std::initializer_list<std::string_view> names) {
    return std::data(names)[index_among(kind, names)];
}

std::size_t Words::index_among(std::string_view kind, std::span<const std::string_view> names) {
    if (done()) {
        fail_at(size(), fmt::format("the {} is missing", kind), suggest_name({}, names));
    }
    const std::string_view given = (*this)[next_++];
    const auto found = std::ranges::find(names, given);
    if (found == names.end()) {
        fail(fmt::format("unknown or unsupported {} \"{}\"", kind, shortened(given)), suggest_name(given, names));
    }
    return found - names.begin();
}

void Words::finish() const {
    if (!done()) {
        fail_at(next_, fmt::format("\"{}\" is one word too many", shortened(peek())));
    }
}

void Words::fail_number(std::string_view what, std::string_view expected) const {
    const std::string_view given = (*this)[next_ - 1];
    fail(fmt::format("{} must be {}, but is \"{}\"", what, expected, shortened(given)), number_advice(given));
}

void Words::fail(std::string_view problem, std::string_view advice) const {
    fail_at(next_ == 0 ? 0 : next_ - 1, problem, advice);
}

void Words::fail_at(std::size_t index, std::string_view problem, std::string_view advice) const {
    if (index < size()) {
        fail_over({words_[index].start, std::max<std::size_t>(words_[index].length, 1)}, problem, advice);
    }
    fail_over({words_.empty() ? 0 : words_.back().start + words_.back().length + 1, 1}, problem, advice);
}

void Words::fail_line(std::string_view problem, std::string_view advice) const { fail_over({0, 0}, problem, advice); }

void Words::fail_over(Extent marked, std::string_view problem, std::string_view advice) const {
    std::string message = fmt::format("{}: {}{}{}", location(), subject_, subject_.empty() ? "" : ": ", problem);

    const std::size_t skipped = marked.start > shown_width * 3 / 4 ? marked.start - shown_width / 2 : 0;
    std::string shown = (text_ + "  ").substr(skipped, shown_width);
    std::ranges::replace_if(
        shown, [](unsigned char c) { return c < ' '; }, ' ');
    const std::string_view line = shown;
    if (!trimmed(line).empty()) {
        message += "\n    " + shown.substr(0, shown.find_last_not_of(' ') + 1);
    }
    if (marked.length > 0) {
        const std::size_t start = std::min(marked.start - skipped, line.size());
        message += "\n    " + std::string(width_of(line.substr(0, start)), ' ') +
                   std::string(width_of(line.substr(start, marked.length)), '^');
    }
    if (!advice.empty()) {
        message += fmt::format("{}{}", marked.length > 0 ? " " : "\n    ", advice);
    }
    throw InputError(message);
}

}  // namespace brisk
