// What the traced physics works on.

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

/// One parameter of the pair of types `type_pair`. Compilers merge the loads of a vector's components.
#define ROW_VALUE(column) row_value(pair_table + (size_t)type_pair * ROW_LENGTH, ROW_LENGTH, column)

FUNCTION real row_value(GLOBAL const real* row, int row_length, int column) {
    if (row_length == 2) {
        const real2 values = *(GLOBAL const real2*)row;
        return column == 0 ? values.x : values.y;
    }
    const real4 values = ((GLOBAL const real4*)row)[column / 4];
    return column % 4 == 0 ? values.x : column % 4 == 1 ? values.y : column % 4 == 2 ? values.z : values.w;
}
