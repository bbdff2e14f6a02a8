// Kernels that run before the step kernel of the same tick. They leave it slopes and deposits.

#define deposit_of(atom, which) deposits[(size_t)(which)*settings.stride + (atom)]

FUNCTION void deposit(CONTEXT, uint atom, const AtomSums sums, bool with_force, bool with_energy) {
    if (with_force) {
        atomic_add_double(&deposit_of(atom, 0), force_term(sums.force.x));
        atomic_add_double(&deposit_of(atom, 1), force_term(sums.force.y));
        atomic_add_double(&deposit_of(atom, 2), force_term(sums.force.z));
    }
    if (with_energy) {
        atomic_add_double(&deposit_of(atom, 3), energy_term(sums.van_der_waals));
        for (int k = 0; k < 6; ++k) {
            atomic_add_double(&deposit_of(atom, 4 + k), energy_term(sums.virial[k]));
        }
    }
}

FUNCTION real take_deposit(GLOBAL double* place) {
    const double value = *place;
    *place = 0;
    return value;
}

FUNCTION void collect_deposits(CONTEXT, uint atom, AtomSums* sums) {
    if (THREE_BODY_LAYERS > 0) {
        sums->force.x += take_deposit(&deposit_of(atom, 0));
        sums->force.y += take_deposit(&deposit_of(atom, 1));
        sums->force.z += take_deposit(&deposit_of(atom, 2));
    }
    if ((OUTPUT > 0 || READS_TOTALS) && THREE_BODY_LAYERS + EMBEDDING_LAYERS > 0) {
        sums->van_der_waals += take_deposit(&deposit_of(atom, 3));
        for (int k = 0; k < 6; ++k) {
            sums->virial[k] += take_deposit(&deposit_of(atom, 4 + k));
        }
    }
}

#if EMBEDDING_LAYERS > 0
KERNEL(step_group) void embed_atoms(CONTEXT) {
    DECLARE_LANE_SCRATCH(step_group);
    const uint tick = control->clock[slot];
    if (!is_due(control, tick)) {
        return;
    }
    if (global_id() == 0) {
        enter_stage(control, stage_many_body);
    }
    const bool exists = global_id() / LANES < settings.atom_count;
    const uint i = exists ? global_id() / LANES : 0;
    AtomSums sums = sum_list(PASS, tick, i, exists, true);
    for (int layer = 0; layer < EMBEDDING_LAYERS; ++layer) {
        sums.density[layer] = sum_lanes(sums.density[layer], LANES);
    }
    if (exists && global_id() % LANES == 0) {
        const Coordinates own = coordinates_at(tick)[i];
        Embedding embedding = {0};
        embed(PASS, type_row(own, own), sums.density, &embedding);
        for (int layer = 0; layer < EMBEDDING_LAYERS; ++layer) {
            slopes[(size_t)layer * settings.stride + i] = embedding.slope[layer];
        }
        if ((OUTPUT > 0 || READS_TOTALS)) {
            deposit_of(i, 3) += energy_term(embedding.energy);
        }
        if (embedding.is_past_table) {
            report_fault(PASS, fault_density, anchors[i].w, tick + 1);
        }
    }
    if (LANES > 1) {
        end_after_syncs();
    }
}
#endif

#if THREE_BODY_LAYERS > 0
/// The atoms inside the centre's cut-off.
typedef struct {
    uint entries[LEG_ROOM], rows[LEG_ROOM];
    Leg legs[LEG_ROOM];
    Real3 forces[LEG_ROOM];
} Shell;

/// Returns their number, which may be more than there is room for.
FUNCTION uint find_shell(CONTEXT, int layer, GLOBAL const Coordinates* now, uint i, Shell* shell) {
    const Coordinates own = now[i];
    uint count = 0;
    for (uint part = 0; part < LANES; ++part) {
        for (uint bundle = 0; bundle < neighbour_counts[i * LANES + part]; ++bundle) {
            const uint4 entries = list_of(i)[(bundle * LANES + part) * search_group];
#pragma unroll
            for (int k = 0; k < BUNDLE_SIZE; ++k) {
                const uint entry = bundle_entry(entries, k);
                const Coordinates other = now[entry_atom(entry)];
                const real r2 = squared_length(separation(PASS, own, other, entry));
                bool inside;
                test_leg(PASS, layer, entry != i, r2, type_row(own, other), &inside);
                if (inside && count++ < LEG_ROOM) {
                    shell->entries[count - 1] = entry;
                }
            }
        }
    }
    const Real3 zero = {0, 0, 0};
    for (uint j = 0; j < min(count, (uint)LEG_ROOM); ++j) {
        const uint entry = shell->entries[j];
        const Coordinates other = now[entry_atom(entry)];
        shell->rows[j] = type_row(own, other);
        make_leg(PASS, layer, shell->rows[j], scaled(-1, separation(PASS, own, other, entry)), &shell->legs[j]);
        find_element(PASS, layer, shell->rows[j], &shell->legs[j].element);
        shell->forces[j] = zero;
    }
    return count;
}

