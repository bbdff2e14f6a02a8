// Number types and small arithmetic, for all kernels.

#if DOUBLE_PRECISION
typedef double real;
typedef double2 real2;
typedef double4 real4;
typedef ulong Fixed;
typedef long SignedFixed;
typedef ulong4 Coordinates;
#else
typedef float real;
typedef float2 real2;
typedef float4 real4;
typedef uint Fixed;
typedef int SignedFixed;
typedef uint4 Coordinates;
#endif

typedef struct {
    real x, y, z;
} Real3;

typedef struct {
    real force_over_r, van_der_waals, coulomb;
} PairResult;

#define FOR_EACH_AXIS _Pragma("unroll") for (int axis = 0; axis < 3; ++axis)

/// Multiplies (x, y, z) in place by an upper triangular matrix.
#define TRANSFORM(matrix, x, y, z)                  \
    x *= matrix[0];                                 \
    if (TILTED) x += matrix[3] * y + matrix[4] * z; \
    y *= matrix[1];                                 \
    if (TILTED) y += matrix[5] * z;                 \
    z *= matrix[2]

FUNCTION void invert_edges(GLOBAL const double* edges, GLOBAL double* inverse) {
    FOR_EACH_AXIS { inverse[axis] = 1 / edges[axis]; }
    inverse[3] = -edges[3] * inverse[0] * inverse[1];
    inverse[4] = (edges[3] * edges[5] * inverse[1] - edges[4]) * inverse[0] * inverse[2];
    inverse[5] = -edges[5] * inverse[1] * inverse[2];
}

/// A bound on the relative change of any length from one box to another.
FUNCTION double strain_between(GLOBAL const double* old_inverse, GLOBAL const double* edges) {
    double stretch = 0, shear = 0;
    FOR_EACH_AXIS {
        double unit[3] = {axis == 0, axis == 1, axis == 2};
        TRANSFORM(old_inverse, unit[0], unit[1], unit[2]);
        TRANSFORM(edges, unit[0], unit[1], unit[2]);
        stretch = fmax(stretch, fabs(unit[axis] - 1));
        unit[axis] = 0;
        shear += unit[0] * unit[0] + unit[1] * unit[1];
    }
    return stretch + sqrt(shear);
}

FUNCTION real squared_length(Real3 d) { return d.x * d.x + d.y * d.y + d.z * d.z; }

FUNCTION Real3 scaled(real factor, Real3 d) {
    const Real3 result = {factor * d.x, factor * d.y, factor * d.z};
    return result;
}

FUNCTION void add_scaled(Real3* sum, real factor, Real3 d) {
    sum->x += factor * d.x;
    sum->y += factor * d.y;
    sum->z += factor * d.z;
}

FUNCTION Real3 real3(real x, real y, real z) {
    const Real3 result = {x, y, z};
    return result;
}

/// Adds the upper triangle of weight * d force^T.
FUNCTION void add_virial(real* virial, Real3 d, Real3 force, real weight) {
    virial[0] += weight * d.x * force.x;
    virial[1] += weight * d.y * force.y;
    virial[2] += weight * d.z * force.z;
    virial[3] += weight * d.x * force.y;
    virial[4] += weight * d.x * force.z;
    virial[5] += weight * d.y * force.z;
}

FUNCTION Fixed to_fixed(double periods) {
#if DOUBLE_PRECISION
    return (ulong)((periods - floor(periods)) * 0x1p63) << 1;
#else
    return (uint)(long)(periods * 0x1p32);
#endif
}

FUNCTION Fixed image_offset(uint entry, int shift, int bits) {
    return bits == 0 ? 0 : (Fixed)(entry >> shift) << (8 * sizeof(Fixed) - bits);
}

FUNCTION bool within_half_box(Fixed a, Fixed b, uint entry, int shift, int bits) {
    const Fixed half_box = (Fixed)1 << (8 * sizeof(Fixed) - 1 - bits);
    return bits == 0 || a - b - image_offset(entry, shift, bits) + half_box <= 2 * half_box;
}

/// Numbers that come among a kernel's arguments.
typedef struct {
    real at[constant_count];
} Constants;

#define CONSTANT(index) ((index) < constant_count ? constants.at[(index) % constant_count] : all_constants[index])

/// Compilers merge the loads of a vector's components.
FUNCTION real row_value(GLOBAL const real* table, int width, uint row_index, int column) {
    GLOBAL const real* row = table + (size_t)row_index * width;
    if (width == 2) {
        const real2 values = *(GLOBAL const real2*)row;
        return column == 0 ? values.x : values.y;
    }
    const real4 values = ((GLOBAL const real4*)row)[column / 4];
    return column % 4 == 0 ? values.x : column % 4 == 1 ? values.y : column % 4 == 2 ? values.z : values.w;
}
