#pragma once

#include <map>
#include <optional>
#include <string>

#include "frontend/lammps/formula/formula.h"
#include "frontend/lammps/state/region.h"

namespace brisk::lammps {

/// A region whose variables have been resolved, or no region at all.
class CompiledRegion {
public:
    CompiledRegion() = default;
    /// An empty ID means no region.
    CompiledRegion(Scope scope, std::string_view id);

    /// Includes the positions, which are to be tested.
    Needs needs() const { return needs_; }
    std::optional<Region> at(const Snapshot& now) const;

private:
    std::optional<RegionRecipe> recipe_;
    std::map<std::string, Quantity, std::less<>> variables_;
    Needs needs_ = need::nothing;
};

/// Takes the ID of a region that exists.
std::string take_region_id(Job& job, Words& words);
/// Takes such an ID, and gives the region's present shape.
Region take_region(Job& job, Words& words);

}  // namespace brisk::lammps
