#pragma once

#include <functional>
#include <optional>

#include "frontend/lammps/job.h"
#include "frontend/lammps/pair/pair_settings.h"
#include "model/state.h"
#include "plan/long_range/long_range.h"

namespace brisk::lammps {

/// What is about to be done with a system.
struct Outlook {
    std::int64_t steps = 0;
    bool minimises = false;
    std::function<bool()> uses_gpu;
};

/// Adds the sum that kspace_style asks for. The search for a cheaper splitting is put off until the steps repay it,
/// and its result is kept while the box and the charges stay much the same.
class CoulombMesh {
public:
    explicit CoulombMesh(SplittingWish wish) : wish_(wish) {}

    /// Notes the coming steps. True if the sum that was added last no longer suits.
    bool wants_renewal(const Job& job, const Outlook& outlook);
    /// `state` needs its box and positions, with any sites in place.
    void add(const Job& job, const Outlook& outlook, const EwaldPairs& pairs, System& system, const State& state);

private:
    /// What a choice was made for.
    struct Occasion {
        KspaceRequest request;
        double cutoff;
        Vec3d edges;
        double strength;

        bool is_like(const Occasion& other) const;
    };

    bool repays_search(const World& world) const;

    SplittingWish wish_;
    double atom_steps_ = 0;
    std::optional<Occasion> occasion_;
    std::optional<LongRangeChoice> searched_;
    bool has_put_off_search_ = false;
    std::string description_;
};

/// Whether a script reads the real-space energy by itself, so that the splitting must be the stated one.
bool parts_matter(const Job& job);

}  // namespace brisk::lammps
