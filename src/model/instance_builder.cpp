#include "model/instance_builder.h"

#include <algorithm>
#include <string_view>

namespace brisk {

void InstanceBuilder::add(std::span<const std::int32_t> atoms, std::span<const double> parameters) {
    instances_.atoms.insert(instances_.atoms.end(), atoms.begin(), atoms.end());
    instances_.rows.push_back(row_of(parameters));
}

std::int32_t InstanceBuilder::row_of(std::span<const double> parameters) {
    std::vector<double>& table = instances_.parameters;
    const std::size_t hash =
        std::hash<std::string_view>{}({reinterpret_cast<const char*>(parameters.data()), parameters.size_bytes()});
    for (auto [entry, end] = rows_by_hash_.equal_range(hash); entry != end; ++entry) {
        if (std::ranges::equal(parameters,
                               std::span(table).subspan(entry->second * parameters.size(), parameters.size()))) {
            return entry->second;
        }
    }
    const auto row = static_cast<std::int32_t>(rows_by_hash_.size());
    rows_by_hash_.emplace(hash, row);
    table.insert(table.end(), parameters.begin(), parameters.end());
    return row;
}

}  // namespace brisk
