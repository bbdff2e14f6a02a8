#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "base/vec3.h"
#include "base/words.h"

// The kinds of argument that many commands and data files share.

namespace brisk::lammps {

struct BondedTerms;
struct World;

/// An inclusive range of types, from zero.
struct TypeRange {
    int first, last;
};

/// Takes a type from 1 to `count`, and returns it counted from zero.
int take_type(Words& words, int count, std::string_view what = "the atom type");

/// The same for an atom type or a type of term, which may be given by its label.
int take_type(Words& words, const World& world);
int take_type(Words& words, const BondedTerms& terms);

using IntegerRange = std::pair<std::int64_t, std::int64_t>;
/// Reads n, *, *n, n* or m*n, each from `least` to `most`.
std::optional<IntegerRange> parse_range(std::string_view text, std::int64_t least, std::int64_t most);
IntegerRange take_range(Words& words, std::string_view what, std::int64_t least, std::int64_t most);
TypeRange take_types(Words& words, int count, std::string_view what = "the atom type");
TypeRange take_types(Words& words, const World& world);
TypeRange take_types(Words& words, const BondedTerms& terms);

/// Takes a number from 0 to 1.
double take_fraction(Words& words, std::string_view what = "the fraction");
/// Takes the weights of pairs that are one, two and three bonds apart.
std::array<double, 3> take_weights(Words& words);
/// Takes x, y or z, and returns 0, 1 or 2.
int take_axis(Words& words);
Vec3d take_vector(Words& words, std::string_view what);
/// Takes a vector and gives it unit length.
Vec3d take_direction(Words& words);
/// Takes "lattice" or "box", and returns what lengths along each axis are multiplied by.
Vec3d take_length_scale(Words& words, const World& world);

}  // namespace brisk::lammps
