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
    double position[3], velocity[3], force[3];
    double mass, inverse_mass;
    uint groups, type;
    uint index;  ///< In the System.
} Mover;

/// One atom's share of everything. Compilers drop the energies from kernels that do not store them.
typedef struct {
    Real3 force;
    real van_der_waals, coulomb;
    real virial[6];
    real density[SLOPE_ROOM];
} AtomSums;

#define STAGE_NUMBER(index) stage_numbers[index]
#define PROGRAM_ATOMS settings.atom_count
#define PROGRAM_BODIES 0
#define PROGRAM_SEED settings.seed
#define ATOM_IMAGE(axis, at_load) images[3 * (size_t)index + (axis)]
