#include "io/xtc.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "io/bit_stream.h"

// A frame's points come in groups: one in full, then a tag, then a run of up to eight small offsets. The point in full
// is the second of its group and the first is an offset from it; the third is an offset from the first, which suits
// water, and each later one from the one before. The tag is a zero bit if the run is as long as the last one. Otherwise
// it is a one and five bits: three times the run's length, plus 0, 1 or 2 to make later offsets a bit narrower, the
// same or a bit wider.

namespace brisk {
namespace {

__extension__ using Wide = unsigned __int128;

constexpr std::int32_t xtc_magic = 1995;
/// Marks a frame whose count of bytes has 64 bits.
constexpr std::int32_t large_magic = 2023;
constexpr std::size_t most_atoms_with_short_count = 298'261'617;
constexpr std::size_t most_atoms_unpacked = 9;
constexpr std::size_t longest_run = 8;
constexpr int tag_bits = 5;
constexpr double largest_coordinate = 1e9;

/// The format's radices for offsets of 9, 10, ... bits: about the cube roots of the powers of two.
constexpr int narrowest = 9;
constexpr std::array<std::uint32_t, 64> offset_radices{
    8,       10,      12,      16,      20,      25,      32,       40,       50,      64,      80,
    101,     128,     161,     203,     256,     322,     406,      512,      645,     812,     1024,
    1290,    1625,    2048,    2580,    3250,    4096,    5060,     6501,     8192,    10321,   13003,
    16384,   20642,   26007,   32768,   41285,   52015,   65536,    82570,    104031,  131072,  165140,
    208063,  262144,  330280,  416127,  524287,  660561,  832255,   1048576,  1321122, 1664510, 2097152,
    2642245, 3329021, 4194304, 5284491, 6658042, 8388607, 10568983, 13316085, 16777216};
/// Other readers look one entry ahead.
constexpr int widest = narrowest + offset_radices.size() - 2;

/// Stores points of a cuboid as numbers of three digits with mixed radices.
class PointCode {
public:
    static PointCode for_bounds(const Vec3i& least, const Vec3i& most) {
        PointCode code;
        Wide product = 1;
        for (int axis = 0; axis < 3; ++axis) {
            const std::int64_t radix = std::int64_t{most[axis]} - least[axis] + 1;
            if (radix < 1 || radix > std::numeric_limits<std::int32_t>::max()) {
                throw Error("its bounds make no sense");
            }
            code.radices_[axis] = static_cast<std::uint32_t>(radix);
            code.digits_stand_apart_ |= radix >= 1 << 24;
            product *= radix;
        }
        code.least_ = least;
        for (; product > 0; product >>= 1) {
            ++code.bits_;
        }
        return code;
    }

    static PointCode for_offsets(int bits) {
        if (bits < narrowest || bits > widest + 1) {
            throw Error("the width of its offsets makes no sense");
        }
        PointCode code;
        const std::uint32_t radix = offset_radices[bits - narrowest];
        const int least = -static_cast<int>(radix / 2);
        code.least_ = {least, least, least};
        code.radices_ = {radix, radix, radix};
        code.bits_ = bits;
        return code;
    }

    int bits() const { return bits_; }

    bool holds(const Vec3i& point) const {
        const Digits d = digits(point);
        return d.x < radices_.x && d.y < radices_.y && d.z < radices_.z;
    }

    /// The number's lowest byte goes first.
    void write(BitWriter& out, const Vec3i& point) const {
        const Digits d = digits(point);
        if (digits_stand_apart_) {
            for (int axis = 0; axis < 3; ++axis) {
                out.put(d[axis], static_cast<int>(std::bit_width(radices_[axis])));
            }
            return;
        }
        Wide number = Wide{std::uint64_t{d.x} * radices_.y + d.y} * radices_.z + d.z;
        int left = bits_;
        for (; left >= 32; left -= 32, number >>= 32) {
            out.put(__builtin_bswap32(static_cast<std::uint32_t>(number)), 32);
        }
        const auto rest = static_cast<std::uint64_t>(number);
        const int whole = left & ~7;
        const std::uint64_t whole_bytes = std::uint64_t{__builtin_bswap32(rest)} >> (32 - whole);
        out.put(static_cast<std::uint32_t>(whole_bytes << (left - whole) | rest >> whole), left);
    }

