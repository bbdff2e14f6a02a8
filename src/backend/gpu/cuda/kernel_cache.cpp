#include "backend/gpu/cuda/kernel_cache.h"

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <string_view>

namespace brisk::gpu {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t digest_length = 32;

std::string digest(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

fs::path cache_folder() {
    for (const auto& [variable, below] :
         {std::pair{"BRISK_CACHE", "."}, {"XDG_CACHE_HOME", "brisk"}, {"HOME", ".cache/brisk"}}) {
        if (const char* folder = std::getenv(variable); folder != nullptr && *folder != '\0') {
            return fs::path(folder) / below;
        }
    }
    return {};
}

/// By rename, because many jobs of a cluster may share the folder.
void store(const fs::path& file, const std::string& content) {
    std::error_code ignored;
    fs::create_directories(file.parent_path(), ignored);
    const fs::path draft = fmt::format("{}.{:x}", file.string(), std::random_device{}());
    std::ofstream(draft, std::ios::binary) << content;
    fs::rename(draft, file, ignored);
}

}  // namespace

std::string cached_binary(const std::string& key, const std::function<std::string()>& compile) {
    const fs::path folder = cache_folder();
    if (folder.empty()) {
        return compile();
    }
    const fs::path file = folder / digest(key);
    std::ifstream stream(file, std::ios::binary);
    const std::string stored(std::istreambuf_iterator<char>{stream}, {});
    if (stored.size() > digest_length && stored.starts_with(digest(stored.substr(digest_length)))) {
        return stored.substr(digest_length);
    }
    std::string binary = compile();
    store(file, digest(binary) + binary);
    return binary;
}

}  // namespace brisk::gpu
