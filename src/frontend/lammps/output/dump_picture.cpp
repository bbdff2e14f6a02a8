#include "frontend/lammps/output/dump_picture.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/formula/snapshot.h"
#include "frontend/lammps/script/console.h"

namespace brisk::lammps {
namespace {

constexpr std::int64_t most_pixels_across = 16384;

/// A variable leaves the setting as it is.
void take_unless_variable(Words& words, std::string_view what, double& setting) {
    if (words.peek().starts_with("v_")) {
        words.word(what);
    } else {
        setting = words.real(what);
    }
}

/// The directions right, up and towards the viewer.
std::array<Vec3d, 3> camera_axes(const PictureSettings& settings) {
    constexpr double degree = std::numbers::pi / 180;
    const double theta = settings.theta * degree, phi = settings.phi * degree;
    const Vec3d out{std::sin(theta) * std::cos(phi), std::sin(theta) * std::sin(phi), std::cos(theta)};
    const Vec3d right{-std::sin(phi), std::cos(phi), 0};
    return {right, cross(out, right), out};
}

class Canvas {
public:
    Canvas(int width, int height)
        : width_(width),
          height_(height),
          depths_(static_cast<std::size_t>(width) * height, -std::numeric_limits<float>::infinity()),
          bytes_(3 * depths_.size(), '\0') {}

    /// In pixels, from the middle of the picture.
    void draw_sphere(const Vec3d& center, double radius, const Vec3d& colour) {
        const double x = 0.5 * width_ + center.x, y = 0.5 * height_ - center.y;
        const auto pixel = [](double at, int end) { return static_cast<int>(std::fmin(std::fmax(at, 0), end)); };
        const int top = pixel(y - radius, height_), bottom = pixel(y + radius + 1, height_);
        const int left = pixel(x - radius, width_), right = pixel(x + radius + 1, width_);
        for (int row = top; row < bottom; ++row) {
            for (int column = left; column < right; ++column) {
                const double squared_bulge = square(radius) - square(column + 0.5 - x) - square(row + 0.5 - y);
                if (squared_bulge > 0) {
                    const double bulge = std::sqrt(squared_bulge);
                    paint(static_cast<std::size_t>(row) * width_ + column, static_cast<float>(center.z + bulge),
                          (0.25 + 0.75 * bulge / radius) * colour);
                }
            }
        }
    }

    const std::string& bytes() const { return bytes_; }

private:
    void paint(std::size_t pixel, float depth, const Vec3d& colour) {
        if (depth > depths_[pixel]) {
            depths_[pixel] = depth;
            for (int channel = 0; channel < 3; ++channel) {
                bytes_[3 * pixel + channel] = static_cast<char>(static_cast<int>(255 * colour[channel]));
            }
        }
    }

    int width_, height_;
    std::vector<float> depths_;
    std::string bytes_;
};

}  // namespace

void take_picture(Job& job, Words& words, Dump& dump) {
    job.console.warn(
        fmt::format("{}: Brisk draws plain pictures, which follow only size, view, zoom and adiam", words.location()));
    dump.columns = {"x", "y", "z"};
    PictureSettings& settings = dump.picture;
    settings.diameters.assign(job.world.type_count(), 1);
    if (job.world.domain.dimension == 2) {
        settings.theta = 0;
        settings.phi = -90;
    }
    while (!words.done() && words.peek() != "modify") {
        const std::string_view word = words.word("a keyword");
        if (word == "size") {
            settings.width = static_cast<int>(words.integer("the width", 1, most_pixels_across));
            settings.height = static_cast<int>(words.integer("the height", 1, most_pixels_across));
        } else if (word == "view" && job.world.domain.dimension == 3) {
            take_unless_variable(words, "theta", settings.theta);
            take_unless_variable(words, "phi", settings.phi);
        } else if (word == "zoom") {
            take_unless_variable(words, "the zoom", settings.zoom);
        }
    }
}

void take_diameters(Job& job, Words& words, Dump& dump) {
    const auto [first, last] = take_types(words, job.world);
    std::vector<double>& diameters = dump.picture.diameters;
    std::fill(diameters.begin() + first, diameters.begin() + last + 1, words.positive("the diameter"));
}

std::string picture_heading(const DumpFrame& frame) {
    return fmt::format("P6\n{} {}\n255\n", frame.dump.picture.width, frame.dump.picture.height);
}

void write_picture(const DumpFrame& frame) {
    constexpr std::array<Vec3d, 6> palette{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}, {0, 1, 1}, {1, 0, 1}}};
    const PictureSettings& settings = frame.dump.picture;
    const Box box = frame.now.domain.box();
    const Vec3d middle = box.from_fractional({0.5, 0.5, 0.5});
    const auto [right, up, out] = camera_axes(settings);
    const double scale =
        settings.zoom * settings.height / (2 * std::max({box.lengths.x, box.lengths.y, box.lengths.z}));

    Canvas canvas(settings.width, settings.height);
    for (const std::uint32_t atom : frame.rows) {
        const Vec3d arm = Vec3d{frame.columns[0][atom], frame.columns[1][atom], frame.columns[2][atom]} - middle;
        const auto type = static_cast<std::size_t>(frame.now.world.atoms.types[atom]);
        canvas.draw_sphere(scale * Vec3d{dot(arm, right), dot(arm, up), dot(arm, out)},
                           scale * settings.diameters[type] / 2, palette[type % palette.size()]);
    }
    frame.dump.file->write(canvas.bytes());
}

}  // namespace brisk::lammps
