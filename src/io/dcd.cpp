#include "io/dcd.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <vector>

#include "base/error.h"

namespace brisk {
namespace {

constexpr std::size_t dcd_header_size = 276, dcd_frame_count_at = 8, dcd_last_step_at = 20, dcd_atom_count_at = 268;

template <class Value>
std::string native_bytes(std::span<const Value> values) {
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

std::string native_int32(std::int64_t value) {
    return native_bytes<std::int32_t>(std::array{static_cast<std::int32_t>(value)});
}

/// Fortran puts the length before and after the data.
std::string fortran_record(const std::string& data) {
    const std::string length = native_int32(std::ssize(data));
    return length + data + length;
}

std::size_t dcd_frame_size(std::size_t atom_count) { return 56 + 3 * (8 + sizeof(float) * atom_count); }

}  // namespace

std::string dcd_header(std::int64_t first_step, std::int64_t steps_between, double time_step, std::size_t atom_count) {
    constexpr int has_cell = 1, charmm_version = 24;
    const std::string control = "CORD" + native_int32(1) + native_int32(first_step) + native_int32(steps_between) +
                                native_int32(first_step) + std::string(20, '\0') +
                                native_bytes<float>(std::array{static_cast<float>(time_step)}) +
                                native_int32(has_cell) + std::string(32, '\0') + native_int32(charmm_version);
    return fortran_record(control) + fortran_record(native_int32(2) + fmt::format("{:160}", "Written by Brisk")) +
           fortran_record(native_int32(static_cast<std::int64_t>(atom_count)));
}

std::string dcd_frame(const Box& box, std::span<const Vec3d> positions) {
    const Vec3d a = box.span({1, 0, 0}), b = box.span({0, 1, 0}), c = box.span({0, 0, 1});
    const auto length = [](const Vec3d& edge) { return std::sqrt(squared_length(edge)); };
    const auto cosine = [&](const Vec3d& u, const Vec3d& v) { return dot(u, v) / (length(u) * length(v)); };
    std::string bytes = fortran_record(
        native_bytes<double>(std::array{length(a), cosine(a, b), length(b), cosine(a, c), cosine(b, c), length(c)}));
    std::vector<float> along(positions.size());
    for (int axis = 0; axis < 3; ++axis) {
        for (std::size_t atom = 0; atom < along.size(); ++atom) {
            along[atom] = static_cast<float>(positions[atom][axis]);
        }
        bytes += fortran_record(native_bytes<float>(along));
    }
    return bytes;
}

void require_dcd_of(const std::string& path, std::size_t atom_count) {
    std::string header(dcd_header_size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(header.data(), dcd_header_size) || header.substr(4, 4) != "CORD" ||
        header.substr(dcd_atom_count_at, 4) != native_int32(static_cast<std::int64_t>(atom_count)) ||
        (std::filesystem::file_size(path) - dcd_header_size) % dcd_frame_size(atom_count) != 0) {
        throw Error(fmt::format("\"{}\" is not a DCD file with whole frames of {} atoms, so none can be added", path,
                                atom_count));
    }
}

void count_dcd_frames(const std::string& path, std::size_t atom_count, std::int64_t last_step) {
    std::fstream file(path, std::ios::binary | std::ios::in | std::ios::out | std::ios::ate);
    const auto frames =
        (file.tellp() - std::streampos(dcd_header_size)) / static_cast<std::int64_t>(dcd_frame_size(atom_count));
    file.seekp(dcd_frame_count_at) << native_int32(frames);
    if (!(file.seekp(dcd_last_step_at) << native_int32(last_step) << std::flush)) {
        throw Error(fmt::format("cannot update the header of \"{}\"", path));
    }
}

}  // namespace brisk
