#pragma once

#include "backend/gpu/molecular/list_plan.h"
#include "backend/gpu/molecular/module.h"

namespace brisk::gpu::molecular {

/// Whether pairs this many bonds apart are anything but ordinary pairs.
bool is_special(const ForceField& force_field, int bonds_apart);

/// Sorts the atoms into clusters, and makes the lists of the plan's scheme.
class PairLists {
public:
    PairLists(Commons& commons, const System& system, const ListPlan& plan);

    void append_search(Launches& launches) const;
    /// Nothing, for a scheme whose loop prunes or that has no list.
    void append_pruning(Launches& launches) const;

    /// Grows the lists to what the device found that it needs. Recordings are then invalid.
    void make_room(const Control& control);

    /// Gives a module the lists, the shape of the scheme and the files that read them.
    void share_with(Module& module) const;

    /// The threads of the scheme's loop.
    std::size_t loop_threads() const;
    /// Of the entries that are in use.
    double bytes() const;

private:
    void upload_special_pairs(const System& system);
    void reserve_expected();
    void reserve_lists(double outer_entries, double inner_entries);
    bool searches_inner_lists() const;
    std::size_t outer_count() const;
    std::size_t inner_count() const;
    double bytes_per_entry() const;
    void define_shape(Module& module) const;

    Commons& commons_;
    const ListPlan& plan_;
    Module module_;
    bool has_exclusions_ = false;
    DeviceBuffer& cluster_sizes_ = module_.own("uint2", "cluster_sizes");  ///< All atoms, and those not inert.
    DeviceBuffer& labels_ = module_.own("uint", "labels");
    DeviceBuffer& outer_list_ = module_.own("uint", "outer_list");
    DeviceBuffer& outer_lengths_ = module_.own("uint2", "outer_lengths");
    DeviceBuffer& inner_list_ = module_.own("uint", "inner_list");
    DeviceBuffer& inner_lengths_ = module_.own("uint", "inner_lengths");
    DeviceBuffer& centres_ = module_.own("Coordinates", "centres");
    DeviceBuffer& half_sides_ = module_.own("float4", "half_sides");
    DeviceBuffer& super_centres_ = module_.own("Coordinates", "super_centres");
    DeviceBuffer& super_half_sides_ = module_.own("float4", "super_half_sides");
    DeviceBuffer& folds_ = module_.own("uint4", "folds");
    DeviceBuffer& special_starts_ = module_.own("const uint", "special_starts");
    DeviceBuffer& special_partners_ = module_.own("const uint", "special_partners");
};

}  // namespace brisk::gpu::molecular
