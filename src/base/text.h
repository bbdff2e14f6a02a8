#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace brisk {

constexpr bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_name_character(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

std::string_view trimmed(std::string_view text);
/// Trims `text`, and removes `symbol` from its front if it stands there.
bool take_symbol(std::string_view& text, char symbol);

/// A finite decimal number that uses the whole token. Fortran's exponent, as in 1.0D-01, is understood.
std::optional<double> parse_real(std::string_view token);
std::optional<std::int64_t> parse_integer(std::string_view token);

/// Turns the quotes, spaces and minus signs of typeset text into their ASCII forms, and drops invisible marks.
void undo_typography(std::string& text);

/// The name of which `word` is most likely a mistyping, if any is close enough.
std::optional<std::string_view> nearest_name(std::string_view word, std::span<const std::string_view> names);

/// What to tell someone who wrote `word` where one of `names` belongs. May be empty.
std::string suggest_name(std::string_view word, std::span<const std::string_view> names);

}  // namespace brisk
