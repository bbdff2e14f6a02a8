#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// For the flags of the two models, which have one dash and one value. `name` is for the message of the Error.

namespace brisk::bench {

std::int64_t whole_number(std::string_view name, std::string_view text, std::int64_t least, std::int64_t most);
double positive_number(std::string_view name, std::string_view text);
double non_negative_number(std::string_view name, std::string_view text);

struct FlagValue {
    std::size_t flag;  ///< Its index among the names.
    std::string value;
};

/// Moves the named flags out of `arguments`. Throws Error for any other with one dash, but -h.
std::vector<FlagValue> take_flags(std::vector<std::string>& arguments, std::span<const std::string_view> names);

}  // namespace brisk::bench
