// The convolution on a mesh of SIZE_X x SIZE_Y x SIZE_Z points, with z fastest. Meshes are small, so launches cost more
// than arithmetic: the transforms along x and the product are one kernel, and with WHOLE_PLANES so are those along y
// and z. The way back is the same transform, of the conjugate.

#define HALF_Z (SIZE_Z / 2 + 1)
#define PITCH_Z (SIZE_Z | 1)  // Odd, which spreads lines over the banks.
#define twiddles_of(axis) (twiddles + ((axis) > 0) * SIZE_X + ((axis) > 1) * SIZE_Y)

/// Lines in shared memory, with a second copy to write to.
typedef struct {
    IN_SHARED real2 *data, *spare;
    int count, pitch, step;  ///< How many, the distance between them, and that between their points.
} Lines;

FUNCTION real2 number_of(real x, real y) {
    const real2 result = {x, y};
    return result;
}

/// One pass of Stockham's algorithm; the radices before it multiply to `done`.
FUNCTION void transform_pass(CONTEXT, Lines* lines, GLOBAL const real2* roots, const int size, const int radix,
                             const int done) {
    for (int work = local_id(); work < lines->count * (size / radix); work += FOURIER_GROUP) {
        const int start = work % lines->count * lines->pitch;
        const int index = work / lines->count;
        const int phase = index % done;
        real2 values[LARGEST_RADIX];
#pragma unroll
        for (int k = 0; k < radix; ++k) {
            const real2 a = lines->data[start + (index + k * (size / radix)) * lines->step];
            const real2 w = roots[phase * k * (size / (done * radix))];
            values[k] = k == 0 || done == 1 ? a : number_of(a.x * w.x - a.y * w.y, a.x * w.y + a.y * w.x);
        }
        butterfly(PASS, radix, values);
#pragma unroll
        for (int k = 0; k < radix; ++k) {
            lines->spare[start + ((index - phase) * radix + phase + k * done) * lines->step] = values[k];
        }
    }
    IN_SHARED real2* const written = lines->spare;
    lines->spare = lines->data;
    lines->data = written;
    sync_group();
}

#define TRANSFORM_PASS(axis, size, radix, done) transform_pass(PASS, &lines, twiddles_of(axis), size, radix, done);
#define FOR_EACH_POINT(count) for (int point = local_id(); point < (count); point += FOURIER_GROUP)

FUNCTION Lines turned(Lines lines, int count, int pitch, int step) {
    const Lines result = {lines.data, lines.spare, count, pitch, step};
    return result;
}

/// Each group takes ROWS lines along z. It leaves the density at zero for the next step.
KERNEL(FOURIER_GROUP) void transform_rows(CONTEXT) {
    SHARED real2 room[2][ROWS * PITCH_Z];
    Lines lines = {room[0], room[1], ROWS, PITCH_Z, 1};
    const int first = group_id() * ROWS;
    const int rows = WHOLE_PLANES ? ROWS : min(ROWS, SIZE_X * SIZE_Y - first);
    GLOBAL SignedFixed* source = density + (size_t)first * SIZE_Z;
    FOR_EACH_POINT(rows * SIZE_Z) {
        lines.data[point / SIZE_Z * PITCH_Z + point % SIZE_Z] = number_of((real)source[point] * DENSITY_UNIT, 0);
        source[point] = 0;
    }
    sync_group();
    PASSES_Z
#if WHOLE_PLANES
    lines = turned(lines, HALF_Z, 1, PITCH_Z);
    PASSES_Y
#endif
    FOR_EACH_POINT(rows * HALF_Z) {
        spectrum[(size_t)first * HALF_Z + point] = lines.data[point / HALF_Z * PITCH_Z + point % HALF_Z];
    }
}

KERNEL(FOURIER_GROUP) void restore_rows(CONTEXT) {
    SHARED real2 room[2][ROWS * PITCH_Z];
    Lines lines = {room[0], room[1], HALF_Z, 1, PITCH_Z};
    const int first = group_id() * ROWS;
    const int rows = WHOLE_PLANES ? ROWS : min(ROWS, SIZE_X * SIZE_Y - first);
    FOR_EACH_POINT(rows * HALF_Z) {
        lines.data[point / HALF_Z * PITCH_Z + point % HALF_Z] = spectrum[(size_t)first * HALF_Z + point];
    }
    sync_group();
#if WHOLE_PLANES
    PASSES_Y
#endif
    FOR_EACH_POINT(rows * HALF_Z) {
        IN_SHARED real2* row = lines.data + point / HALF_Z * PITCH_Z;
        const int z = point % HALF_Z;
        if (z > 0 && SIZE_Z - z >= HALF_Z) {
            row[SIZE_Z - z] = number_of(row[z].x, -row[z].y);
        }
    }
    sync_group();
    lines = turned(lines, ROWS, PITCH_Z, 1);
    PASSES_Z
    FOR_EACH_POINT(rows * SIZE_Z) {
        potential[(size_t)first * SIZE_Z + point] = lines.data[point / SIZE_Z * PITCH_Z + point % SIZE_Z].x;
    }
}

