// Types, arguments and bookkeeping that all kernels use.

#define AS_PARAMETER(type, name) GLOBAL type *RESTRICT name,
#define AS_ARGUMENT(type, name) name,
/// The parameters of every kernel, and of the functions that a kernel hands them to with PASS.
#define CONTEXT BRISK_BUFFERS(AS_PARAMETER) const struct Settings settings, const Constants constants, const uint slot
#define PASS BRISK_BUFFERS(AS_ARGUMENT) settings, constants, slot

#if MOVING_BOX
#define GEOMETRY control->geometry
#define COORDINATE_EDGES control->coordinate_edges
#else
#define GEOMETRY settings.geometry
#define COORDINATE_EDGES constants.at
#endif
#define NO_TICK 0xffffffffu

/// Where one component of an atom's position or velocity is kept.
#define state_index(which_half, axis, atom) ((size_t)(3 * (which_half) + (axis)) * settings.stride + (atom))
#define coordinates_at(tick) (coordinates + (size_t)((tick)&1) * settings.stride)

/// Books the time since the last change of stage. For one thread of a launch.
FUNCTION void enter_stage(GLOBAL struct Control* control, uint stage) {
    if (control->stage != stage) {
        const ulong now = device_nanoseconds();
        control->stage_nanoseconds[control->stage] += now - control->stage_start;
        control->stage_start = now;
        control->stage = stage;
    }
}