    /// Adds to `base`, and wraps around where damaged data would overflow.
    Vec3i read(BitReader& in, const Vec3i& base = {}) const {
        Digits d;
        if (digits_stand_apart_) {
            for (int axis = 0; axis < 3; ++axis) {
                d[axis] = in.take(static_cast<int>(std::bit_width(radices_[axis])));
            }
        } else {
            Wide number = 0;
            for (int done = 0; done < bits_; done += 8) {
                number |= Wide{in.take(std::min(8, bits_ - done))} << done;
            }
            const auto upper = static_cast<std::uint64_t>(number / radices_.z);
            d = vec3_cast<std::uint32_t>(Vec3<std::uint64_t>{upper / radices_.y, upper % radices_.y,
                                                             static_cast<std::uint64_t>(number) - upper * radices_.z});
        }
        return vec3_cast<int>(d + vec3_cast<std::uint32_t>(least_) + vec3_cast<std::uint32_t>(base));
    }

private:
    using Digits = Vec3<std::uint32_t>;

    Digits digits(const Vec3i& point) const {
        return vec3_cast<std::uint32_t>(point) - vec3_cast<std::uint32_t>(least_);
    }

    Vec3i least_;
    Digits radices_;
    int bits_ = 0;
    bool digits_stand_apart_ = false;
};

/// The offset at this place of the run that follows a group's point in full.
Vec3i offset_in(std::span<const Vec3i> group, std::size_t place) {
    return place == 0 ? group[0] - group[1] : group[place + 1] - group[place == 1 ? 0 : place];
}

/// Calls visit(group, whether its run differs from the last).
template <class Visit>
void for_each_group(std::span<const Vec3i> points, const PointCode& offsets, const Visit& visit) {
    for (std::size_t last_run = longest_run + 1; !points.empty();) {
        std::size_t run = 0;
        while (run < std::min(longest_run, points.size() - 1) && offsets.holds(offset_in(points, run))) {
            ++run;
        }
        visit(points.first(run + 1), run != last_run);
        last_run = run;
        points = points.subspan(run + 1);
    }
}

/// The width of offsets that packs some stretches of the frame most tightly.
int best_offset_bits(std::span<const Vec3i> points, int full_bits) {
    constexpr std::size_t stretches = 16, stretch_length = 24;
    const std::size_t stride = std::max(points.size() / stretches, stretch_length);
    std::pair<std::size_t, int> best{std::numeric_limits<std::size_t>::max(), narrowest};
    for (int bits = narrowest; bits <= std::min(full_bits, widest); ++bits) {
        const PointCode offsets = PointCode::for_offsets(bits);
        std::size_t size = 0;
        for (std::size_t first = 0; first < points.size(); first += stride) {
            for_each_group(points.subspan(first, std::min(stretch_length, points.size() - first)), offsets,
                           [&](std::span<const Vec3i> group, bool is_new_run) {
                               size += full_bits + 1 + (is_new_run ? tag_bits : 0) + (group.size() - 1) * bits;
                           });
        }
        best = std::min(best, {size, bits});
    }
    return best.second;
}

std::string pack(std::span<const Vec3i> points, const PointCode& full, const PointCode& offsets) {
    BitWriter out(points.size() * full.bits() / 8);
    for_each_group(points, offsets, [&](std::span<const Vec3i> group, bool is_new_run) {
        const std::size_t run = group.size() - 1;
        full.write(out, group[run > 0 ? 1 : 0]);
        out.put(is_new_run ? 1 << tag_bits | (3 * run + 1) : 0, is_new_run ? 1 + tag_bits : 1);
        for (std::size_t place = 0; place < run; ++place) {
            offsets.write(out, offset_in(group, place));
        }
    });
    return std::move(out).finish();
}

std::vector<Vec3d> unpack(BitReader in, std::size_t count, const PointCode& full, int offset_bits, double spacing) {
    std::vector<Vec3d> positions;
    positions.reserve(count);
    const auto add = [&](const Vec3i& point) { positions.push_back(spacing * vec3_cast<double>(point)); };
    for (std::size_t run = 0; positions.size() < count;) {
        const Vec3i in_full = full.read(in);
        const auto tag = static_cast<int>(in.take(1) != 0 ? in.take(tag_bits) : 3 * run + 1);
        run = tag / 3;
        Vec3i latest = in_full;
        for (std::size_t place = 0; place < run; ++place) {
            latest = PointCode::for_offsets(offset_bits).read(in, latest);
            add(latest);
            if (place == 0) {
                add(in_full);
            }
        }
        if (run == 0) {
            add(in_full);
        }
        offset_bits += tag % 3 - 1;
    }
    if (positions.size() > count) {
        throw Error("it holds more atoms than it says");
    }
    return positions;
}

Vec3i read_point(XdrReader& in) { return {in.int32(), in.int32(), in.int32()}; }

}  // namespace

void append_xtc_frame(XdrWriter& out, const FrameHeader& header, std::span<const Vec3d> positions, double precision) {
    const bool is_large = positions.size() > most_atoms_with_short_count;
    out.int32(is_large ? large_magic : xtc_magic);
    out.int32(static_cast<std::int32_t>(positions.size()));
    out.int32(static_cast<std::int32_t>(header.step));
    out.real(header.time, sizeof(float));
    append_box(out, header.box, sizeof(float));
    out.int32(static_cast<std::int32_t>(positions.size()));
    if (positions.size() <= most_atoms_unpacked) {
        append_vectors(out, positions, sizeof(float));
        return;
    }

    std::vector<Vec3i> points(positions.size());
    constexpr int limit = std::numeric_limits<int>::max();
    Vec3i least{limit, limit, limit};
    Vec3i most = -least;
    for (std::size_t atom = 0; atom < positions.size(); ++atom) {
        for (int axis = 0; axis < 3; ++axis) {
            const double scaled = positions[atom][axis] * precision;
            if (!(std::abs(scaled) < largest_coordinate)) {
                throw Error(fmt::format("a coordinate of {:g} is too large for an .xtc file of precision {:g}",
                                        positions[atom][axis], precision));
            }
            const int rounded = static_cast<int>(scaled + std::copysign(0.5, scaled));
            points[atom][axis] = rounded;
            least[axis] = std::min(least[axis], rounded);
            most[axis] = std::max(most[axis], rounded);
        }
    }
    const PointCode full = PointCode::for_bounds(least, most);
    const int offset_bits = best_offset_bits(points, full.bits());
    const std::string packed = pack(points, full, PointCode::for_offsets(offset_bits));

    out.real(precision, sizeof(float));
    for (const int value : {least.x, least.y, least.z, most.x, most.y, most.z, offset_bits}) {
        out.int32(value);
    }
    is_large ? out.int64(std::ssize(packed)) : out.int32(static_cast<std::int32_t>(packed.size()));
    out.opaque(packed);
}

TrajectoryFrame read_xtc_frame(XdrReader& in) {
    const std::int32_t mark = in.int32();
    if (mark != xtc_magic && mark != large_magic) {
        throw Error("this is not a frame of an .xtc file");
    }
    const std::int32_t atoms = in.int32();
    TrajectoryFrame frame;
    frame.step = static_cast<std::uint32_t>(in.int32());
    frame.time = in.float32();
    frame.box = read_box(in, sizeof(float));
    if (in.int32() != atoms || atoms < 0) {
        throw Error("its counts of atoms do not agree");
    }
    if (static_cast<std::size_t>(atoms) <= most_atoms_unpacked) {
        frame.positions = read_vectors(in, atoms, sizeof(float));
        return frame;
    }
    const double precision = in.float32();
    const Vec3i least = read_point(in);
    const PointCode full = PointCode::for_bounds(least, read_point(in));
    const int offset_bits = PointCode::for_offsets(in.int32()).bits();
    const std::string_view packed = in.opaque(in.fitting(mark == large_magic ? in.int64() : in.int32(), 1));
    if (!(precision > 0) || static_cast<std::size_t>(atoms) > 4 * packed.size()) {
        throw Error("its header makes no sense");
    }
    frame.positions = unpack(BitReader(packed), atoms, full, offset_bits, 1 / precision);
    return frame;
}

}  // namespace brisk
