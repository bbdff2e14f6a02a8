#pragma once

#include "backend/gpu/molecular/list_plan.h"
#include "backend/gpu/molecular/module.h"
#include "plan/backend.h"

namespace brisk::gpu::molecular {

/// Sorts the atoms into clusters, and lists the atoms near each.
class PairLists {
public:
    PairLists(Commons& commons, const System& system, const ListPlan& plan);

    void append_search(Launches& launches) const;
    void append_pruning(Launches& launches) const;

    /// Grows the lists to what the device found that it needs. Recordings are then invalid.
    void make_room(const Control& control);

    /// Gives a module the inner list.
    void share_with(Module& module) const;

    /// `positions` are those of the last forces, in the System's order and never wrapped.
    std::vector<ListedPair> listed_pairs(const Box& box, std::span<const Vec3d> positions) const;

private:
    void upload_special_pairs(const System& system);
    void reserve_lists(double outer_entries, double inner_entries);

    Commons& commons_;
    Module module_;
    DeviceBuffer& cluster_sizes_ = module_.own("uint2", "cluster_sizes");  ///< All atoms, and those not inert.
    DeviceBuffer& labels_ = module_.own("uint", "labels");
    DeviceBuffer& outer_list_ = module_.own("uint", "outer_list");
    DeviceBuffer& inner_list_ = module_.own("uint", "inner_list");
    DeviceBuffer& inner_rows_ = module_.own("uint2", "inner_rows");  ///< Those with van der Waals terms, and all.
};

}  // namespace brisk::gpu::molecular