FUNCTION void add_leg_virial(AtomSums* sums, const Leg leg, Real3 force, real share) {
    add_virial(sums->virial, leg.direction, force, share * leg.length);
}

/// The bond to j and all terms of its zeta. Per-atom output shares a bond's virial in halves and a triplet's in thirds;
/// otherwise the centre keeps it all.
FUNCTION void add_bond(CONTEXT, int layer, uint element, Shell* shell, uint count, uint j, AtomSums* centre) {
    const bool shares = OUTPUT == 2;
    const Leg leg = shell->legs[j];
    real zeta = 0;
    for (uint other = 1; other < count; ++other) {
        add_to_zeta(PASS, layer, element, leg, shell->legs[other - (other <= j)], &zeta);
    }
    Bond bond;
    evaluate_bond(PASS, layer, shell->rows[j], leg, zeta, &bond);

    AtomSums partner = {bond.force, bond.neighbour_energy};
    centre->van_der_waals += shares ? bond.energy - bond.neighbour_energy : bond.energy;
    add_leg_virial(centre, leg, bond.force, shares ? 0.5 : 1);
    add_leg_virial(&partner, leg, bond.force, 0.5);
    for (uint other = 1; other < count; ++other) {
        const uint k = other - (other <= j);
        Real3 on_j, on_k;
        evaluate_triplet(PASS, layer, element, leg, shell->legs[k], bond.by_zeta, &on_j, &on_k);
        add_scaled(&partner.force, 1, on_j);
        add_scaled(&shell->forces[k], 1, on_k);

        AtomSums third = {{0}};
        add_leg_virial(&third, leg, on_j, shares ? 1.0 / 3 : 1);
        add_leg_virial(&third, shell->legs[k], on_k, shares ? 1.0 / 3 : 1);
        for (int component = 0; component < 6; ++component) {
            centre->virial[component] += third.virial[component];
            partner.virial[component] += third.virial[component];
        }
        deposit(PASS, entry_atom(shell->entries[k]), third, false, shares);
    }
    add_scaled(&shell->forces[j], 1, partner.force);
    deposit(PASS, entry_atom(shell->entries[j]), partner, false, shares);
}

/// One thread for each centre atom. It has no barrier, so it may halt its own tick.
KERNEL(step_group) void add_three_body(CONTEXT) {
    const uint tick = control->clock[slot];
    const uint i = global_id();
    if (!is_due(control, tick) || i >= settings.atom_count) {
        return;
    }
    if (i == 0) {
        enter_stage(control, stage_many_body);
    }
    GLOBAL const Coordinates* now = as_base(coordinates_at(tick));
    AtomSums centre = {{0}};
    Shell shell;
#pragma unroll
    for (int layer = 0; layer < THREE_BODY_LAYERS; ++layer) {
        const uint count = find_shell(PASS, layer, now, i, &shell);
        if (count > LEG_ROOM) {
            atomic_max(&control->legs_needed, count);
            control->halt_tick = tick;
            return;
        }
        uint element;
        find_element(PASS, layer, type_row(now[i], now[i]), &element);
        for (uint j = 0; j < count; ++j) {
            add_bond(PASS, layer, element, &shell, count, j, &centre);
        }
        for (uint j = 0; j < count; ++j) {
            const AtomSums push = {shell.forces[j]};
            deposit(PASS, entry_atom(shell.entries[j]), push, true, false);
            add_scaled(&centre.force, -1, push.force);
        }
    }
    deposit(PASS, i, centre, true, (OUTPUT > 0 || READS_TOTALS));
}
#endif
