// What one group does between the kernels over atoms, for couplings and programs alike.

/// Adds up the copies of the sums, and clears them.
FUNCTION void close_sums(CONTEXT, bool adds, uint threads) {
    for (uint index = local_id(); index < layout.sum_count; index += threads) {
        double total = adds ? closed_sums[index] : 0;
#pragma unroll 8
        for (int copy = 0; copy < sum_copies; ++copy) {
            total += sums[copy * layout.sum_count + index];
        }
        for (int copy = 0; copy < sum_copies; ++copy) {
            sums[copy * layout.sum_count + index] = 0;
        }
        closed_sums[index] = total;
    }
}

/// Follows a change of the next cell's edges. A box that is strained uses up skin too.
FUNCTION void complete_next_cell(CONTEXT) {
    invert_edges(control->next_cell.edges, control->next_cell.inverse_edges);
    const double strain = strain_between(control->searched_cell.inverse_edges, control->next_cell.edges);
    const double move = (layout.cutoff + layout.skin - layout.cutoff / (1 - strain)) / 2;
    control->allowed_move_squared = move * fabs(move);
}
