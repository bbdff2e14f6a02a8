#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "frontend/gromacs/input/problems.h"
#include "frontend/gromacs/input/topology.h"

namespace brisk::gromacs {

/// A virtual site whose line has no parameters.
struct OpenSite {
    Function function;
    std::size_t term;
    bool is_mirrored;  ///< Its function number is negative.
    /// It hangs on two dummy masses, which stand for a whole NH2, NH3 or CH3 group.
    bool is_on_dummy_masses;
    std::string place;
};

/// A molecule type as its directives state it. Its atoms' types index AtomTypes, and its exclusions are only those
/// that are listed, in any order.
struct MoleculeDraft : MoleculeType {
    static constexpr int unknown_type = -1;  ///< Of an atom whose line is bad.

    int excluded_bonds = 0;
    char last_insertion_code = ' ';
    std::vector<OpenSite> open_sites;
    std::vector<Problem> problems_if_used;  ///< At most one of each kind.

    /// `text` says the kind.
    void object(Severity severity, const std::string& where, const std::string& text) {
        for (const Problem& problem : problems_if_used) {
            if (problem.message.ends_with(text)) {
                return;
            }
        }
        problems_if_used.push_back({severity, where + ": " + text});
    }
};

}  // namespace brisk::gromacs
