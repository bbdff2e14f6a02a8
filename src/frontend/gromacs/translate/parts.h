#pragma once

#include "frontend/gromacs/translate/model.h"

// The steps of `translate`, in its order.

namespace brisk::gromacs {

/// The atoms that are frozen along this axis.
constexpr GroupMask frozen_group(int axis) { return 2U << axis; }

/// With exclusions, constraints and groups.
System expand_atoms(const RunInput& input);
std::vector<SiteLevel> site_levels(const Topology& topology);
Protocol make_protocol(const RunInput& input, const Model& model);
void add_listed_terms(const RunInput& input, Model& model);
void add_pair_interactions(const RunInput& input, const ModelOptions& options, Model& model);

/// `mesh` holds the part of the dispersion that needs no correction, if there is one.
UniformTail dispersion_correction(const RunInput& input, const System& system, const DispersionSum* mesh);

std::optional<PairModifier> van_der_waals_modifier(const Parameters& parameters);
Range van_der_waals_range(const Parameters& parameters);
/// As brisk::LennardJones takes them.
inline std::array<double, 2> pair_parameters(const LennardJones& pair) { return {12 * pair.c12, 6 * pair.c6}; }

}  // namespace brisk::gromacs
