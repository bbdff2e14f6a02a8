// Between atoms and mesh. A group takes a brick, whose part of the mesh it holds as a tile in shared memory; an atom
// that has strayed from the tile goes to the mesh itself. The density is summed in integers, whose atomics are native.

#define TILE_VOLUME (TILE_X * TILE_Y * TILE_Z)
#define mesh_size(axis) ((axis) == 0 ? SIZE_X : (axis) == 1 ? SIZE_Y : SIZE_Z)
#define tile_size(axis) ((axis) == 0 ? TILE_X : (axis) == 1 ? TILE_Y : TILE_Z)
#define mesh_index(x, y, z) (((size_t)((uint)(x) % SIZE_X) * SIZE_Y + (uint)(y) % SIZE_Y) * SIZE_Z + (uint)(z) % SIZE_Z)
#define FOR_EACH_WEIGHT(k) _Pragma("unroll") for (int k = 0; k < SUPPORT; ++k)

#if DOUBLE_PRECISION
#define add_density atomic_add_long
#define fixed_times(fraction, count) mul_hi_long(fraction, (ulong)(count))
#define rounded_product(a, b) ((long)rint((a) * (b)))
#else
#define add_density atomic_add
#define fixed_times(fraction, count) mul_hi(fraction, (uint)(count))
/// For products under 2^22. Adding 1.5 * 2^23 leaves the integer in the low bits, which is faster than converting.
#define rounded_product(a, b) ((int)as_uint(fma(a, b, 0x1.8p23f)) - 0x4b400000)
#endif

typedef struct {
    int at[3];
} Point;

/// The mesh points that an atom touches.
typedef struct {
    Point first;
    int in_tile;  ///< The first point's index there, or -1.
    real weight[3][SUPPORT], slope[3][SUPPORT];
    real strength;
    double fraction_of_c;
} Stencil;

FUNCTION Point tile_corner(CONTEXT) {
    const uint brick[3] = {group_id() % layout.bricks[0], group_id() / layout.bricks[0] % layout.bricks[1],
                           group_id() / layout.bricks[0] / layout.bricks[1]};
    Point corner;
    FOR_EACH_AXIS {
        corner.at[axis] =
            (brick[axis] * mesh_size(axis) / layout.bricks[axis] + mesh_size(axis) - TILE_MARGIN) % mesh_size(axis);
    }
    return corner;
}

FUNCTION size_t tile_to_mesh(Point corner, uint index) {
    return mesh_index(corner.at[0] + index / (TILE_Y * TILE_Z), corner.at[1] + index / TILE_Z % TILE_Y,
                      corner.at[2] + index % TILE_Z);
}

FUNCTION Stencil stencil_of(CONTEXT, uint slot, Point corner) {
    const Coordinates at = coordinates[slot];
    const Fixed fraction[3] = {at.x << IMAGE_BITS_X, at.y << IMAGE_BITS_Y, at.z << IMAGE_BITS_Z};
    Stencil stencil;
    stencil.strength = STRENGTH_IS_CHARGE ? as_real(at.w) : strengths[occupants[slot]];
    stencil.fraction_of_c = fraction[2] * FIXED_UNIT;
    int index = 0;
    bool fits = true;
    FOR_EACH_AXIS {
        const int point = fixed_times(fraction[axis], mesh_size(axis));
        const real t = (real)(fraction[axis] * mesh_size(axis)) * (real)FIXED_UNIT - (real)0.5;
        FOR_EACH_WEIGHT(k) {
            real weight = CONSTANT(k * (DEGREE + 1) + DEGREE);
            real slope = 0;
#pragma unroll
            for (int power = DEGREE - 1; power >= 0; --power) {
                slope = power == DEGREE - 1 ? weight : slope * t + weight;
                weight = weight * t + CONSTANT(k * (DEGREE + 1) + power);
            }
            stencil.weight[axis][k] = weight;
            stencil.slope[axis][k] = slope;
        }
        const int inside = point - corner.at[axis] + (point < corner.at[axis] ? mesh_size(axis) : 0);
        stencil.first.at[axis] = point;
        index = index * tile_size(axis) + inside;
        fits &= inside + SUPPORT <= tile_size(axis);
    }
    stencil.in_tile = fits ? index : -1;
    return stencil;
}

/// Picks from an array without making it addressable, which would move it out of registers.
FUNCTION real pick(const real* values, int index) {
    real value = values[0];
    FOR_EACH_WEIGHT(k) { value = k == index ? values[k] : value; }
    return value;
}

FUNCTION void spread_atom(CONTEXT, const Stencil* stencil, IN_SHARED SignedFixed* tile) {
    const real strength = stencil->strength / DENSITY_UNIT;
    if (stencil->in_tile >= 0) {
        FOR_EACH_WEIGHT(x) {
            const real plane = strength * stencil->weight[0][x];
            FOR_EACH_WEIGHT(y) {
                const real row = plane * stencil->weight[1][y];
                FOR_EACH_WEIGHT(z) {
                    add_density(tile + stencil->in_tile + (x * TILE_Y + y) * TILE_Z + z,
                                rounded_product(row, stencil->weight[2][z]));
                }
            }
        }
        return;
    }
#pragma unroll 1
    for (int xy = 0; xy < SUPPORT * SUPPORT; ++xy) {
        const real row = strength * pick(stencil->weight[0], xy / SUPPORT) * pick(stencil->weight[1], xy % SUPPORT);
        FOR_EACH_WEIGHT(z) {
            add_density(density + mesh_index(stencil->first.at[0] + xy / SUPPORT, stencil->first.at[1] + xy % SUPPORT,
                                             stencil->first.at[2] + z),
                        rounded_product(row, stencil->weight[2][z]));
        }
    }
}

