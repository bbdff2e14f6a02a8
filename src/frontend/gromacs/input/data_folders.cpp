#include "frontend/gromacs/input/data_folders.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace brisk::gromacs {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> folders_in(const char* variable) {
    const char* const value = std::getenv(variable);
    std::vector<fs::path> folders;
    for (std::string_view rest = value != nullptr ? value : ""; !rest.empty();) {
        const std::string_view folder = rest.substr(0, rest.find(':'));
        if (!folder.empty()) {
            folders.emplace_back(folder);
        }
        rest.remove_prefix(std::min(folder.size() + 1, rest.size()));
    }
    return folders;
}

std::vector<fs::path> installations() {
    std::vector<fs::path> shares = folders_in("GMXDATA");
    for (const fs::path& folder : folders_in("PATH")) {
        for (const char* name : {"gmx", "gmx_mpi", "gmx_d", "gmx_mpi_d"}) {
            std::error_code missing;
            const fs::path program = fs::canonical(folder / name, missing);
            if (!missing) {
                shares.push_back(program.parent_path().parent_path() / "share/gromacs");
            }
        }
    }
    shares.insert(shares.end(), {"/usr/local/gromacs/share/gromacs", "/usr/local/share/gromacs", "/usr/share/gromacs"});
    return shares;
}

}  // namespace

std::vector<fs::path> data_folders() {
    std::vector<fs::path> folders = folders_in("GMXLIB");
    for (const fs::path& share : installations()) {
        if (std::error_code missing; fs::is_directory(share / "top", missing)) {
            folders.push_back(share / "top");
            break;
        }
    }
    return folders;
}

std::optional<fs::path> find_file(const fs::path& name, const std::vector<fs::path>& folders) {
    for (const fs::path& folder : folders) {
        if (std::error_code missing; fs::is_regular_file(folder / name, missing)) {
            return folder / name;
        }
    }
    return std::nullopt;
}

}  // namespace brisk::gromacs
