#pragma once

#include <functional>
#include <string>

#include "frontend/gromacs/input/problems.h"
#include "frontend/gromacs/input/topology.h"

namespace brisk::gromacs {

/// Renumbers the atoms' types and fills in the Lennard-Jones table. `parameters` takes the old numbers.
void keep_distinct_types(Topology& topology, const std::function<LennardJones(int, int)>& parameters);

/// Excludes a site that sits on an atom, as in Go models, from that atom and from its other such sites, wherever the
/// pair has no interaction anyway. At distance zero its force would be undefined instead of zero.
void exclude_coincident_sites(Topology& topology);

/// Reports masses, sites, constraints and intermolecular terms that cannot be run.
void check_topology(const Topology& topology, const std::string& file, Problems& problems);

bool has_position_restraints(const MoleculeType& molecule);

}  // namespace brisk::gromacs
