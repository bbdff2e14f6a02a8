#pragma once

#include <functional>
#include <string>

namespace brisk::gpu {

/// What `compile` returns, kept on disk under a hash of `key`. The folder is $BRISK_CACHE, or else `brisk` in the
/// user's cache folder. A cache that is damaged or cannot be written only costs time.
std::string cached_binary(const std::string& key, const std::function<std::string()>& compile);

}  // namespace brisk::gpu
