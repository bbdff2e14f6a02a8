#include "io/trr.h"

#include <algorithm>
#include <limits>

#include "base/error.h"

namespace brisk {
namespace {

constexpr std::int32_t trr_magic = 1993;
constexpr std::string_view signature = "GMX_trn_file";

/// The header gives the size in bytes of each of these, and those that are there follow in this order.
enum Section { input_record, energies, box, virial, pressure, topology, symbols, positions, velocities, forces, count };

}  // namespace

void append_trr_frame(XdrWriter& out, const FrameHeader& header, const TrrContents& contents, std::size_t real_size) {
    if (3 * real_size * contents.atom_count > std::numeric_limits<std::int32_t>::max()) {
        throw Error("there are too many atoms for a .trr file");
    }
    std::array<std::size_t, Section::count> vectors{};
    vectors[box] = 3;
    vectors[positions] = contents.positions.size();
    vectors[velocities] = contents.velocities.size();
    vectors[forces] = contents.forces.size();

    out.int32(trr_magic);
    out.int32(signature.size() + 1);
    out.string(signature);
    for (const std::size_t size : vectors) {
        out.int32(static_cast<std::int32_t>(3 * real_size * size));
    }
    out.int32(static_cast<std::int32_t>(contents.atom_count));
    out.int32(static_cast<std::int32_t>(header.step));
    out.int32(0);  // No energies.
    out.real(header.time, real_size);
    out.real(0, real_size);  // The free-energy coupling parameter.
    append_box(out, header.box, real_size);
    append_vectors(out, contents.positions, real_size);
    append_vectors(out, contents.velocities, real_size);
    append_vectors(out, contents.forces, real_size);
}

TrajectoryFrame read_trr_frame(XdrReader& in) {
    if (in.int32() != trr_magic) {
        throw Error("this is not a frame of a .trr file");
    }
    in.int32();
    in.string();
    std::array<std::int64_t, Section::count> bytes{};
    for (std::int64_t& size : bytes) {
        size = in.int32();
    }
    const std::int64_t atoms = in.int32();
    const std::int64_t longest = std::max({bytes[positions], bytes[velocities], bytes[forces]});
    const std::int64_t real_size = bytes[box] > 0 ? bytes[box] / 9 : longest / (3 * std::max<std::int64_t>(atoms, 1));
    const auto fits = [&](Section section) { return bytes[section] == 0 || bytes[section] == 3 * real_size * atoms; };
    if ((real_size != 4 && real_size != 8) || !fits(positions) || !fits(velocities) || !fits(forces)) {
        throw Error("the sizes in its header do not agree");
    }

    TrajectoryFrame frame;
    frame.step = static_cast<std::uint32_t>(in.int32());
    in.int32();
    frame.time = in.real(real_size);
    in.real(real_size);
    frame.box = bytes[box] > 0 ? read_box(in, real_size) : Box{.lengths = {}};
    in.bytes(in.fitting(bytes[virial] + bytes[pressure], 1));
    frame.positions = read_vectors(in, bytes[positions] > 0 ? atoms : 0, real_size);
    frame.velocities = read_vectors(in, bytes[velocities] > 0 ? atoms : 0, real_size);
    frame.forces = read_vectors(in, bytes[forces] > 0 ? atoms : 0, real_size);
    return frame;
}

}  // namespace brisk
