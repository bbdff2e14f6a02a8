#pragma once

#include <string>
#include <vector>

#include "model/frame.h"
#include "support/samples.h"

namespace brisk::test {

/// One listed term on a chain of five atoms, with the energy that GROMACS 2026.3 printed for it. Where GROMACS
/// lacks the form, the energy is from its textbook formula, evaluated with NumPy.
struct ListedExample {
    std::string name;
    ListedTerms term;
    SplitEnergy energy;
};

/// One site of the chain's first atoms, with the position that GROMACS gave it. The site is atom 5.
struct SiteExample {
    std::string name;
    FormInstances site;
    Vec3d position;
};

/// At least one for each form of physics/bonded.
std::vector<ListedExample> listed_examples();

std::vector<SiteExample> site_examples();

/// The chain, with no interactions yet, but with the tables that the examples need.
Sample bare_chain();

/// Bent and turned copies of the chain all over a tilted box, each with every example term. A sixth atom, which is
/// tied to the fifth, is each kind of site in turn.
Sample chains_with_every_form(int copies);

}  // namespace brisk::test
