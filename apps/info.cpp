#include "info.h"

#include <fmt/core.h>

#include "engine/hardware.h"

namespace brisk {

const std::vector<std::pair<std::string, BackendKind>>& named_backends() {
    static const std::vector<std::pair<std::string, BackendKind>> backends{{"cuda", BackendKind::cuda},
                                                                           {"opencl", BackendKind::opencl},
                                                                           {"cpu", BackendKind::cpu},
                                                                           {"reference", BackendKind::reference}};
    return backends;
}

std::string describe_hardware() {
    std::string text;
    for (const auto& [name, kind] : named_backends()) {
        const Hardware hardware = find_hardware(kind);
        text += fmt::format("--backend {}\n", name);
        for (std::size_t device = 0; device < hardware.devices.size(); ++device) {
            text += fmt::format("    --device {}: {}\n", device, hardware.devices[device]);
        }
        if (hardware.devices.empty()) {
            text += fmt::format("    not available: {}\n", hardware.why_none);
        }
    }
    return text;
}

}  // namespace brisk
