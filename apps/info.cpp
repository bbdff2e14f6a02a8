#include "info.h"

#include <fmt/core.h>

#include "engine/hardware.h"
#include "engine/option_names.h"

namespace brisk {

std::string describe_hardware() {
    std::string text;
    for (const auto& [name, kind] : backend_names) {
        if (kind == BackendKind::automatic) {
            continue;
        }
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
