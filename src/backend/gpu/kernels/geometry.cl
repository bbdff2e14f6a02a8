// Positions are doubles. Pair kernels see them in two fixed-point forms:
//
// Coordinates are fractions of a period of a few cut-offs. The list says which atoms are near each other, so the
// difference modulo that period is their separation: integer overflow does the periodic wrap, and the precision is the
// same in a box of any size. In a small box the period spans several boxes, and a list entry says which.
//
// An anchor is a 32-bit fraction of the whole box, for the search.

/// Atom a minus the image of atom b that `entry` names.
FUNCTION Real3 separation(CONTEXT, Coordinates a, Coordinates b, uint entry) {
    Real3 d;
    d.x = (real)(SignedFixed)(a.x - b.x - image_offset(entry, IMAGE_SHIFT_X, IMAGE_BITS_X));
    d.y = (real)(SignedFixed)(a.y - b.y - image_offset(entry, IMAGE_SHIFT_Y, IMAGE_BITS_Y));
    d.z = (real)(SignedFixed)(a.z - b.z - image_offset(entry, IMAGE_SHIFT_Z, IMAGE_BITS_Z));
    real edges[6];
    for (int k = 0; k < 6; ++k) {
        edges[k] = COORDINATE_EDGES[k];
    }
    TRANSFORM(edges, d.x, d.y, d.z);
    return d;
}

/// How many bonds apart the pair counts as. Only the nearest image of a partner is special.
FUNCTION uint entry_bonds(Coordinates a, Coordinates b, uint entry) {
    const bool is_nearest = within_half_box(a.x, b.x, entry, IMAGE_SHIFT_X, IMAGE_BITS_X) &&
                            within_half_box(a.y, b.y, entry, IMAGE_SHIFT_Y, IMAGE_BITS_Y) &&
                            within_half_box(a.z, b.z, entry, IMAGE_SHIFT_Z, IMAGE_BITS_Z);
    return HAS_SPECIAL_PAIRS && is_nearest ? entry >> BONDS_SHIFT : 0;
}

FUNCTION void to_fractions(const struct Geometry geometry, const double* position, double* fraction) {
    FOR_EACH_AXIS { fraction[axis] = position[axis] - geometry.origin[axis]; }
    TRANSFORM(geometry.inverse_edges, fraction[0], fraction[1], fraction[2]);
}

FUNCTION Coordinates to_coordinates(const struct Geometry geometry, const double* fraction, uint type) {
    Coordinates result;
    result.x = to_fixed(fraction[0] * geometry.periods_per_edge[0]);
    result.y = to_fixed(fraction[1] * geometry.periods_per_edge[1]);
    result.z = to_fixed(fraction[2] * geometry.periods_per_edge[2]);
    result.w = type;
    return result;
}

/// Moves a position into the box. Gives the box vectors taken off, and the fractions before that.
FUNCTION void wrap(const struct Geometry geometry, double* position, int* crossed, double* fraction) {
    to_fractions(geometry, position, fraction);
    double shift[3];
    FOR_EACH_AXIS {
        shift[axis] = geometry.wraps[axis] ? floor(fraction[axis]) : 0.0;
        crossed[axis] = (int)shift[axis];
    }
    TRANSFORM(geometry.edges, shift[0], shift[1], shift[2]);
    FOR_EACH_AXIS { position[axis] -= shift[axis]; }
}

FUNCTION uint to_anchor(double fraction) { return (uint)fmin((fraction - floor(fraction)) * 0x1p32, 0x1p32 - 1); }

FUNCTION uint4 cell_of(const struct Grid grid, uint4 anchor) {
    anchor.x = mul_hi(anchor.x, grid.cells[0]);
    anchor.y = mul_hi(anchor.y, grid.cells[1]);
    anchor.z = mul_hi(anchor.z, grid.cells[2]);
    return anchor;
}

FUNCTION uint stored_row(const struct Grid grid, uint y, uint z) {
    return (z % grid.stored[2] * grid.stored[1] + y % grid.stored[1]) * grid.stored[0];
}

FUNCTION uint stored_cell(const struct Grid grid, uint4 anchor) {
    const uint4 cell = cell_of(grid, anchor);
    return stored_row(grid, cell.y, cell.z) + cell.x % grid.stored[0];
}
