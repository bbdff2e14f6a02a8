// A whole time step in one kernel: forces from the list, the end of this step and the start of the next.

KERNEL(step_group) void take_step(CONTEXT) {
    DECLARE_LANE_SCRATCH(step_group);
    const uint tick = control->clock[slot];
    const uint in_use = control->half_in_use;
    const bool is_last = tick == control->last_tick;
    const bool due = is_due(control, tick);
    if (global_id() == 0) {
        control->tick = control->clock[slot ^ 1] = tick + due;
        if (due) {
            enter_stage(control, stage_step);
        }
    }
    if (!due) {
        return;
    }
    const bool exists = global_id() / LANES < settings.atom_count;
    const uint i = exists ? global_id() / LANES : 0;
    const uint lane = global_id() % LANES;

    AtomSums sums = sum_list(PASS, tick, i, exists, false);
    if (exists && lane == 0) {
        collect_deposits(PASS, i, &sums);
    }
    double force[3];
    force[0] = sum_lanes(sums.force.x, LANES);
    force[1] = sum_lanes(sums.force.y, LANES);
    force[2] = sum_lanes(sums.force.z, LANES);
    double totals[total_count] = {sums.van_der_waals, sums.coulomb,   sums.virial[0], sums.virial[1],
                                  sums.virial[2],     sums.virial[3], sums.virial[4], sums.virial[5]};
    double partial[PARTIAL_COUNT] = {0};
    size_t index = 0;
    if (exists && lane == 0) {
        Mover atom = load_atom(PASS, in_use, i);
        index = atom.index;
        FOR_EACH_AXIS { atom.force[axis] = force[axis]; }
        check_force(PASS, &atom, tick + 1);
        follow_forces(PASS, &atom, in_use, i, tick, is_last, totals + total_kinetic, partial);
    }
#if OUTPUT == 2
    for (int k = 0; k <= 6; ++k) {
        const bool is_energy = k == 6;
        const double value = sum_lanes(is_energy ? sums.van_der_waals + sums.coulomb : sums.virial[k], LANES);
        if (exists && lane == 0) {
            atom_values[is_energy ? index : settings.atom_count + 6 * index + k] = value;
        }
    }
#endif
#if OUTPUT > 0
    for (int k = 0; k < total_count; ++k) {
        store_partial_total(k, totals[k]);
    }
#else
    FIRST_FLUSHES
#endif
#if READS_TOTALS
#pragma unroll
    for (int k = 0; k < (READS_ENERGY ? totals_count : 6); ++k) {
        add_to_program_sum(TOTALS_AT + k,
                           k < 6 ? totals[total_virial + k] : totals[total_van_der_waals] + totals[total_coulomb]);
    }
#endif
    if (LANES > 1 || OUTPUT > 0 || HAS_PROGRAM) {
        end_after_syncs();
    }
}
