// What the traced physics works on.

/// C has no empty arrays.
#define SLOPE_ROOM (EMBEDDING_LAYERS > 0 ? EMBEDDING_LAYERS : 1)

typedef struct {
    Coordinates coordinates;
    real charge, slope[SLOPE_ROOM];
} PairAtom;

typedef struct {
    real energy, slope[SLOPE_ROOM];
    bool is_past_table;
} Embedding;

typedef struct {
    Real3 direction;
    real length, inverse, fade, fade_slope;
    uint element;
} Leg;

typedef struct {
    real energy, neighbour_energy, by_zeta;
    Real3 force;
} Bond;

typedef struct {
    real force_over_r, van_der_waals, coulomb;
} PairResult;

typedef struct {
    double position[3], velocity[3], force[3];
    double inverse_mass;
    uint groups;
} MovingAtom;

/// One atom's share of everything. Compilers drop the energies from kernels that do not store them.
typedef struct {
    Real3 force;
    real van_der_waals, coulomb;
    real virial[6];
    real density[SLOPE_ROOM];
} AtomSums;

FUNCTION void add_virial(AtomSums* sums, Real3 d, Real3 force, real weight) {
    sums->virial[0] += weight * d.x * force.x;
    sums->virial[1] += weight * d.y * force.y;
    sums->virial[2] += weight * d.z * force.z;
    sums->virial[3] += weight * d.x * force.y;
    sums->virial[4] += weight * d.x * force.z;
    sums->virial[5] += weight * d.y * force.z;
}

FUNCTION Real3 scaled(real factor, Real3 d) {
    const Real3 result = {factor * d.x, factor * d.y, factor * d.z};
    return result;
}

FUNCTION void add_scaled(Real3* sum, real factor, Real3 d) {
    sum->x += factor * d.x;
    sum->y += factor * d.y;
    sum->z += factor * d.z;
}

#define CONSTANT(index) ((index) < constant_count ? constants.at[(index) % constant_count] : all_constants[index])
#define STAGE_NUMBER(index) stage_numbers[index]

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
