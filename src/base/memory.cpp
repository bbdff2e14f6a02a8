#include "base/memory.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

namespace brisk {
namespace {

/// The least limit of this process's control group and those above it.
double control_group_limit(double limit) {
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const bool is_unified = line.starts_with("0::");
        if (!is_unified && line.find(":memory:") == std::string::npos) {
            continue;
        }
        const std::string root = is_unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
        for (std::filesystem::path folder = root + line.substr(line.find('/')); folder.native().size() >= root.size();
             folder = folder.parent_path()) {
            if (double bytes = 0;
                std::ifstream(folder / (is_unified ? "memory.max" : "memory.limit_in_bytes")) >> bytes) {
                limit = std::min(limit, bytes);
            }
        }
    }
    return limit;
}

double memory_in_use() {
    double pages = 0, resident = 0, of_files = 0;
    std::ifstream("/proc/self/statm") >> pages >> resident >> of_files;
    return (resident - of_files) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

}  // namespace

double usable_memory() {
    static const double bytes = [] {
        struct sysinfo machine {};
        sysinfo(&machine);
        const double unit = machine.mem_unit;
        double limit = control_group_limit(unit * static_cast<double>(machine.totalram)) +
                       unit * static_cast<double>(machine.totalswap);
        for (const auto resource : {RLIMIT_AS, RLIMIT_DATA, RLIMIT_RSS}) {
            if (rlimit allowed{}; getrlimit(resource, &allowed) == 0) {
                limit = std::min(limit, static_cast<double>(allowed.rlim_cur));
            }
        }
        return limit;
    }();
    return bytes;
}

MemoryShortage::MemoryShortage(std::size_t bytes_asked_for) {
    fmt::format_to_n(message_.data(), message_.size() - 1,
                     "out of memory: this job needs over {:.3g} GB, and may use {:.3g} GB in all",
                     (memory_in_use() + static_cast<double>(bytes_asked_for)) / 1e9, usable_memory() / 1e9);
}

void require_memory(std::size_t bytes) {
    if (memory_in_use() + static_cast<double>(bytes) > usable_memory()) {
        throw MemoryShortage(bytes);
    }
}

}  // namespace brisk
