#include "api/image_columns.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "api/arguments.h"
#include "base/error.h"

namespace brisk::api {
namespace {

using Image = ImageColumns::Image;

constexpr double most_images = 2e9;
constexpr double most_cells_away = 1e9;
/// Covers what rounding does to fractions and columns.
constexpr double spare_reach = 1 + 1e-6;

std::vector<Image> images_near(Vectors positions, const Cell& cell, double cutoff) {
    const Orientation orientation(cell);
    const Box& box = orientation.box();
    Vec3d reach;
    auto expected = static_cast<double>(positions.size());
    for (int axis = 0; axis < 3; ++axis) {
        reach[axis] = box.periodic[axis] ? spare_reach * cutoff / box.heights()[axis] : 0;
        expected *= 1 + 2 * reach[axis];
    }
    if (!(expected < most_images)) {
        throw Error(fmt::format("the cut-off reaches over {:g} images of atoms", most_images));
    }
    const auto [a, b, c] = std::array{as_vec3(cell.vectors[0]), as_vec3(cell.vectors[1]), as_vec3(cell.vectors[2])};
    std::vector<Image> images;
    images.reserve(static_cast<std::size_t>(1.1 * expected));
    for (std::int32_t atom = 0; atom < std::ssize(positions); ++atom) {
        const Vec3d position = as_vec3(positions[atom]), fraction = box.edge_multiples(orientation.to_box(position));
        Vec3i home, first, last;
        for (int axis = 0; axis < 3; ++axis) {
            if (!box.periodic[axis]) {
                continue;
            }
            if (std::abs(fraction[axis]) + reach[axis] > most_cells_away) {
                throw Error(fmt::format("atom {} is over {:g} cells away", atom, most_cells_away));
            }
            home[axis] = -static_cast<int>(std::floor(fraction[axis]));
            first[axis] = static_cast<int>(std::ceil(-reach[axis] - fraction[axis]));
            last[axis] = static_cast<int>(std::floor(1 + reach[axis] - fraction[axis]));
        }
        for (Vec3i shift = first; shift.z <= last.z; ++shift.z) {
            for (shift.y = first.y; shift.y <= last.y; ++shift.y) {
                for (shift.x = first.x; shift.x <= last.x; ++shift.x) {
                    const Vec3d turns = vec3_cast<double>(shift);
                    images.push_back({position + turns.x * a + turns.y * b + turns.z * c, shift, atom, shift == home});
                }
            }
        }
    }
    return images;
}

}  // namespace

ImageColumns::ImageColumns(Vectors positions, const Cell& cell, double cutoff) {
    const std::vector<Image> unsorted = images_near(positions, cell, cutoff);
    Vec3d low = unsorted.empty() ? Vec3d{} : unsorted[0].position, high = low;
    for (const Image& image : unsorted) {
        for (int axis = 1; axis < 3; ++axis) {
            low[axis] = std::min(low[axis], image.position[axis]);
            high[axis] = std::max(high[axis], image.position[axis]);
        }
    }
    const double side =
        std::max({spare_reach * cutoff, (high.y - low.y) / most_cells_away, (high.z - low.z) / most_cells_away});
    // One more than are filled keeps the outermost from being neighbours.
    const double most_columns = static_cast<double>(unsorted.size()) + 9;
    const double across = (high.y - low.y) / side + 2, along = (high.z - low.z) / side + 2;
    const double fold = std::min(std::sqrt(most_columns / (across * along)), 1.0);
    width = static_cast<std::size_t>(std::clamp(across * fold, 3.0, most_columns));
    depth = static_cast<std::size_t>(std::clamp(along * fold, 3.0, most_columns));

    std::vector<std::uint32_t> columns;
    columns.reserve(unsorted.size());
    starts.resize(width * depth + 1);
    for (const Image& image : unsorted) {
        const Vec3d place = (1 / side) * (image.position - low);
        columns.push_back(static_cast<std::size_t>(place.z) % depth * width +
                          static_cast<std::size_t>(place.y) % width);
        ++starts[columns.back()];
    }
    std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
    std::vector<std::pair<double, std::uint32_t>> order(unsorted.size());
    for (std::uint32_t index = 0; index < unsorted.size(); ++index) {
        order[--starts[columns[index]]] = {unsorted[index].position.x, index};
    }
    for (std::size_t column = 0; column < count(); ++column) {
        std::sort(order.begin() + starts[column], order.begin() + starts[column + 1],
                  [](const auto& first, const auto& second) { return first.first < second.first; });
    }
    images.reserve(order.size());
    for (std::vector<double>* coordinates : {&x, &y, &z}) {
        coordinates->resize(order.size() + padding);
    }
    for (std::size_t index = 0; index < order.size(); ++index) {
        const Vec3d& position = images.emplace_back(unsorted[order[index].second]).position;
        x[index] = position.x;
        y[index] = position.y;
        z[index] = position.z;
    }
}

}  // namespace brisk::api
