#include "frontend/gromacs/output/backup.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "io/file_lock.h"

namespace brisk::gromacs {
namespace {

namespace fs = std::filesystem;

std::int64_t most_backups() {
    const char* const setting = std::getenv("GMX_MAXBACKUP");
    const std::optional<std::int64_t> most = setting == nullptr ? 99 : parse_integer(trimmed(setting));
    if (!most) {
        throw Error(fmt::format("GMX_MAXBACKUP must be a whole number, not \"{}\"", setting));
    }
    return *most;
}

/// Empty if no backup is needed.
fs::path backup_name(const fs::path& path) {
    const std::int64_t most = most_backups();
    std::error_code ignored;
    if (most < 0 || !fs::is_regular_file(path, ignored)) {
        return {};
    }
    for (std::int64_t number = 1; number <= most; ++number) {
        fs::path name = path.parent_path() / fmt::format("#{}.{}#", path.filename().string(), number);
        if (!fs::exists(fs::symlink_status(name, ignored))) {
            return name;
        }
    }
    throw Error(fmt::format("\"{}\" exists and has {} backups already; remove some, or raise GMX_MAXBACKUP",
                            path.string(), most));
}

}  // namespace

void check_output(const std::string& path) {
    std::error_code ignored;
    if (fs::exists(path, ignored)) {
        const FileLock trial(path);
    }
    const bool is_reused = backup_name(path).empty() && fs::exists(path, ignored);
    const fs::path changed = is_reused ? fs::path(path) : fs::path(path).parent_path() / ".";
    const bool is_folder = fs::is_directory(path, ignored);
    if (is_folder || access(changed.c_str(), W_OK) != 0) {
        throw Error(fmt::format("cannot write \"{}\": {}", path, std::strerror(is_folder ? EISDIR : errno)));
    }
}

const std::string& back_up(const std::string& path) {
    if (const fs::path name = backup_name(path); !name.empty()) {
        if (std::rename(path.c_str(), name.c_str()) != 0) {
            throw Error(fmt::format("cannot back up \"{}\": {}", path, std::strerror(errno)));
        }
        std::fputs(fmt::format("Backed up {} to {}\n", path, name.string()).c_str(), stderr);
    }
    return path;
}

}  // namespace brisk::gromacs
