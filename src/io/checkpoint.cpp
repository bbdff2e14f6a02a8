#include "io/checkpoint.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.h"

namespace brisk {
namespace {

template <class Values, class Vector>
Values flattened(std::span<const Vector> vectors) {
    Values values;
    values.reserve(3 * vectors.size());
    for (const Vector& vector : vectors) {
        values.insert(values.end(), {vector.x, vector.y, vector.z});
    }
    return values;
}

template <class Number, class Values>
std::vector<Vec3<Number>> in_threes(const Values& values) {
    std::vector<Vec3<Number>> vectors(values.size() / 3);
    for (std::size_t index = 0; index < vectors.size(); ++index) {
        const auto* const first = &values[3 * index];
        vectors[index] = {static_cast<Number>(first[0]), static_cast<Number>(first[1]), static_cast<Number>(first[2])};
    }
    return vectors;
}

}  // namespace

void Checkpoint::set_vectors(std::string_view name, std::span<const Vec3d> vectors) {
    set(name, flattened<Reals>(vectors));
}

void Checkpoint::set_images(std::string_view name, std::span<const Vec3i> images) {
    set(name, flattened<Integers>(images));
}

std::vector<std::string> Checkpoint::names_under(std::string_view prefix) const {
    std::vector<std::string> names;
    for (auto at = sections_.lower_bound(prefix); at != sections_.end() && at->first.starts_with(prefix); ++at) {
        names.push_back(at->first);
    }
    return names;
}

template <class Values>
const Values& Checkpoint::values(std::string_view name, std::optional<std::size_t> count) const {
    const auto found = sections_.find(name);
    if (found == sections_.end()) {
        fail(name, "is missing");
    }
    const Values* const typed = std::get_if<Values>(&found->second);
    if (typed == nullptr) {
        fail(name, "has the wrong type");
    }
    if (count && typed->size() != *count) {
        fail(name, fmt::format("has {} values instead of {}", typed->size(), *count));
    }
    return *typed;
}

const Checkpoint::Integers& Checkpoint::integers(std::string_view name, std::optional<std::size_t> count) const {
    return values<Integers>(name, count);
}

const Checkpoint::Reals& Checkpoint::reals(std::string_view name, std::optional<std::size_t> count) const {
    return values<Reals>(name, count);
}

const Checkpoint::Texts& Checkpoint::texts(std::string_view name, std::optional<std::size_t> count) const {
    return values<Texts>(name, count);
}

std::int64_t Checkpoint::integer(std::string_view name, std::int64_t least, std::int64_t most) const {
    return integers_within(name, least, most, 1)[0];
}

const Checkpoint::Integers& Checkpoint::integers_within(std::string_view name, std::int64_t least, std::int64_t most,
                                                        std::optional<std::size_t> count) const {
    const Integers& all = integers(name, count);
    if (std::ranges::any_of(all, [&](std::int64_t value) { return value < least || value > most; })) {
        fail(name, fmt::format("has a value that is not from {} to {}", least, most));
    }
    return all;
}

std::vector<Vec3d> Checkpoint::vectors(std::string_view name, std::size_t count) const {
    const Reals& all = reals(name, 3 * count);
    if (!std::ranges::all_of(all, [](double value) { return std::isfinite(value); })) {
        fail(name, "has a value that is not finite");
    }
    return in_threes<double>(all);
}

std::vector<Vec3i> Checkpoint::images(std::string_view name, std::size_t count) const {
    using Limits = std::numeric_limits<std::int32_t>;
    return in_threes<std::int32_t>(integers_within(name, Limits::min(), Limits::max(), 3 * count));
}

void Checkpoint::fail(std::string_view name, std::string_view problem) const {
    throw Error(fmt::format("{}: the section \"{}\" {}", path_, name, problem));
}

}  // namespace brisk
