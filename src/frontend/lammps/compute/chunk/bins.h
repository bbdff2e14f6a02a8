#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/words.h"
#include "frontend/lammps/state/domain.h"

namespace brisk::lammps {

/// What becomes of an atom that fits no chunk. With `mixed` it is kept beyond a side that has no bound of its own.
enum class Discard { yes, no, mixed };

/// Spatial bins as the script describes them: layers along up to three axes, and perhaps shells.
struct BinSettings {
    struct Layers {
        int axis;
        std::optional<double> origin;
        double origin_fraction;  ///< Of the binned range, if there is no `origin`.
        double thickness;
    };
    /// Around a point, or around the axis of the layers.
    struct Shells {
        Vec3d center;
        double inner, outer;
        std::int64_t count;
    };

    std::vector<Layers> layers;
    std::optional<Shells> shells;
    std::array<std::optional<double>, 3> lower_bounds, upper_bounds;
    bool is_reduced = false;  ///< Whether lengths are fractions of the box.
    bool shells_wrap = false;
    Discard discard = Discard::mixed;

    /// Takes the words after the name of a style such as bin/1d.
    static BinSettings take(Words& words, std::string_view style, int dimension);
    void take_bounds(Words& words);
    void scale(const Vec3d& factors);

    std::size_t coordinate_count() const { return layers.size() + (shells ? 1 : 0); }
    /// The axis whose unit of length the radii are given in.
    int radial_axis() const { return !layers.empty() && layers[0].axis == 0 ? 1 : 0; }
};

/// Bins laid out in one box. They are numbered from 1.
class Bins {
public:
    Bins(const BinSettings& settings, const Domain& domain);

    std::int64_t count() const { return count_; }
    /// Zero for a point that is discarded.
    std::int64_t bin_of(const Box& box, Vec3d position) const;
    /// The middle of a bin along one of its coordinates.
    double coordinate(std::int64_t bin, std::size_t index) const;
    double volume(std::int64_t bin, const Domain& domain) const;

private:
    /// Equal steps of one coordinate. The radius comes first, and the last one varies fastest.
    struct Scale {
        std::optional<int> axis;
        double start, step;
        std::int64_t count;
        bool keeps_below, keeps_above;
    };

    Scale lay_out(const BinSettings::Layers& layers, const Domain& domain) const;
    double radius_of(const Box& box, const Vec3d& position) const;
    std::int64_t place_of(std::int64_t bin, std::size_t index) const;

    BinSettings settings_;
    Domain domain_;
    Vec3d center_;
    std::vector<Scale> scales_;
    std::int64_t count_ = 1;
};

}  // namespace brisk::lammps
