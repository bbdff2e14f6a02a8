#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>

#include "model/listed_terms.h"

namespace brisk {

/// Collects the instances of one form. Those with equal parameters share a row.
class InstanceBuilder {
public:
    /// `form` is `form_index<Registry, Form>`.
    explicit InstanceBuilder(std::size_t form) : instances_{.form = form} {}

    /// `parameters` is `flatten(Form::prepare(...))`.
    void add(std::span<const std::int32_t> atoms, std::span<const double> parameters);

    FormInstances finish() && { return std::move(instances_); }

private:
    std::int32_t row_of(std::span<const double> parameters);

    FormInstances instances_;
    std::unordered_multimap<std::size_t, std::int32_t> rows_by_hash_;
};

}  // namespace brisk
