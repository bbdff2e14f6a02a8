#pragma once

#include <vector>

#include "backend/cpu/team.h"
#include "model/system.h"

namespace brisk::cpu {

/// A run of atoms that no virtual site reaches out of, with its sites.
struct SiteShare {
    Span atoms;
    std::vector<SiteLevel> levels;
};

/// One for each domain, of about equal length. Together they hold all atoms.
std::vector<SiteShare> share_sites(const Team& team, const System& system);

}  // namespace brisk::cpu
