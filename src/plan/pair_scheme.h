#pragma once

namespace brisk {

/// How a back end loops over pairs. A back end that lacks the scheme throws BackendLimit.
struct PairScheme {
    enum class Kind {
        automatic,
        atom,          ///< A list for each atom.
        tile,          ///< A cluster against singly listed atoms.
        cluster,       ///< Listed pairs of clusters.
        supercluster,  ///< Eight clusters against listed groups of clusters.
        cell,          ///< No list.
    };
    enum class Lists { automatic, full, half };

    Kind kind = Kind::automatic;
    Lists lists = Lists::automatic;
    int threads_per_list = 0;  ///< On a GPU. Zero leaves the choice to the back end.

    bool operator==(const PairScheme&) const = default;
};

}  // namespace brisk
