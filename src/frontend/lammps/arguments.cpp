#include "frontend/lammps/arguments.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {

int take_type(Words& words, int count, std::string_view what) {
    return static_cast<int>(words.integer(what, 1, count)) - 1;
}

int take_type(Words& words, const World& world) {
    const std::optional<int> labelled = world.labels.accept(words);
    return labelled ? *labelled : take_type(words, world.type_count());
}

int take_type(Words& words, const BondedTerms& terms) {
    const std::optional<int> labelled = terms.labels.accept(words);
    return labelled ? *labelled : take_type(words, terms.type_count, fmt::format("the {} type", terms.name));
}

TypeRange take_types(Words& words, const World& world) {
    const std::optional<int> labelled = world.labels.accept(words);
    return labelled ? TypeRange{*labelled, *labelled} : take_types(words, world.type_count());
}

TypeRange take_types(Words& words, const BondedTerms& terms) {
    const std::optional<int> labelled = terms.labels.accept(words);
    return labelled ? TypeRange{*labelled, *labelled}
                    : take_types(words, terms.type_count, fmt::format("the {} type", terms.name));
}

std::optional<IntegerRange> parse_range(std::string_view text, std::int64_t least, std::int64_t most) {
    const std::size_t star = text.find('*');
    const auto first = star == 0 ? least : parse_integer(text.substr(0, star));
    const auto last = text.ends_with('*') && star + 1 == text.size() ? most : parse_integer(text.substr(star + 1));
    if (!first || !last || *first < least || *last > most || *first > *last) {
        return std::nullopt;
    }
    return IntegerRange{*first, *last};
}

IntegerRange take_range(Words& words, std::string_view what, std::int64_t least, std::int64_t most) {
    if (words.peek().find('*') == std::string_view::npos) {
        const std::int64_t only = words.integer(what, least, most);
        return {only, only};
    }
    const std::string_view text = words.word(what);
    const std::optional<IntegerRange> range = parse_range(text, least, most);
    if (!range) {
        words.fail(fmt::format("{} must be a rising range within {} to {}, but is \"{}\"", what, least, most, text),
                   "write n, *, *n, n* or m*n");
    }
    return *range;
}

TypeRange take_types(Words& words, int count, std::string_view what) {
    const auto [first, last] = take_range(words, what, 1, count);
    return {static_cast<int>(first) - 1, static_cast<int>(last) - 1};
}

double take_fraction(Words& words, std::string_view what) {
    const double fraction = words.real(what);
    if (fraction < 0 || fraction > 1) {
        words.fail(fmt::format("{} must be from 0 to 1", what));
    }
    return fraction;
}

std::array<double, 3> take_weights(Words& words) {
    return {take_fraction(words, "a weight"), take_fraction(words, "a weight"), take_fraction(words, "a weight")};
}

int take_axis(Words& words) { return words.choice("axis", {"x", "y", "z"})[0] - 'x'; }

Vec3d take_vector(Words& words, std::string_view what) {
    return {words.real(what), words.real(what), words.real(what)};
}

Vec3d take_direction(Words& words) {
    const Vec3d direction = take_vector(words, "a component of the axis");
    if (squared_length(direction) == 0) {
        words.fail("the axis cannot be zero");
    }
    return 1 / std::sqrt(squared_length(direction)) * direction;
}

Vec3d take_length_scale(Words& words, const World& world) {
    return words.choice("kind of units", {"lattice", "box"}) == "box" ? Vec3d{1, 1, 1} : world.lattice.spacing;
}

}  // namespace brisk::lammps
