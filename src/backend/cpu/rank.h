#pragma once

#include <optional>
#include <span>
#include <vector>

#include "backend/cpu/list_schedule.h"
#include "backend/cpu/team.h"
#include "domain/subdomain.h"

namespace brisk::cpu {

/// What a stepper that has only some of a system's atoms knows of the others.
struct Rank {
    Communicator& ranks;
    domain::Subdomain& subdomain;
    // Of the whole system.
    std::optional<FixedLives> lives;
    std::vector<Vec3d> inverse_group_masses;

    const domain::LocalJob& job() const { return subdomain.job(); }
    domain::Ghosts& ghosts() const { return subdomain.ghosts(); }
};

/// `T` is made of doubles.
template <class T>
T sum_over_ranks(const Team& team, const T& value) {
    return team.rank() != nullptr ? team.rank()->ranks.sum_of(value) : value;
}

template <class T>
void add_over_ranks(const Team& team, std::vector<T>& values) {
    if (team.rank() != nullptr && !values.empty()) {
        team.rank()->ranks.sum(std::span{values});
    }
}

}  // namespace brisk::cpu
