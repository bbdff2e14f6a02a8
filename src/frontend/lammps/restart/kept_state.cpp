#include "frontend/lammps/restart/kept_state.h"

#include <fmt/core.h>

#include <algorithm>

namespace brisk::lammps {

bool KeptState::numbers(std::string_view name, std::span<double> values) {
    if (!is_restoring()) {
        entries_[std::string(name)] = {std::make_shared<std::vector<double>>(values.begin(), values.end())};
        return false;
    }
    const auto found = entries_.find(name);
    if (found == entries_.end() || found->second.values->size() != values.size()) {
        return false;
    }
    std::ranges::copy(*found->second.values, values.begin());
    return true;
}

bool KeptState::numbers(std::string_view name, std::span<const Global> globals) {
    std::vector<double> values(globals.size());
    std::ranges::transform(globals, values.begin(), &Global::value);
    const bool is_restored = numbers(name, values);
    for (std::size_t index = 0; index < values.size(); ++index) {
        globals[index].value() = values[index];
    }
    return is_restored;
}

bool KeptState::column(std::string_view name, std::span<double> values) {
    const bool is_restored = numbers(name, values);
    if (!is_restoring()) {
        entries_.find(name)->second.is_per_atom = true;
    }
    return is_restored;
}

bool KeptState::columns(std::string_view name, std::span<const AtomColumn> parts) {
    bool is_restored = true;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        is_restored &= column(fmt::format("{}_{}", name, index + 1), parts[index].values());
    }
    return is_restored;
}

bool KeptState::list(std::string_view name, std::vector<double>& values) {
    if (const auto found = entries_.find(name); is_restoring() && found != entries_.end()) {
        values.resize(found->second.values->size());
    }
    return numbers(name, values);
}

}  // namespace brisk::lammps
