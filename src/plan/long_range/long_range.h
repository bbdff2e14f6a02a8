#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/state.h"
#include "model/system.h"
#include "plan/long_range/mesh_costs.h"
#include "plan/long_range/splitting_wish.h"

// Each of these adds to a System a pair layer, listed terms for its special pairs, all of which count as excluded, and
// any meshes. The System must have its atoms, special pairs, constraints, virtual sites, energy groups, Coulomb
// constant and van der Waals layers by then. Self energies and excluded pairs count as part of the pair energy.

namespace brisk {

namespace long_range {
struct ProlateChoice;
}

/// Smooth particle-mesh Ewald as an input states it.
struct StatedEwald {
    double cutoff = 0;
    double tolerance = 0;  ///< The share of the bare potential that is left in real space at the cut-off.
    Vec3i size;            ///< Of the mesh. One with a prime factor above 7 is rounded up.
    int order = 4;         ///< Of the B-splines.
    bool shifts_potential = false;
};

struct CoulombSum {
    StatedEwald stated;
    bool is_slab = false;  ///< Isolates the system from its images along z.
    SplittingWish wish = SplittingWish::automatic;
    bool parts_matter = false;  ///< Someone reads the real-space energy by itself, so `automatic` keeps it as stated.
    MeshCosts costs = gpu_mesh_costs;
    double height_factor = 1;   ///< Of the mesh's cell, for a slab in a box that is not periodic along z.
    bool is_mesh_only = false;  ///< The caller has pair layers for the stated splitting, special pairs included.
    /// LongRangeChoice::prolate of much the same system, which spares the search.
    std::shared_ptr<const long_range::ProlateChoice> earlier{};
};

/// The sum of -C/r^6 over all pairs beyond the cut-off, and none inside it.
struct DispersionSum {
    StatedEwald stated;
    std::vector<double> c6;  ///< Of each type with itself. Unlike types get the geometric mean.
    /// For the Lorentz-Berthelot rule, each type's sigma: unlike types then get the arithmetic mean of that instead.
    std::vector<double> diameters;
    /// Allows a better influence function, which costs nothing and frees the energy of its bias.
    bool may_improve = true;
};

/// With both permittivities equal it is a plain cut-off.
struct ReactionFieldSum {
    double cutoff = 0;
    double inside_over_outside = 1;  ///< The ratio of the permittivities: zero for a conductor.
    bool shifts_potential = true;
};

/// Root mean squares over atoms.
struct ForceErrors {
    double chosen = 0, stated = 0;
};

struct LongRangeChoice {
    std::string method;  ///< Such as "prolate splitting of degree 4".
    double cutoff = 0;
    Vec3i size;
    int support = 0;
    int mesh_count = 0;                 ///< Zero if no atom takes part.
    std::optional<ForceErrors> errors;  ///< On the starting positions; empty if the sum is as stated.
    std::shared_ptr<const long_range::ProlateChoice> prolate{};

    /// One line for the log, in the System's units.
    std::string describe() const;
};

/// Virtual sites must be in place. Throws Error for settings or a box that cannot work.
LongRangeChoice add_coulomb_sum(System& system, const State& state, const CoulombSum& sum);

/// The caller adds the whole van der Waals form inside the same cut-off as a layer of its own.
LongRangeChoice add_dispersion_sum(System& system, const State& state, const DispersionSum& sum);

void add_reaction_field(System& system, const ReactionFieldSum& sum);

}  // namespace brisk