KERNEL(brick_group) void spread(CONTEXT) {
    DECLARE_LANE_SCRATCH(HAS_SLAB ? brick_group : 1);
    SHARED SignedFixed tile[TILE_VOLUME];
    const uint atoms = brick_sizes[group_id()];
    const uint first_slot = brick_starts[group_id()] * cluster_size;
    const uint points = atoms > 0 ? TILE_VOLUME : 0;
    const Point corner = tile_corner(PASS);
    for (uint index = local_id(); index < points; index += brick_group) {
        tile[index] = 0;
    }
    sync_group();
    double moments[3] = {0, 0, 0};
    for (uint atom = local_id(); atom < atoms; atom += brick_group) {
        const Stencil stencil = stencil_of(PASS, first_slot + atom, corner);
        if (stencil.strength != 0) {
            spread_atom(PASS, &stencil, tile);
        }
        if (HAS_SLAB) {
            add_slab_moments(PASS, stencil.strength, stencil.fraction_of_c, moments);
        }
    }
    sync_group();
    for (uint index = local_id(); index < points; index += brick_group) {
        if (tile[index] != 0) {
            add_density(density + tile_to_mesh(corner, index), tile[index]);
        }
    }
#if HAS_SLAB
    for (int k = 0; k < 3; ++k) {
        const double moment = sum_lanes(moments[k], team_size);
        if (local_id() % team_size == 0 && moment != 0) {
            add_to_parts(slab_moments + 3 + k, sum_copies, 3, moment);
        }
    }
#endif
}

/// Sets the moments that `spread` has summed aside for `gather`. `totals` is a virial and an energy.
FUNCTION void close_slab(CONTEXT, double* totals) {
    for (int k = 0; k < 3; ++k) {
        slab_moments[k] = take_parts(slab_moments + 3 + k, sum_copies, 3);
    }
    add_slab_totals(PASS, slab_moments, control->cell.edges, totals);
}

/// Adds one row's part of the gradient along the mesh's axes.
FUNCTION void add_row(real* gradient, const real* row, const Stencil* stencil, real wx, real sx, real wy, real sy) {
    real level = 0, rise = 0;
    FOR_EACH_WEIGHT(z) {
        level += row[z] * stencil->weight[2][z];
        rise += row[z] * stencil->slope[2][z];
    }
    gradient[0] += sx * (wy * level);
    gradient[1] += wx * (sy * level);
    gradient[2] += wx * (wy * rise);
}

FUNCTION void gather_atom(CONTEXT, const Stencil* stencil, IN_SHARED const real* tile, real* gradient) {
    real row[SUPPORT];
    if (stencil->in_tile >= 0) {
        FOR_EACH_WEIGHT(x) {
            FOR_EACH_WEIGHT(y) {
                FOR_EACH_WEIGHT(z) { row[z] = tile[stencil->in_tile + (x * TILE_Y + y) * TILE_Z + z]; }
                add_row(gradient, row, stencil, stencil->weight[0][x], stencil->slope[0][x], stencil->weight[1][y],
                        stencil->slope[1][y]);
            }
        }
        return;
    }
#pragma unroll 1
    for (int xy = 0; xy < SUPPORT * SUPPORT; ++xy) {
        const int x = xy / SUPPORT, y = xy % SUPPORT;
        FOR_EACH_WEIGHT(z) {
            row[z] =
                potential[mesh_index(stencil->first.at[0] + x, stencil->first.at[1] + y, stencil->first.at[2] + z)];
        }
        add_row(gradient, row, stencil, pick(stencil->weight[0], x), pick(stencil->slope[0], x),
                pick(stencil->weight[1], y), pick(stencil->slope[1], y));
    }
}

KERNEL(brick_group) void gather(CONTEXT) {
    SHARED real tile[TILE_VOLUME];
    const uint atoms = brick_sizes[group_id()];
    const uint first_slot = brick_starts[group_id()] * cluster_size;
    const Point corner = tile_corner(PASS);
    for (uint index = local_id(); index < (atoms > 0 ? TILE_VOLUME : 0); index += brick_group) {
        tile[index] = potential[tile_to_mesh(corner, index)];
    }
    sync_group();
    for (uint atom = local_id(); atom < atoms; atom += brick_group) {
        const Stencil stencil = stencil_of(PASS, first_slot + atom, corner);
        if (stencil.strength != 0) {
            real g[3] = {0, 0, 0};
            gather_atom(PASS, &stencil, tile, g);
            FOR_EACH_AXIS { g[axis] *= -stencil.strength * mesh_size(axis); }
            GLOBAL const double* inverse = control->cell.inverse_edges;
            Real3 force = real3((real)inverse[0] * g[0], (real)inverse[1] * g[1], (real)inverse[2] * g[2]);
            if (TILTED) {
                force.y += (real)inverse[3] * g[0];
                force.z += (real)inverse[4] * g[0] + (real)inverse[5] * g[1];
            }
            if (HAS_SLAB) {
                add_slab_force(PASS, slab_moments, control->cell.edges, stencil.strength, stencil.fraction_of_c,
                               &force);
            }
            add_force_vector(forces + first_slot + atom, force);
        }
    }
}
