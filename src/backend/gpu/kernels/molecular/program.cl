// What wide_passes.cl needs of a molecular run.

FUNCTION bool segment_is_due(CONTEXT, int segment) { return !control->halted; }

FUNCTION long segment_step(CONTEXT, int segment) { return control->step; }

FUNCTION void fold_totals(CONTEXT, bool is_first) { close_sums(PASS, !is_first, wide_group); }

FUNCTION void take_totals(CONTEXT) {
    double energy = closed_sums[sum_van_der_waals] + closed_sums[sum_coulomb];
    for (uint index = layout.sum_listed; index < layout.sum_group_pairs; ++index) {
        energy += closed_sums[index];
    }
    for (int k = 0; k < totals_count; ++k) {
        program_values[TOTALS_AT + k] = k < 6 ? closed_sums[sum_virial + k] : energy;
    }
}

FUNCTION void adopt_box(CONTEXT, int segment) {
    control->next_cell = control->cell;
    follow_box(PASS, PERIODIC_AXES, control->next_cell.origin, control->next_cell.edges);
    complete_next_cell(PASS);
    control->cell = control->next_cell;
}
