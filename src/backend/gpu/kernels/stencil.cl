// Where the candidates of a run of atoms lie. Cells form rows along x, so they are a few stretches of the sorted order.

/// Consecutive atoms in one periodic image.
typedef struct {
    uint first, end;
    int image[3];
} Stretch;

FUNCTION int floor_divide(int a, int b) { return (a < 0 ? a - b + 1 : a) / b; }

/// The cells first_x to last_x of each row around the leader's, cut wherever the stored grid starts again.
typedef struct {
    int first_x, last_x, first_fold, folds, y, z;
} Neighbourhood;

FUNCTION Stretch find_stretch(CONTEXT, const Neighbourhood around, int index) {
    const struct Grid grid = settings.grid;
    const int row = index / around.folds;
    const int rows_across = 2 * grid.reach[1] + 1;
    const int fold_start = (around.first_fold + index % around.folds) * (int)grid.stored[0];
    const int y = around.y + row % rows_across - grid.reach[1];
    const int z = around.z + row / rows_across - grid.reach[2];
    Stretch stretch;
    stretch.image[0] = floor_divide(fold_start, grid.cells[0]);
    stretch.image[1] = floor_divide(y, grid.cells[1]);
    stretch.image[2] = floor_divide(z, grid.cells[2]);
    GLOBAL const uint* starts =
        cell_starts + stored_row(grid, y - stretch.image[1] * grid.cells[1], z - stretch.image[2] * grid.cells[2]);
    stretch.first = starts[max(around.first_x - fold_start, 0)];
    stretch.end = starts[min(around.last_x + 1 - fold_start, (int)grid.stored[0])];
    return stretch;
}

FUNCTION Neighbourhood neighbourhood_of(const struct Grid grid, uint4 first_cell, uint last_x) {
    Neighbourhood around;
    around.first_x = (int)first_cell.x - grid.reach[0];
    around.last_x = (int)last_x + grid.reach[0];
    around.first_fold = floor_divide(around.first_x, grid.stored[0]);
    around.folds = around.last_x / (int)grid.stored[0] - around.first_fold + 1;
    around.y = first_cell.y;
    around.z = first_cell.z;
    return around;
}

FUNCTION uint count_stretches(const struct Grid grid, const Neighbourhood around) {
    return around.folds * (2 * grid.reach[1] + 1) * (2 * grid.reach[2] + 1);
}

FUNCTION float anchor_difference(uint a, int image, uint b) {
    return (float)((long)a - (long)b + image * 0x100000000l);
}

/// The vector from `leader` to an image of `anchor`, and its squared length.
FUNCTION float4 offset_from(const struct Geometry geometry, uint4 leader, uint4 anchor, int x, int y, int z) {
    float4 offset;
    offset.x = anchor_difference(anchor.x, x, leader.x);
    offset.y = anchor_difference(anchor.y, y, leader.y);
    offset.z = anchor_difference(anchor.z, z, leader.z);
    TRANSFORM(geometry.anchor_edges, offset.x, offset.y, offset.z);
    offset.w = offset.x * offset.x + offset.y * offset.y + offset.z * offset.z;
    return offset;
}
