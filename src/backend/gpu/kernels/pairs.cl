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

FUNCTION PairAtom load_pair_atom(CONTEXT, GLOBAL const Coordinates* now, uint atom) {
    PairAtom result;
    result.coordinates = now[atom];
    result.charge = HAS_CHARGES ? charges[atom] : 0;
    for (int layer = 0; layer < EMBEDDING_LAYERS; ++layer) {
        result.slope[layer] = (slopes + (size_t)layer * settings.stride)[atom];
    }
    return result;
}

/// Adds one entry's force on the atom, or else the density that it lends.
FUNCTION void add_entry(CONTEXT, uint i, const PairAtom own, const PairAtom other, uint entry, bool for_density,
                        AtomSums* sums) {
    const Real3 d = separation(PASS, own.coordinates, other.coordinates, entry);
    const uint row = type_row(own.coordinates, other.coordinates);
    if (for_density) {
        lend_density(PASS, entry != i, squared_length(d), row, sums->density);
        return;
    }
    PairResult pair = {-0.0f, -0.0f, -0.0f};  // Compilers may drop -0 from a sum, but not 0.
    evaluate_pair(PASS, entry != i, squared_length(d), row, entry_bonds(own.coordinates, other.coordinates, entry), own,
                  other, &pair);
    add_scaled(&sums->force, pair.force_over_r, d);
    sums->van_der_waals += (real)0.5 * pair.van_der_waals;
    sums->coulomb += (real)0.5 * pair.coulomb;
    add_virial(sums->virial, d, scaled(pair.force_over_r, d), 0.5);
}

/// This thread's part of the sums for atom i.
FUNCTION AtomSums sum_list(CONTEXT, uint tick, uint i, bool exists, bool for_density) {
    GLOBAL const Coordinates* now = as_base(coordinates_at(tick));
    GLOBAL const uint4* list = as_base(list_of(i) + global_id() % LANES * search_group);
    const PairAtom own = load_pair_atom(PASS, now, i);
    AtomSums sums = {{0}};

    // Bundles come from far memory, so they are fetched a round ahead, and the first before the length is known.
    uint4 ahead = load_streaming(list);
#pragma unroll 1
    for (uint left = exists ? neighbour_counts[global_id()] : 0; left > 0; --left) {
        const uint4 bundle = ahead;
        list += LANES * search_group;
        if (left > 1) {
            ahead = load_streaming(list);
        }
#pragma unroll
        for (int k = 0; k < BUNDLE_SIZE; ++k) {
            const uint entry = bundle_entry(bundle, k);
            add_entry(PASS, i, own, load_pair_atom(PASS, now, entry_atom(entry)), entry, for_density, &sums);
        }
    }
    return sums;
}
