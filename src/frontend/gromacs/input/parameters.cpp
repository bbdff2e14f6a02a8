#include "frontend/gromacs/input/parameters.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace brisk::gromacs {

std::string KeyPlaces::of(std::string_view key) const {
    const auto found = lines.find(plain_key(key));
    return found == lines.end() ? file : fmt::format("{}:{}", file, found->second);
}

std::string plain_key(std::string_view key) {
    std::string plain;
    for (const unsigned char c : key) {
        if (c != '-' && c != '_') {
            plain += static_cast<char>(std::tolower(c));
        }
    }
    return plain;
}

bool equal_but_for_case(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b,
                              [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

}  // namespace brisk::gromacs
