// What the traced stages of a step work on.

typedef struct {
    double position[3], velocity[3], force[3];
    double start[3], noise[3];
    double inverse_mass, damping, thermal_energy;
    uint groups;
} Mover;

typedef struct {
    real push, error;
} BondCorrection;
