#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "engine/options.h"

// What users call the values of EngineOptions.

namespace brisk {

template <class Value>
struct OptionName {
    std::string_view name;
    Value value;
};

/// From the usually fastest down.
constexpr std::array<OptionName<BackendKind>, 5> backend_names{{{"auto", BackendKind::automatic},
                                                                {"cuda", BackendKind::cuda},
                                                                {"opencl", BackendKind::opencl},
                                                                {"cpu", BackendKind::cpu},
                                                                {"reference", BackendKind::reference}}};

constexpr std::array<OptionName<PairScheme::Kind>, 6> scheme_names{{{"auto", PairScheme::Kind::automatic},
                                                                    {"atom", PairScheme::Kind::atom},
                                                                    {"tile", PairScheme::Kind::tile},
                                                                    {"cluster", PairScheme::Kind::cluster},
                                                                    {"supercluster", PairScheme::Kind::supercluster},
                                                                    {"cell", PairScheme::Kind::cell}}};

constexpr std::array<OptionName<PairScheme::Lists>, 3> list_names{
    {{"auto", PairScheme::Lists::automatic}, {"full", PairScheme::Lists::full}, {"half", PairScheme::Lists::half}}};

constexpr std::array<OptionName<Precision>, 2> precision_names{
    {{"mixed", Precision::mixed}, {"double", Precision::full}}};

template <class Value, std::size_t Count>
std::string_view name_in(const std::array<OptionName<Value>, Count>& names, Value value) {
    return std::ranges::find(names, value, &OptionName<Value>::value)->name;
}

}  // namespace brisk
