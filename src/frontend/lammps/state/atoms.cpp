#include "frontend/lammps/state/atoms.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "base/memory.h"

namespace brisk::lammps {
namespace {

template <class Value>
void gather(std::vector<Value>& values, std::span<const std::uint32_t> indices) {
    if (values.empty()) {
        return;
    }
    std::vector<Value> chosen;
    chosen.reserve(indices.size());
    for (const std::uint32_t index : indices) {
        chosen.push_back(values[index]);
    }
    values = std::move(chosen);
}

}  // namespace

std::size_t Atoms::count(Groups group) const {
    return group == group_all ? size()
                              : std::ranges::count_if(groups, [&](Groups bits) { return (bits & group) != 0; });
}

std::int64_t Atoms::highest_id() const { return ids.empty() ? 0 : std::ranges::max(ids); }

void Atoms::require(std::string_view property) const {
    if ((property == "q" && !style.has_charges) || (property == "mol" && !style.is_molecular())) {
        throw Error(fmt::format("atom_style {} has no {}", style.name, property == "q" ? "charges" : "molecule IDs"));
    }
}

void Atoms::check_room(double count) {
    if (!(count <= most)) {
        throw Error(fmt::format("about {:.3g} atoms would be needed, and the limit is {}", count, most));
    }
    constexpr double bytes_per_atom = sizeof(std::int64_t) + 2 * sizeof(Groups) + 2 * sizeof(Vec3d) + sizeof(Vec3i);
    const double memory = usable_memory();
    if (count * bytes_per_atom > memory) {
        throw Error(fmt::format("about {:.3g} atoms need over {:.3g} GB of memory, and this job may use {:.3g} GB",
                                count, count * bytes_per_atom / 1e9, memory / 1e9));
    }
}

void Atoms::complete_new_atoms() {
    const std::size_t old_size = ids.size(), new_size = positions.size();
    const std::int64_t first_id = highest_id() + 1;
    ids.resize(new_size);
    std::iota(ids.begin() + old_size, ids.end(), first_id);
    groups.resize(new_size, group_all);
    images.resize(new_size);
    velocities.resize(new_size);
    molecules.resize(style.is_molecular() ? new_size : 0);
    charges.resize(style.has_charges ? new_size : 0);
    for (const auto& column : columns) {
        if (const auto values = column.lock()) {
            values->resize(new_size);
        }
    }
    ++revision;
}

void Atoms::select(std::span<const std::uint32_t> indices) {
    gather(ids, indices);
    gather(types, indices);
    gather(groups, indices);
    gather(positions, indices);
    gather(images, indices);
    gather(velocities, indices);
    gather(molecules, indices);
    gather(charges, indices);
    for (const auto& column : columns) {
        if (const auto values = column.lock()) {
            gather(*values, indices);
        }
    }
    ++revision;
}

AtomIndex::AtomIndex(std::span<const std::int64_t> ids) {
    const std::size_t highest = ids.empty() ? 0 : std::ranges::max(ids);
    if (highest <= 4 * ids.size()) {
        by_id_.assign(highest + 1, absent);
        for (std::uint32_t atom = 0; atom < ids.size(); ++atom) {
            const std::uint32_t earlier = std::exchange(by_id_[ids[atom]], atom);
            if (earlier != absent && !duplicate_) {
                duplicate_ = {earlier, atom};
            }
        }
        return;
    }
    sorted_.reserve(ids.size());
    for (std::uint32_t atom = 0; atom < ids.size(); ++atom) {
        sorted_.emplace_back(ids[atom], atom);
    }
    std::ranges::sort(sorted_);
    const auto twin = std::ranges::adjacent_find(sorted_, [](auto a, auto b) { return a.first == b.first; });
    if (twin != sorted_.end()) {
        duplicate_ = {twin[0].second, twin[1].second};
    }
}

std::optional<std::uint32_t> AtomIndex::find(std::int64_t id) const {
    if (sorted_.empty()) {
        const bool known = id >= 0 && static_cast<std::size_t>(id) < by_id_.size() && by_id_[id] != absent;
        return known ? std::optional(by_id_[id]) : std::nullopt;
    }
    const auto found = std::ranges::lower_bound(sorted_, std::pair(id, std::uint32_t{0}));
    return found != sorted_.end() && found->first == id ? std::optional(found->second) : std::nullopt;
}

std::vector<std::uint32_t> AtomIndex::in_order() const {
    std::vector<std::uint32_t> order = by_id_;
    std::erase(order, absent);
    for (const auto& [id, atom] : sorted_) {
        order.push_back(atom);
    }
    return order;
}

}  // namespace brisk::lammps
