#include "io/file_mark.h"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>

#include "base/error.h"

namespace brisk {
namespace {

std::optional<std::int64_t> checksum_before(const std::string& path, std::int64_t end) {
    std::string bytes(std::clamp<std::int64_t>(end, 0, 1 << 16), '\0');
    if (end != 0 &&
        !std::ifstream(path, std::ios::binary).seekg(end - std::ssize(bytes)).read(bytes.data(), std::ssize(bytes))) {
        return std::nullopt;
    }
    return static_cast<std::int64_t>(XXH3_64bits(bytes.data(), bytes.size()));
}

}  // namespace

FileMark FileMark::at_end_of(const std::string& path) {
    std::error_code has_none;
    const std::uintmax_t bytes = std::filesystem::file_size(path, has_none);
    const std::int64_t end = has_none ? 0 : static_cast<std::int64_t>(bytes);
    const std::optional<std::int64_t> sum = checksum_before(path, end);
    if (!sum) {
        throw Error(fmt::format("cannot read \"{}\"", path));
    }
    return {end, *sum};
}

bool FileMark::fits(const std::string& path) const { return size >= 0 && checksum_before(path, size) == checksum; }

}  // namespace brisk
