#pragma once

#include <vector>

#include "backend/cpu/field.h"
#include "backend/cpu/neighbourhood.h"

namespace brisk::cpu {

/// The virial as the sum of position times force over atoms and their images. It spares the pair kernels that work, and
/// so lets a barostat use the fused ones.
template <class Real>
class ForceMoments {
public:
    explicit ForceMoments(const Neighbourhood<Real>& neighbourhood)
        : neighbourhood_(neighbourhood), anchors_(neighbourhood.halos().size()) {}

    /// Must follow each search, before the atoms move.
    void anchor(int domain);

    /// The domain's share. Its own forces must have those of their ghosts folded in.
    Tensor virial(int domain, const Field<Real, 3>& forces) const;

private:
    /// Where a cluster was at the search: from the middle of the box, and as coordinates.
    struct Anchor {
        Vec3<Quad<Real>> position;
        Coordinates<Real> coordinates;
    };

    Tensor of_own_atoms(int domain, Span clusters, const Field<Real, 3>& forces) const;

    const Neighbourhood<Real>& neighbourhood_;
    std::vector<Buffer<Anchor>> anchors_;
};

}  // namespace brisk::cpu
