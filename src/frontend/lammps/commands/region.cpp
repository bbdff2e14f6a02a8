#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/state/geometry.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {
namespace {

/// What a region command saw of the world, kept so that its words can be read again when its variables have changed.
struct Surroundings {
    Domain domain;
    Vec3d scale;
    Named<RegionRecipe> regions{"region"};
};

/// Takes a shape's numbers and variables.
struct ShapeWords {
    Words& words;
    const Surroundings& around;
    const RegionRecipe::ValueOf& value_of;
    bool varies = false;  ///< If so, a shape may be empty for now without being a mistake.

    double number(std::string_view what) {
        if (!words.peek().starts_with("v_")) {
            return words.real(what);
        }
        varies = true;
        return value_of(words.word(what));
    }

    double length(int axis, std::string_view what) { return around.scale[axis] * number(what); }

    double radius(int axis) {
        const double value = length(axis, "the radius");
        if (value < 0) {
            words.fail(fmt::format("the radius cannot be negative, but is {:g}", value));
        }
        return value;
    }

    Vec3d vector(std::string_view what) { return {length(0, what), length(1, what), length(2, what)}; }

    void take_extent(Bounds& bounds, int axis) {
        bounds.lo[axis] = limit(axis, false);
        bounds.hi[axis] = limit(axis, true);
        if (bounds.lo[axis] > bounds.hi[axis] && !varies) {
            words.fail("the upper bound is below the lower one");
        }
    }

    Bounds block() {
        Bounds bounds;
        for (int axis = 0; axis < 3; ++axis) {
            take_extent(bounds, axis);
        }
        return bounds;
    }

    double limit(int axis, bool upper) {
        constexpr double far = 1e20;
        if (words.peek() != "INF" && words.peek() != "EDGE") {
            return length(axis, "a bound (or INF, EDGE)");
        }
        const bool is_edge = words.word("a bound") == "EDGE";
        if (!around.domain.exists) {
            words.fail("INF and EDGE need a box", "put this after create_box or read_data");
        }
        const Bounds box = around.domain.bounds();
        return upper ? (is_edge ? box.hi[axis] : far) : (is_edge ? box.lo[axis] : -far);
    }
};

bool between(double lo, double x, double hi) { return x >= lo && x <= hi; }

Region block(ShapeWords& shape) {
    const Bounds b = shape.block();
    return {[b](const Vec3d& p) {
                return between(b.lo.x, p.x, b.hi.x) && between(b.lo.y, p.y, b.hi.y) && between(b.lo.z, p.z, b.hi.z);
            },
            b};
}

Region sphere(ShapeWords& shape) {
    const Vec3d center = shape.vector("a coordinate of the centre");
    const double r = shape.radius(0);
    return {[=](const Vec3d& p) { return std::sqrt(squared_length(p - center)) <= r; },
            {center - Vec3d{r, r, r}, center + Vec3d{r, r, r}}};
}

Region ellipsoid(ShapeWords& shape) {
    const Vec3d center = shape.vector("a coordinate of the centre");
    const Vec3d half{shape.radius(0), shape.radius(1), shape.radius(2)};
    const bool is_3d = shape.around.domain.dimension == 3;
    const double depth = is_3d ? half.z : 1;
    // Multiplied out, so that points on the surface with whole coordinates stay exact.
    const Vec3d stretch{half.y * depth, half.x * depth, is_3d ? half.x * half.y : 0};
    const double limit = half.x * half.x * half.y * half.y * depth * depth;
    return {[=](const Vec3d& p) { return squared_length(scaled(stretch, p - center)) <= limit; },
            {center - half, center + half}};
}

Region plane(ShapeWords& shape) {
    const Vec3d point = shape.vector("a coordinate of the point");
    const Vec3d given = shape.vector("a component of the normal");
    const double length = std::sqrt(squared_length(given));
    if (length == 0) {
        shape.words.fail("the normal cannot be zero");
    }
    const Vec3d normal{given.x / length, given.y / length, given.z / length};
    return {[=](const Vec3d& p) { return dot(p - point, normal) >= 0; }};
}

template <bool Tapers>
Region round_column(ShapeWords& shape) {
    const int axis = take_axis(shape.words);
    const int u = axis == 0 ? 1 : 0, v = axis == 2 ? 1 : 2;
    Vec3d center;
    center[u] = shape.length(u, "a coordinate of the axis");
    center[v] = shape.length(v, "a coordinate of the axis");
    const double lower_radius = shape.radius(u);
    const double upper_radius = Tapers ? shape.radius(u) : lower_radius;
    const double widest = std::max(lower_radius, upper_radius);
    Bounds bounds{center - Vec3d{widest, widest, widest}, center + Vec3d{widest, widest, widest}};
    shape.take_extent(bounds, axis);
    const double lo = bounds.lo[axis], hi = bounds.hi[axis];
    return {[=](const Vec3d& p) {
                const Vec3d d = p - center;
                const double taper = Tapers ? (p[axis] - lo) * (upper_radius - lower_radius) / (hi - lo) : 0;
                return between(lo, p[axis], hi) && std::sqrt(d[u] * d[u] + d[v] * d[v]) <= lower_radius + taper;
            },
            bounds};
}

Region prism(ShapeWords& shape) {
    const Bounds corners = shape.block();
    const Vec3d tilts{shape.length(0, "the tilt xy"), shape.length(0, "the tilt xz"), shape.length(1, "the tilt yz")};
    const Domain cell{.lo = corners.lo, .hi = corners.hi, .xy = tilts.x, .xz = tilts.y, .yz = tilts.z};
    if (cell.volume() == 0 && !shape.varies) {
        shape.words.fail_line("the prism has no volume");
    }
    return {[box = cell.box()](const Vec3d& p) {
                const Vec3d s = box.to_fractional(p);
                return between(0, s.x, 1) && between(0, s.y, 1) && between(0, s.z, 1);
            },
            cell.bounds(), Region::Prism{corners, tilts}};
}

template <bool Unites>
Region compound(ShapeWords& shape) {
    std::vector<Region> parts;
    Bounds bounds = Unites ? Bounds::nothing() : Bounds{};
    for (std::int64_t count = shape.words.integer("the number of regions", 2); count > 0; --count) {
        const Bounds& part = parts.emplace_back(shape.around.regions.take(shape.words).make(shape.value_of)).bounds;
        if (Unites) {
            bounds.include(part.lo);
            bounds.include(part.hi);
        } else {
            bounds = bounds.overlap(part);
        }
    }
    return {[parts](const Vec3d& p) {
                const auto holds = [&](const Region& part) { return part.contains(p); };
                return Unites ? std::ranges::any_of(parts, holds) : std::ranges::all_of(parts, holds);
            },
            bounds};
}

struct RegionStyle {
    std::string_view name;
    Region (*take)(ShapeWords&);  ///< None for "delete".
};

constexpr RegionStyle region_styles[] = {
    {"block", block},
    {"cone", round_column<true>},
    {"cylinder", round_column<false>},
    {"delete", nullptr},
    {"ellipsoid", ellipsoid},
    {"intersect", compound<false>},
    {"plane", plane},
    {"prism", prism},
    {"sphere", sphere},
    {"union", compound<true>},
};

/// A turn about an axis, and then a shift.
struct Motion {
    Vec3d shift, pivot, axis{0, 0, 1};
    double angle = 0;

