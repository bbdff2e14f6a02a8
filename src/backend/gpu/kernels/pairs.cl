// The loop over an atom's list. LANES threads share an atom. OUTPUT is 0 for forces alone, 1 with totals, and 2 with
// per-atom values too.

/// Whether a force kernel with this OUTPUT has work at `tick`. All marks are loaded at once, to wait for memory once.
FUNCTION bool is_due(GLOBAL const struct Control* control, uint tick) {
    return (OUTPUT == 0 ? tick < control->quiet_end : tick == control->last_tick) & (tick != control->stale_tick) &
           (tick != control->halt_tick);
}

FUNCTION void report_fault(CONTEXT, int fault, uint atom, uint next_tick) {
    atomic_min(&control->faulty_atom[fault], atom);
    control->halt_tick = next_tick;
}

#define type_row(own, other) ((uint)(own).w * settings.type_count + (uint)(other).w)

FUNCTION PairAtom load_pair_atom(CONTEXT, uint atom) {
    PairAtom result;
    result.charge = HAS_CHARGES ? charges[atom] : 0;
    for (int layer = 0; layer < EMBEDDING_LAYERS; ++layer) {
        result.slope[layer] = (slopes + (size_t)layer * settings.stride)[atom];
    }
    return result;
}

/// This thread's part of the forces on atom i, or else of the densities there.
FUNCTION AtomSums sum_list(CONTEXT, uint tick, uint i, bool exists, bool for_density) {
    GLOBAL const Coordinates* now = as_base(coordinates_at(tick));
    GLOBAL const uint4* list = as_base(list_of(i) + global_id() % LANES * search_group);
    const Coordinates own = now[i];
    const PairAtom own_atom = load_pair_atom(PASS, i);
    AtomSums sums = {{0}};

    // Entries come from far memory, so they are fetched a round ahead, and the first before the length is known.
    uint4 ahead = load_streaming(list);
#pragma unroll 1
    for (uint left = exists ? neighbour_counts[global_id()] : 0; left > 0; --left) {
        const uint entries[entries_per_quad] = {ahead.x, ahead.y, ahead.z, ahead.w};
        Coordinates others[entries_per_quad];
        PairAtom other_atoms[entries_per_quad];
#pragma unroll
        for (int k = 0; k < entries_per_quad; ++k) {
            others[k] = now[entry_atom(entries[k])];
            other_atoms[k] = load_pair_atom(PASS, entry_atom(entries[k]));
        }
        list += LANES * search_group;
        if (left > 1) {
            ahead = load_streaming(list);
        }
#pragma unroll
        for (int k = 0; k < entries_per_quad; ++k) {
            const Real3 d = separation(own, others[k], entries[k], constants);
            const bool listed = entries[k] != i;
            if (for_density) {
                lend_density(PASS, listed, squared_length(d), type_row(own, others[k]), sums.density);
                continue;
            }
            // Compilers may drop -0 from a sum, but not 0.
            PairResult pair = {-0.0f, -0.0f, -0.0f};
            evaluate_pair(PASS, listed, squared_length(d), type_row(own, others[k]),
                          entry_bonds(own, others[k], entries[k]), own_atom, other_atoms[k], &pair);
            add_scaled(&sums.force, pair.force_over_r, d);
            sums.van_der_waals += (real)0.5 * pair.van_der_waals;
            sums.coulomb += (real)0.5 * pair.coulomb;
            add_virial(&sums, d, scaled(pair.force_over_r, d), 0.5);
        }
    }
    return sums;
}
