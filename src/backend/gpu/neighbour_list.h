#pragma once

#include <optional>
#include <vector>

#include "backend/gpu/list_format.h"
#include "backend/gpu/space.h"
#include "backend/gpu/workspace.h"
#include "model/system.h"
#include "plan/backend.h"
#include "plan/skin_tuner.h"

namespace brisk::gpu {

/// The host's part in the list: skin, cells and room. The device decides when to rebuild.
class NeighbourList {
public:
    /// `builds` is the device's count so far.
    NeighbourList(Workspace& workspace, const System& system, const State& state, const StepPlan& plan,
                  unsigned builds);

    /// The threads that share an atom if the plan leaves that open.
    static unsigned usual_lanes(const Device& device, const System& system, const State& state);

    const Space& space() const { return space_; }
    ListFormat format() const { return format_; }
    double skin() const { return tuner_.skin(); }
    double expected_life() const;
    PairWork work() const;

    /// The kernels that sort and search, if that is due. They begin every sequence of launches.
    std::vector<Launch> rebuild_launches(Program& program) const;

    /// Takes note of work done since the last call. Returns whether earlier launches are out of date.
    bool adapt(const Control& control, std::int64_t steps);
    /// Makes room for lists of this length. They must then be rebuilt.
    void make_room(double bundles);

private:
    /// `neighbours` counts those inside the cut-off.
    ListCosts costs(double neighbours) const;
    void lay_out_cells();

    Workspace& workspace_;
    double cutoff_;
    double threads_per_atom_;  ///< That the device holds at once.
    double entry_cost_;
    double radius_without_pairs_;
    Space space_;
    ListFormat format_;
    SkinTuner tuner_;
    unsigned builds_seen_;
    std::optional<unsigned> crowding_;  ///< The longest list when the cells were laid out.
};

}  // namespace brisk::gpu
