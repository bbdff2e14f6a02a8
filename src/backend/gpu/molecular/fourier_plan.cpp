#include "backend/gpu/molecular/fourier_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "plan/backend.h"

namespace brisk::gpu::molecular {
namespace {

constexpr int largest_radix = 10;
constexpr std::size_t shared_bytes = 40 << 10;

/// As few radices as will do, and then as even as can be.
std::vector<int> radices_of(int size) {
    if (size <= largest_radix) {
        return {size};
    }
    std::vector<int> best;
    for (int radix = 2; radix <= largest_radix; ++radix) {
        if (size % radix == 0) {
            std::vector<int> rest = radices_of(size / radix);
            rest.push_back(radix);
            if (best.empty() ||
                std::pair{rest.size(), std::ranges::max(rest)} < std::pair{best.size(), std::ranges::max(best)}) {
                best = std::move(rest);
            }
        }
    }
    return best;
}

struct Complex {
    Traced re, im;
};

/// a exp(-2 pi i turn / of)
Complex rotate(const Complex& a, int turn, int of) {
    if (4 * turn % of == 0) {
        const int quarters = 4 * turn / of % 4;
        return quarters == 0   ? a
               : quarters == 1 ? Complex{a.im, -a.re}
               : quarters == 2 ? Complex{-a.re, -a.im}
                               : Complex{-a.im, a.re};
    }
    const double angle = 2 * std::numbers::pi * turn / of;
    return {a.re * std::cos(angle) + a.im * std::sin(angle), a.im * std::cos(angle) - a.re * std::sin(angle)};
}

/// Cooley and Tukey's recursion on the least prime factor.
std::vector<Complex> transform(const std::vector<Complex>& values) {
    const int size = static_cast<int>(values.size());
    if (size == 1) {
        return values;
    }
    int factor = 2;
    while (size % factor != 0) {
        ++factor;
    }
    std::vector<Complex> result;
    for (int offset = 0; offset < factor; ++offset) {
        std::vector<Complex> part;
        for (int index = offset; index < size; index += factor) {
            part.push_back(values[index]);
        }
        part = transform(part);
        for (int wave = 0; wave < size; ++wave) {
            const Complex term = rotate(part[wave % part.size()], offset * wave % size, size);
            if (offset == 0) {
                result.push_back(term);
            } else {
                result[wave] = {result[wave].re + term.re, result[wave].im + term.im};
            }
        }
    }
    return result;
}

void trace_butterfly(Trace& trace, int radix) {
    std::vector<Complex> places;
    std::vector<Complex> values;
    for (int k = 0; k < radix; ++k) {
        places.push_back(
            {Traced::input(fmt::format("values[{}].x", k)), Traced::input(fmt::format("values[{}].y", k))});
        values.push_back({Traced::define("real", places[k].re.text()), Traced::define("real", places[k].im.text())});
    }
    values = transform(values);
    for (int k = 0; k < radix; ++k) {
        store(trace, places[k].re, values[k].re);
        store(trace, places[k].im, values[k].im);
    }
}

}  // namespace

FourierPlan::FourierPlan(const Vec3i& size, Precision precision) : size_(size), precision_(precision) {
    const int room = static_cast<int>(shared_bytes / (4 * real_size(precision)));  // Two copies of complex numbers.
    if (const int longest = std::max({size.x, size.y, size.z | 1}); longest > room) {
        throw BackendLimit(fmt::format("a mesh may have at most {} points along an edge", room - 1));
    }
    whole_planes_ = size.y * (size.z | 1) <= room;
    rows_ = whole_planes_ ? size.y : std::min(16, room / (size.z | 1));
    columns_ = std::min(16, room / std::max(size.x, size.y));
    group_size_ = rows_ * size.z > 600 ? 256 : 128;
}

void FourierPlan::add_to(Module& module) const {
    std::set<int> radices;
    std::vector<double> twiddles;
    for (int axis = 0; axis < 3; ++axis) {
        const char name = "XYZ"[axis];
        std::string passes;
        int done = 1;
        for (const int radix : radices_of(size_[axis])) {
            passes += fmt::format("TRANSFORM_PASS({}, {}, {}, {}) ", axis, size_[axis], radix, done);
            done *= radix;
            radices.insert(radix);
        }
        module.define(fmt::format("SIZE_{}", name), size_[axis]);
        module.define(fmt::format("PASSES_{}", name), passes);
        for (int turn = 0; turn < size_[axis]; ++turn) {
            const double angle = 2 * std::numbers::pi * turn / size_[axis];
            twiddles.insert(twiddles.end(), {std::cos(angle), -std::sin(angle)});
        }
    }
    module.define("LARGEST_RADIX", largest_radix);
    module.define("WHOLE_PLANES", whole_planes_);
    module.define("ROWS", rows_);
    module.define("COLUMNS", columns_);
    module.define("FOURIER_GROUP", group_size_);
    module.own("const real2", "twiddles").assign(as_reals(twiddles, precision_));
    module.own("real2", "spectrum").reserve(2 * real_size(precision_) * spectrum_size());
    module.own("real", "influence").reserve(real_size(precision_) * spectrum_size());

    std::string cases;
    for (const int radix : radices) {
        cases += switch_case(radix, module.trace([&](Trace& trace) { trace_butterfly(trace, radix); }));
    }
    module.add_function("butterfly", "int radix, real2* values", switch_on("radix", cases));
}

Launch FourierPlan::tabulation(const Module& module) const {
    return module.launch("tabulate_influence", spectrum_size(), group_size_);
}

void FourierPlan::append_convolution(Launches& launches, const Module& module, bool with_totals,
                                     unsigned number) const {
    const auto add = [&](const char* kernel, std::size_t groups) {
        launches.push_back(module.launch(kernel, groups * group_size_, group_size_, number, mesh_branch));
    };
    const auto add_columns = [&] {
        if (!whole_planes_) {
            add("transform_columns", size_.x * groups_for(half_z(), columns_));
        }
    };
    const std::size_t row_groups = groups_for(std::size_t{1} * size_.x * size_.y, rows_);
    add("transform_rows", row_groups);
    add_columns();
    add(with_totals ? "convolve_with_totals" : "convolve", groups_for(std::size_t{1} * size_.y * half_z(), columns_));
    add_columns();
    add("restore_rows", row_groups);
}

}  // namespace brisk::gpu::molecular
