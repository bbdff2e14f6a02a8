#include "api/arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "engine/option_names.h"

namespace brisk {

const char* version() { return BRISK_VERSION; }

namespace api {
namespace {

/// An edge that leaves less of its length than this outside the others' plane does not count.
constexpr double flattest_cell = 1e-9;

template <class Names>
auto value_named(const Names& names, std::string_view name, std::string_view what) {
    std::vector<std::string_view> known;
    for (const auto& entry : names) {
        if (known.emplace_back(entry.name) == name) {
            return entry.value;
        }
    }
    throw Error(fmt::format("there is no {} \"{}\"; choose from: {}", what, name, fmt::join(known, ", ")));
}

double length_of(const Vec3d& vector) { return std::sqrt(squared_length(vector)); }

/// Unit vectors at right angles, each from what is new in a vector.
class Basis {
public:
    bool try_to_add(const Vec3d& vector) {
        const Vec3d rest = remainder_of(vector);
        const bool is_new = length_of(rest) > flattest_cell * length_of(vector);
        if (is_new) {
            units.push_back((1 / length_of(rest)) * rest);
        }
        return is_new;
    }

    Vec3d add_normal() {
        const auto is_less_new = [&](const Vec3d& a, const Vec3d& b) {
            return squared_length(remainder_of(a)) < squared_length(remainder_of(b));
        };
        try_to_add(std::max({Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}, is_less_new));
        return units.back();
    }

    std::vector<Vec3d> units;

private:
    Vec3d remainder_of(Vec3d vector) const {
        for (const Vec3d& unit : units) {
            vector -= dot(unit, vector) * unit;
        }
        return vector;
    }
};

/// Edges that are not periodic and add no dimension become unit normals.
std::array<Vec3d, 3> whole_edges(const Cell& cell) {
    require_finite(cell.vectors, "cell's vectors");
    std::array<Vec3d, 3> edges{as_vec3(cell.vectors[0]), as_vec3(cell.vectors[1]), as_vec3(cell.vectors[2])};
    Basis basis;
    for (int axis = 0; axis < 3; ++axis) {
        if (cell.periodic[axis] && !basis.try_to_add(edges[axis])) {
            throw Error("the cell's periodic vectors must not be zero, parallel or in one plane");
        }
    }
    std::vector<int> missing;
    for (int axis = 0; axis < 3; ++axis) {
        if (!cell.periodic[axis] && !basis.try_to_add(edges[axis])) {
            missing.push_back(axis);
        }
    }
    for (const int axis : missing) {
        edges[axis] = basis.add_normal();
    }
    return edges;
}

}  // namespace

void require_finite(Vectors vectors, std::string_view what) {
    for (std::size_t index = 0; index < vectors.size(); ++index) {
        if (!std::isfinite(squared_length(as_vec3(vectors[index])))) {
            throw Error(
                fmt::format("the {} must be finite, but row {} is ({})", what, index, fmt::join(vectors[index], ", ")));
        }
    }
}

void require_count(std::size_t given, std::size_t atoms, std::string_view what) {
    if (given != atoms) {
        throw Error(fmt::format("there are {} atoms, but {} {}", atoms, given, what));
    }
}

void apply_options(const Options& options, EngineOptions& engine) {
    constexpr int most_threads = 4096;
    if (options.threads < 0 || options.threads > most_threads) {
        throw Error(fmt::format("the number of threads must be from 0 to {}", most_threads));
    }
    engine.backend = value_named(backend_names, options.backend, "back end");
    if (options.precision != "auto") {
        engine.precision = value_named(precision_names, options.precision, "precision");
    }
    engine.device = options.device;
    engine.threads = options.threads > 0 ? options.threads : engine.threads;
    engine.reproducible |= options.reproducible;
}

Orientation::Orientation(const Cell& cell) {
    const std::array<Vec3d, 3> edges = whole_edges(cell);
    Basis basis;
    for (int axis = 0; axis < 3; ++axis) {
        if (!basis.try_to_add(edges[axis])) {
            throw Error("the cell is too flat");
        }
        axes_[axis] = basis.units.back();
    }
    const Vec3d a = to_box(edges[0]), b = to_box(edges[1]), c = to_box(edges[2]);
    box_ = {.lengths = {a.x, b.y, c.z}, .xy = b.x, .xz = c.x, .yz = c.y, .periodic = cell.periodic};
}

}  // namespace api
}  // namespace brisk
