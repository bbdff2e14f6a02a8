// What one group does between the kernels over atoms, for couplings and programs alike.

/// Adds up the copies of the sums, and clears them.
FUNCTION void close_sums(CONTEXT, bool adds, uint threads) {
    for (uint index = local_id(); index < layout.sum_count; index += threads) {
        closed_sums[index] = (adds ? closed_sums[index] : 0) + take_parts(sums + index, sum_copies, layout.sum_count);
    }
}

/// Follows a change of the next cell's edges. A box that is strained uses up skin too.
FUNCTION void complete_next_cell(CONTEXT) {
    invert_edges(control->next_cell.edges, control->next_cell.inverse_edges);
    const double strain = strain_between(control->searched_cell.inverse_edges, control->next_cell.edges);
    const double move = (layout.cutoff + layout.skin - layout.cutoff / (1 - strain)) / 2;
    control->allowed_move_squared = move * fabs(move);
}