    Vec3d undo(const Vec3d& position) const { return pivot + rotated(position - shift - pivot, axis, -angle); }
};

Region take_shape_and_keywords(ShapeWords shape) {
    Words& words = shape.words;
    Region region = take_style<region_styles>(words, "style").take(shape);
    Motion motion;
    bool moves = false, is_outside = false;
    while (!words.done()) {
        const std::string_view keyword = words.choice("keyword", {"side", "units", "move", "rotate"});
        moves = moves || keyword == "move" || keyword == "rotate";
        if (keyword == "units") {
            words.word("the kind of units");
        } else if (keyword == "side") {
            is_outside = words.choice("side", {"in", "out"}) == "out";
        } else if (keyword == "move") {
            for (int axis = 0; axis < 3; ++axis) {
                motion.shift[axis] = words.accept("NULL") ? 0 : shape.number("a displacement (or NULL)");
            }
        } else {
            motion.angle = shape.number("the angle");
            motion.pivot = shape.vector("a coordinate of the point");
            motion.axis = take_direction(words);
        }
    }
    if (moves) {
        region = {[motion, at_rest = region.contains](const Vec3d& p) { return at_rest(motion.undo(p)); }};
    }
    return is_outside ? Region{[inner = region.contains](const Vec3d& p) { return !inner(p); }} : region;
}

Surroundings survey(const World& world, Words words) {
    Surroundings around{world.domain, world.lattice.spacing};
    const bool is_compound = words.peek() == "union" || words.peek() == "intersect";
    while (!words.done()) {
        const std::string_view word = words.word("a value");
        if (word == "units") {
            around.scale = take_length_scale(words, world);
        } else if (const RegionRecipe* const part = world.regions.find(word); part != nullptr && is_compound) {
            around.regions.set(word, *part);
        }
    }
    return around;
}

void region(Job& job, Words& words) {
    World& world = job.world;
    if (words.size() > 2 && words[2] == "delete") {
        world.regions.take(words);
        words.accept("delete");
        return world.regions.erase(words[1]);
    }
    const std::string id = world.regions.take_unused_id(words);
    const Surroundings around = survey(world, words);
    const Words definition = words;

    // A first reading checks the words, and finds the variables, which need not exist yet.
    RegionRecipe recipe;
    const Region fixed = take_shape_and_keywords({words, around, [&](std::string_view reference) {
                                                      recipe.variables.emplace_back(reference);
                                                      return 1.0;
                                                  }});
    if (recipe.variables.empty()) {
        recipe.make = [fixed](const RegionRecipe::ValueOf&) { return Region(fixed); };
    } else {
        recipe.make = [around, definition](const RegionRecipe::ValueOf& value_of) {
            Words unread = definition;
            return take_shape_and_keywords({unread, around, value_of});
        };
    }
    world.regions.set(id, std::move(recipe));
}

}  // namespace

CommandTable region_commands() { return {{"region", region, {2, names_in<region_styles>}}}; }

}  // namespace brisk::lammps
