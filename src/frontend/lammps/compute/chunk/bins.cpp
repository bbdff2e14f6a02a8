#include "frontend/lammps/compute/chunk/bins.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "frontend/lammps/arguments.h"

namespace brisk::lammps {
namespace {

constexpr std::int64_t most_bins = std::numeric_limits<std::int32_t>::max();

BinSettings::Layers take_layers(Words& words, int dimension) {
    BinSettings::Layers layers{take_axis(words)};
    if (layers.axis >= dimension) {
        words.fail("a 2D system has no bins along z");
    }
    if (words.accept("center")) {
        layers.origin_fraction = 0.5;
    } else if (words.accept("upper")) {
        layers.origin_fraction = 1;
    } else if (!words.accept("lower")) {
        layers.origin = words.real("the origin (or lower, center, upper)");
    }
    layers.thickness = words.positive("the thickness");
    return layers;
}

BinSettings::Shells take_shells(Words& words, const Vec3d& center) {
    const double inner = words.non_negative("the inner radius"), outer = words.positive("the outer radius");
    if (outer <= inner) {
        words.fail("the outer radius must be above the inner one");
    }
    return {center, inner, outer, words.integer("the number of shells", 1, most_bins)};
}

}  // namespace

BinSettings BinSettings::take(Words& words, std::string_view style, int dimension) {
    BinSettings settings;
    if (style == "bin/sphere") {
        settings.shells = take_shells(words, take_vector(words, "the centre"));
    } else if (style == "bin/cylinder") {
        // In 2D, a cylinder along z gives rings.
        settings.layers.push_back(take_layers(words, 3));
        Vec3d center;
        for (int axis = 0; axis < 3; ++axis) {
            center[axis] = axis == settings.layers[0].axis ? 0 : words.real("the place of the axis");
        }
        settings.shells = take_shells(words, center);
    } else {
        for (char count = '1'; count <= style[4]; ++count) {
            const Layers layers = take_layers(words, dimension);
            if (std::ranges::count(settings.layers, layers.axis, &Layers::axis) > 0) {
                words.fail_at(words.position() - 3, "this axis has bins already");
            }
            settings.layers.push_back(layers);
        }
    }
    return settings;
}

void BinSettings::take_bounds(Words& words) {
    const int axis = take_axis(words);
    lower_bounds[axis] = words.accept("lower") ? std::nullopt : std::optional(words.real("the bound (or lower)"));
    upper_bounds[axis] = words.accept("upper") ? std::nullopt : std::optional(words.real("the bound (or upper)"));
}

void BinSettings::scale(const Vec3d& factors) {
    for (Layers& own : layers) {
        own.thickness *= factors[own.axis];
        for (std::optional<double>* length : {&own.origin, &lower_bounds[own.axis], &upper_bounds[own.axis]}) {
            if (*length) {
                **length *= factors[own.axis];
            }
        }
    }
    if (shells) {
        shells->center = {shells->center.x * factors.x, shells->center.y * factors.y, shells->center.z * factors.z};
        shells->inner *= factors[radial_axis()];
        shells->outer *= factors[radial_axis()];
    }
}

Bins::Bins(const BinSettings& settings, const Domain& domain) : settings_(settings), domain_(domain) {
    if (const std::optional<BinSettings::Shells>& shells = settings.shells) {
        const Box box = domain.box();
        const double unit = settings.is_reduced ? box.lengths[settings.radial_axis()] : 1;
        center_ = settings.is_reduced ? box.from_fractional(shells->center) : shells->center;
        const bool keeps = settings.discard != Discard::yes;
        const double step = unit * (shells->outer - shells->inner) / static_cast<double>(shells->count);
        scales_.push_back({std::nullopt, unit * shells->inner, step, shells->count, keeps, keeps});
    }
    for (const BinSettings::Layers& layers : settings.layers) {
        scales_.push_back(lay_out(layers, domain));
    }
    for (const Scale& scale : scales_) {
        if (scale.count > most_bins / count_) {
            throw Error(fmt::format("compute chunk/atom would have over {} bins", most_bins));
        }
        count_ *= scale.count;
    }
}

/// Whole layers, with a face at the origin, that cover the bounds.
Bins::Scale Bins::lay_out(const BinSettings::Layers& layers, const Domain& domain) const {
    const int axis = layers.axis;
    const std::optional<double>&lower = settings_.lower_bounds[axis], &upper = settings_.upper_bounds[axis];
    const double lo = lower.value_or(settings_.is_reduced ? 0 : domain.lo[axis]);
    const double hi = upper.value_or(settings_.is_reduced ? 1 : domain.hi[axis]);
    if (lo >= hi) {
        throw Error(fmt::format("the bins of compute chunk/atom would run from {:g} down to {:g}", lo, hi));
    }
    const double origin = layers.origin.value_or((1 - layers.origin_fraction) * lo + layers.origin_fraction * hi);
    const double step = layers.thickness;
    const auto face_near = [&](double bound) { return origin + std::trunc((bound - origin) * (1 / step)) * step; };
    const double first = face_near(lo) - (origin >= lo && face_near(lo) > lo ? step : 0);
    const double last = face_near(hi) + (origin < hi && face_near(hi) < hi ? step : 0);
    const double count = std::clamp(std::round((last - first) / step), 1.0, 2.0 * most_bins);
    const auto keeps = [&](const std::optional<double>& bound) {
        return settings_.discard == Discard::no || (settings_.discard == Discard::mixed && !bound);
    };
    return {axis, first, step, static_cast<std::int64_t>(count), keeps(lower), keeps(upper)};
}

double Bins::radius_of(const Box& box, const Vec3d& position) const {
    Vec3d arm = settings_.shells_wrap ? box.nearest_image(position - center_) : position - center_;
    if (!settings_.layers.empty()) {
        arm[settings_.layers[0].axis] = 0;
    }
    return std::sqrt(squared_length(arm));
}

std::int64_t Bins::bin_of(const Box& box, Vec3d position) const {
    Vec3i image;
    box.wrap(position, image);
    const Vec3d along = settings_.is_reduced ? box.to_fractional(position) : position;
    std::int64_t bin = 0;
    for (const Scale& scale : scales_) {
        const double value = scale.axis ? along[*scale.axis] : radius_of(box, position);
        const double place = (value - scale.start) * (1 / scale.step);
        const auto end = static_cast<double>(scale.count);
        if ((place < 0 && !scale.keeps_below) || (place >= end && !scale.keeps_above)) {
            return 0;
        }
        bin = bin * scale.count + static_cast<std::int64_t>(std::clamp(place, 0.0, end - 1));
    }
    return bin + 1;
}

std::int64_t Bins::place_of(std::int64_t bin, std::size_t index) const {
    std::int64_t rest = bin - 1;
    for (std::size_t later = index + 1; later < scales_.size(); ++later) {
        rest /= scales_[later].count;
    }
    return rest % scales_[index].count;
}

double Bins::coordinate(std::int64_t bin, std::size_t index) const {
    return scales_[index].start + (static_cast<double>(place_of(bin, index)) + 0.5) * scales_[index].step;
}

double Bins::volume(std::int64_t bin, const Domain& domain) const {
    const Domain& basis = settings_.is_reduced ? domain : domain_;
    const Vec3d lengths = basis.hi - basis.lo;
    if (settings_.shells) {
        const double inner = coordinate(bin, 0) - scales_[0].step / 2, outer = inner + scales_[0].step;
        if (settings_.layers.empty()) {
            return 4 * std::numbers::pi / 3 * (std::pow(outer, 3) - std::pow(inner, 3));
        }
        const double height = scales_[1].step * (settings_.is_reduced ? lengths[settings_.layers[0].axis] : 1);
        return std::numbers::pi * (outer * outer - inner * inner) * height;
    }
    double volume = basis.volume();
    for (const BinSettings::Layers& layers : settings_.layers) {
        volume *= layers.thickness / (settings_.is_reduced ? 1 : lengths[layers.axis]);
    }
    return volume;
}

}  // namespace brisk::lammps
