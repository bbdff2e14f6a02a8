#pragma once

#include "model/mesh.h"

// A mesh is as accurate as it was chosen to be only while its points stay about as close.

namespace brisk {

Vec3d edge_lengths(const Box& box);

/// Lets a mesh that was chosen for this box grow with it.
void note_spacing(const Box& box, Mesh& mesh);

bool has_outgrown(const Box& box, const Mesh& mesh);

/// The same mesh if the box has not outgrown it, or else one with its first spacing. Throws Error if that is too large.
Mesh grown_to(const Box& box, Mesh mesh);

}  // namespace brisk
