#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "frontend/bench/workload.h"
#include "plan/backend.h"

namespace brisk::bench {

/// What to time. An empty vector stands for all that are usual.
struct Selection {
    std::vector<BackendKind> backends;
    std::vector<PairScheme::Kind> kinds;
    std::vector<PairScheme::Lists> lists;
    std::vector<int> threads_per_list;
    std::optional<std::int64_t> steps;  ///< Without it, as many as take about `seconds`.
    double seconds = 0.25;
    EngineOptions engine;  ///< For device, threads and precision.
};

struct Measurement {
    std::string description;
    std::int64_t steps = 0;
    double seconds_per_step = 0;
    std::vector<StageTime> stages;  ///< For one step.
    PairWork work;
    double pairs_in_range = 0;
    double force_error = 0;  ///< The root mean square, over that of the forces.
};

/// One scheme on one back end.
struct Row {
    BackendKind backend;
    PairScheme scheme;
    std::optional<Measurement> measurement;
    std::string why_none;
};

struct Comparison {
    std::size_t atoms = 0;
    BackendKind yardstick = BackendKind::reference;  ///< Whose forces, in double precision, count as exact.
    std::vector<Row> rows;
};

/// Calls `announce` before each row is timed. Throws Error if the input is at fault.
Comparison compare(const WorkloadMaker& make_workload, const Selection& selection,
                   const std::function<void(const Row&)>& announce);

}  // namespace brisk::bench
