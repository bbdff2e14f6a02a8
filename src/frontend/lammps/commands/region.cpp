#include <fmt/core.h>

#include <limits>
#include <type_traits>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/state/shapes.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {
namespace {

/// What a region command saw of the world, kept so that its words can be read again when its variables have changed.
struct Surroundings {
    Domain domain;
    Vec3d scale;
    Named<RegionRecipe> regions{"region"};
};

template <class Real>
using RegionOf = std::conditional_t<std::is_same_v<Real, double>, Region, TracedRegion>;

/// For checks, which the host makes: it reads each region before any program does.
double host_value(double value) { return value; }
double host_value(const Expression& /*value*/) { return std::numeric_limits<double>::quiet_NaN(); }

/// Takes a shape's numbers and variables.
template <class Real>
struct ShapeWords {
    Words& words;
    const Surroundings& around;
    const RegionRecipe::Lookup<Real>& value_of;
    bool varies = false;  ///< If so, a shape may be empty for now without being a mistake.

    Real number(std::string_view what) {
        if (!words.peek().starts_with("v_")) {
            return words.real(what);
        }
        varies = true;
        return value_of(words.word(what));
    }

    Real length(int axis, std::string_view what) { return around.scale[axis] * number(what); }

    Real radius(int axis) {
        Real value = length(axis, "the radius");
        if (host_value(value) < 0) {
            words.fail(fmt::format("the radius cannot be negative, but is {:g}", host_value(value)));
        }
        return value;
    }

    Vec3<Real> vector(std::string_view what) { return {length(0, what), length(1, what), length(2, what)}; }

    void take_extent(int axis, Real& lo, Real& hi) {
        lo = limit(axis, false);
        hi = limit(axis, true);
        if (host_value(lo) > host_value(hi) && !varies) {
            words.fail("the upper bound is below the lower one");
        }
    }

    shapes::Block<Real> block() {
        shapes::Block<Real> block;
        for (int axis = 0; axis < 3; ++axis) {
            take_extent(axis, block.lo[axis], block.hi[axis]);
        }
        return block;
    }

    Real limit(int axis, bool upper) {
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

template <class Real>
RegionOf<Real> block(ShapeWords<Real>& shape) {
    return region_of(shape.block());
}

template <class Real>
RegionOf<Real> sphere(ShapeWords<Real>& shape) {
    return region_of(shapes::Sphere<Real>{shape.vector("a coordinate of the centre"), shape.radius(0)});
}

template <class Real>
RegionOf<Real> ellipsoid(ShapeWords<Real>& shape) {
    return region_of(shapes::Ellipsoid<Real>{shape.vector("a coordinate of the centre"),
                                             {shape.radius(0), shape.radius(1), shape.radius(2)},
                                             shape.around.domain.dimension});
}

template <class Real>
RegionOf<Real> plane(ShapeWords<Real>& shape) {
    const Vec3<Real> point = shape.vector("a coordinate of the point");
    const Vec3<Real> given = shape.vector("a component of the normal");
    const Real length = sqrt(squared_length(given));
    if (host_value(length) == 0) {
        shape.words.fail("the normal cannot be zero");
    }
    return region_of(shapes::Plane<Real>{point, {given.x / length, given.y / length, given.z / length}});
}

template <class Real, bool Tapers>
RegionOf<Real> round_column(ShapeWords<Real>& shape) {
    shapes::Column<Real> column{take_axis(shape.words)};
    const int u = column.axis == 0 ? 1 : 0, v = column.axis == 2 ? 1 : 2;
    column.center[u] = shape.length(u, "a coordinate of the axis");
    column.center[v] = shape.length(v, "a coordinate of the axis");
    column.lower_radius = shape.radius(u);
    if (Tapers) {
        column.upper_radius = shape.radius(u);
    }
    shape.take_extent(column.axis, column.lo, column.hi);
    return region_of(column);
}

template <class Real>
RegionOf<Real> prism(ShapeWords<Real>& shape) {
    const shapes::Block<Real> corners = shape.block();
    const Vec3<Real> tilts{shape.length(0, "the tilt xy"), shape.length(0, "the tilt xz"),
                           shape.length(1, "the tilt yz")};
    const Vec3<Real> lengths = corners.hi - corners.lo;
    if (host_value(lengths.x * lengths.y * lengths.z) == 0 && !shape.varies) {
        shape.words.fail_line("the prism has no volume");
    }
    RegionOf<Real> region = region_of(shapes::Prism<Real>{corners, tilts});
    if constexpr (std::is_same_v<Real, double>) {
        region.prism = {bounds_of(corners), tilts};
    }
    return region;
}

template <class Real, bool Unites>
RegionOf<Real> compound(ShapeWords<Real>& shape) {
    std::vector<RegionOf<Real>> parts;
    for (std::int64_t count = shape.words.integer("the number of regions", 2); count > 0; --count) {
        const RegionRecipe& part = shape.around.regions.take(shape.words);
        if constexpr (std::is_same_v<Real, double>) {
            parts.push_back(part.make(shape.value_of));
        } else {
            parts.push_back(part.trace(shape.value_of));
        }
    }
    return shapes::joined(parts, Unites);
}

template <class Real>
struct RegionStyle {
    std::string_view name;
    RegionOf<Real> (*take)(ShapeWords<Real>&);  ///< None for "delete".
};

template <class Real>
constexpr RegionStyle<Real> region_styles[10] = {
    {"block", block<Real>},
    {"cone", round_column<Real, true>},
    {"cylinder", round_column<Real, false>},
    {"delete", nullptr},
    {"ellipsoid", ellipsoid<Real>},
    {"intersect", compound<Real, false>},
    {"plane", plane<Real>},
    {"prism", prism<Real>},
    {"sphere", sphere<Real>},
    {"union", compound<Real, true>},
};

template <class Real>
RegionOf<Real> take_shape_and_keywords(ShapeWords<Real> shape) {
    Words& words = shape.words;
    RegionOf<Real> region = take_style<region_styles<Real>>(words, "style").take(shape);
    shapes::Motion<Real> motion;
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
                motion.shift[axis] = words.accept("NULL") ? 0.0 : shape.number("a displacement (or NULL)");
            }
        } else {
            motion.angle = shape.number("the angle");
            motion.pivot = shape.vector("a coordinate of the point");
            motion.axis = vec3_cast<Real>(take_direction(words));
        }
    }
    if (moves) {
        region = moved(region, motion);
    }
    return is_outside ? shapes::outside_of(region) : region;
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
    const Region fixed = take_shape_and_keywords<double>({words, around, [&](std::string_view reference) {
                                                              recipe.variables.emplace_back(reference);
                                                              return 1.0;
                                                          }});
    if (recipe.variables.empty()) {
        recipe.make = [fixed](const RegionRecipe::Lookup<double>&) { return Region(fixed); };
    } else {
        recipe.make = [around, definition](const RegionRecipe::Lookup<double>& value_of) {
            Words unread = definition;
            return take_shape_and_keywords<double>({unread, around, value_of});
        };
    }
    recipe.trace = [around, definition](const RegionRecipe::Lookup<Expression>& value_of) {
        Words unread = definition;
        return take_shape_and_keywords<Expression>({unread, around, value_of});
    };
    world.regions.set(id, std::move(recipe));
}

}  // namespace

CommandTable region_commands() { return {{"region", region, {2, names_in<region_styles<double>>}}}; }

}  // namespace brisk::lammps
