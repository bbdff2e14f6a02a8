// What the traced stages of a step work on.

typedef struct {
    double position[3], velocity[3], force[3];
    double start[3], noise[3];
    double mass, inverse_mass, damping, thermal_energy;
    uint groups, type;
    uint index;  ///< In the System.
} Mover;

typedef struct {
    real push, error;
} BondCorrection;

#define PROGRAM_ATOMS layout.atom_count
#define PROGRAM_BODIES layout.body_count
#define PROGRAM_SEED layout.seed
#define ATOM_IMAGE(axis, at_load) (at_load)
