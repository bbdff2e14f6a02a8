#include <fmt/core.h>

#include <cmath>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/command.h"
#include "frontend/lammps/script/console.h"
#include "frontend/lammps/state/geometry.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {
namespace {

struct LatticeStyle {
    std::string_view name;
    int dimension;  ///< Zero for either.
    std::vector<Vec3d> basis;
    Vec3d edges{1, 1, 1};
};

const std::vector<LatticeStyle>& lattice_styles() {
    static const std::vector<LatticeStyle> styles{
        {"none", 0},
        {"custom", 0},
        {"sc", 3, {{0, 0, 0}}},
        {"bcc", 3, {{0, 0, 0}, {0.5, 0.5, 0.5}}},
        {"fcc", 3, {{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 0, 0.5}, {0, 0.5, 0.5}}},
        {"hcp",
         3,
         {{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 5.0 / 6, 0.5}, {0, 1.0 / 3, 0.5}},
         {1, std::sqrt(3.0), std::sqrt(8.0 / 3)}},
        {"diamond",
         3,
         {{0, 0, 0},
          {0, 0.5, 0.5},
          {0.5, 0, 0.5},
          {0.5, 0.5, 0},
          {0.25, 0.25, 0.25},
          {0.25, 0.75, 0.75},
          {0.75, 0.25, 0.75},
          {0.75, 0.75, 0.25}}},
        {"sq", 2, {{0, 0, 0}}},
        {"sq2", 2, {{0, 0, 0}, {0.5, 0.5, 0}}},
        {"hex", 2, {{0, 0, 0}, {0.5, 0.5, 0}}, {1, std::sqrt(3.0), 1}},
    };
    return styles;
}

Vec3d take_fractions(Words& words, std::string_view what) {
    Vec3d fractions;
    for (int axis = 0; axis < 3; ++axis) {
        fractions[axis] = words.non_negative(what);
        if (fractions[axis] >= 1) {
            words.fail(fmt::format("{} must be below 1", what));
        }
    }
    return fractions;
}

/// What the keywords say beyond the cell and its basis.
struct Placement {
    Vec3d origin;
    std::optional<Vec3d> spacing;
};

Placement take_keywords(Words& words, Lattice& lattice, bool is_custom) {
    Placement placement;
    while (!words.done()) {
        const std::string_view keyword =
            words.choice("keyword", {"origin", "orient", "spacing", "a1", "a2", "a3", "basis"});
        if (keyword == "origin") {
            placement.origin = take_fractions(words, "a coordinate of the origin");
        } else if (keyword == "orient") {
            Vec3d& direction = lattice.rotation[take_axis(words)];
            for (int axis = 0; axis < 3; ++axis) {
                direction[axis] = static_cast<double>(words.integer("a lattice direction", -1'000'000, 1'000'000));
            }
        } else if (keyword == "spacing") {
            placement.spacing = {words.positive("a spacing"), words.positive("a spacing"), words.positive("a spacing")};
        } else if (!is_custom) {
            words.fail("only the style custom takes this keyword");
        } else if (keyword == "basis") {
            lattice.basis.push_back(take_fractions(words, "a coordinate of a basis atom"));
        } else {
            lattice.cell[keyword[1] - '1'] = take_vector(words, "a component");
        }
    }
    return placement;
}

void check(const Lattice& lattice, const Placement& placement, int dimension) {
    const Lattice::Matrix& r = lattice.rotation;
    if (lattice.basis.empty()) {
        throw Error("a custom lattice needs at least one basis atom");
    }
    if (dot(r[0], r[1]) != 0 || dot(r[1], r[2]) != 0 || dot(r[0], r[2]) != 0 || dot(cross(r[0], r[1]), r[2]) <= 0) {
        throw Error("the orient directions must be at right angles to each other, and right-handed");
    }
    if (lattice.cell_volume() == 0) {
        throw Error("a1, a2 and a3 lie in one plane");
    }
    const Lattice::Matrix& a = lattice.cell;
    bool is_flat = placement.origin.z == 0 && r[0].z == 0 && r[1].z == 0 && a[0].z == 0 && a[1].z == 0 && a[2].x == 0 &&
                   a[2].y == 0;
    for (const Vec3d& site : lattice.basis) {
        is_flat = is_flat && site.z == 0;
    }
    if (dimension == 2 && !is_flat) {
        throw Error("in 2D the origin, orientation, a1, a2 and basis must lie in the xy plane, with a3 along z");
    }
}

Vec3d extent_of_cell(const Lattice& lattice) {
    Bounds extent = Bounds::nothing();
    for (int corner = 0; corner < 8; ++corner) {
        extent.include(lattice.to_box(Bounds{{0, 0, 0}, {1, 1, 1}}.corner(corner)));
    }
    return extent.hi - extent.lo;
}

void lattice(Job& job, Words& words) {
    World& world = job.world;
    const int dimension = world.domain.dimension;
    const LatticeStyle& style = words.entry("style", lattice_styles());
    if (style.dimension != 0 && style.dimension != dimension) {
        words.fail(fmt::format("this lattice needs dimension {}", style.dimension));
    }
    const double scale = words.positive("the scale");
    if (style.name == "none") {
        world.lattice = {.spacing = {scale, scale, scale}};
    } else {
        Lattice fresh{.cell = {{{style.edges.x, 0, 0}, {0, style.edges.y, 0}, {0, 0, style.edges.z}}},
                      .basis = style.basis};
        const Placement placement = take_keywords(words, fresh, style.name == "custom");
        check(fresh, placement, dimension);
        for (Vec3d& direction : fresh.rotation) {
            const double length = std::sqrt(squared_length(direction));
            direction = {direction.x / length, direction.y / length, direction.z / length};
        }
        // In reduced units the scale is a number density.
        const double sites_per_volume = static_cast<double>(fresh.basis.size()) / std::abs(fresh.cell_volume());
        fresh.scale = world.units.is_reduced() ? std::pow(sites_per_volume / scale, 1.0 / dimension) : scale;
        fresh.spacing = placement.spacing ? fresh.scale * *placement.spacing : extent_of_cell(fresh);
        fresh.offset = scaled(fresh.spacing, placement.origin);
        world.lattice = std::move(fresh);
    }
    const Vec3d& spacing = world.lattice.spacing;
    job.console.write(
        fmt::format("Lattice spacing in x,y,z = {:.8g} {:.8g} {:.8g}\n", spacing.x, spacing.y, spacing.z));
}

}  // namespace

CommandTable lattice_commands() { return {{"lattice", lattice}}; }

}  // namespace brisk::lammps