/// Where a point of a group's COLUMNS neighbouring lines lies, among slices of `length` x `width`; -1 past the end.
FUNCTION long column_index(int point, int length, int width) {
    const int groups_per_slice = (width + COLUMNS - 1) / COLUMNS;
    const int column = group_id() % groups_per_slice * COLUMNS + point % COLUMNS;
    return column < width ? ((long)(group_id() / groups_per_slice) * length + point / COLUMNS) * width + column : -1;
}

FUNCTION void copy_columns(CONTEXT, IN_SHARED real2* data, const int length, const int width, const bool inward) {
    FOR_EACH_POINT(length * COLUMNS) {
        const long index = column_index(point, length, width);
        if (index >= 0 && inward) {
            data[point] = spectrum[index];
        } else if (index >= 0) {
            spectrum[index] = data[point];
        }
    }
}

#if !WHOLE_PLANES
KERNEL(FOURIER_GROUP) void transform_columns(CONTEXT) {
    SHARED real2 room[2][SIZE_Y * COLUMNS];
    Lines lines = {room[0], room[1], COLUMNS, 1, COLUMNS};
    copy_columns(PASS, lines.data, SIZE_Y, HALF_Z, true);
    sync_group();
    PASSES_Y
    copy_columns(PASS, lines.data, SIZE_Y, HALF_Z, false);
}
#endif

/// The influence function at one point of the spectrum. Its part in the virial comes first.
FUNCTION void influence_at(CONTEXT, long index, double* result) {
    const int number[3] = {(int)(index / (SIZE_Y * HALF_Z)), (int)(index / HALF_Z % SIZE_Y), (int)(index % HALF_Z)};
    const int size[3] = {SIZE_X, SIZE_Y, SIZE_Z};
    GLOBAL const double* inverse = control->cell.inverse_edges;
    double turns[3];
    double weight = inverse[0] * inverse[1] * inverse[2];
    FOR_EACH_AXIS {
        turns[axis] = 6.283185307179586 * (2 * number[axis] > size[axis] ? number[axis] - size[axis] : number[axis]);
        weight *= deconvolution[(axis > 0) * SIZE_X + (axis > 1) * SIZE_Y + number[axis]];
    }
    const double wave[3] = {inverse[0] * turns[0], inverse[3] * turns[0] + inverse[1] * turns[1],
                            inverse[4] * turns[0] + inverse[5] * turns[1] + inverse[2] * turns[2]};
    evaluate_influence(PASS, wave, weight, result);
}

KERNEL(FOURIER_GROUP) void tabulate_influence(CONTEXT) {
    if (global_id() < SIZE_X * SIZE_Y * HALF_Z) {
        double here[7];
        influence_at(PASS, global_id(), here);
        influence[global_id()] = here[6];
    }
}

FUNCTION void convolve_columns(CONTEXT, Lines lines, double* totals, const bool with_totals) {
    copy_columns(PASS, lines.data, SIZE_X, SIZE_Y * HALF_Z, true);
    sync_group();
    PASSES_X
    FOR_EACH_POINT(SIZE_X * COLUMNS) {
        const long index = column_index(point, SIZE_X, SIZE_Y * HALF_Z);
        if (index >= 0) {
            const real2 a = lines.data[point];
            real factor = with_totals ? 0 : influence[index];
            if (with_totals) {
                // Most points also stand for their conjugate.
                const double power = (2 * (index % HALF_Z) % SIZE_Z == 0 ? 0.5 : 1.0) * (a.x * a.x + a.y * a.y);
                double here[7];
                influence_at(PASS, index, here);
#pragma unroll
                for (int k = 0; k < 7; ++k) {
                    totals[k] += power * here[k];
                }
                factor = here[6];
            }
            lines.data[point] = number_of(factor * a.x, -factor * a.y);
        }
    }
    sync_group();
    PASSES_X
    copy_columns(PASS, lines.data, SIZE_X, SIZE_Y * HALF_Z, false);
    if (HAS_SLAB && global_id() == 0) {
        close_slab(PASS, totals);
    }
}

KERNEL(FOURIER_GROUP) void convolve(CONTEXT) {
    SHARED real2 room[2][SIZE_X * COLUMNS];
    const Lines lines = {room[0], room[1], COLUMNS, 1, COLUMNS};
    double unused[7] = {0};
    convolve_columns(PASS, lines, unused, false);
}

/// The argument is the mesh's number.
KERNEL(FOURIER_GROUP) void convolve_with_totals(CONTEXT) {
    DECLARE_LANE_SCRATCH(FOURIER_GROUP);
    SHARED real2 room[2][SIZE_X * COLUMNS];
    const Lines lines = {room[0], room[1], COLUMNS, 1, COLUMNS};
    double totals[7] = {0};
    convolve_columns(PASS, lines, totals, true);
    for (int k = 0; k < 7; ++k) {
        add_to_sum(k < 6 ? sum_virial + k : layout.sum_meshes + argument, totals[k]);
    }
}
