// What all loops over pairs share. A thread holds OWN_ATOMS atoms in registers, and meets one other atom at a time.
// OUTPUT is a PairOutput.

#define CENSUS (OUTPUT == output_census)
#define TOTALS (OUTPUT == output_totals || OUTPUT == output_atom_values)
#define seen_coordinates (CENSUS ? kept_coordinates : coordinates)
#define seen_edges() unit_edges(CENSUS ? &control->kept_cell : &control->cell, true)

typedef struct {
    Real3 at;
    real charge;
    uint label, slot;
    Real3 force;
    real values[7];  ///< The virial and the energy of its pairs.
} Atom;

/// Places are counted from `origin`, which keeps them precise.
typedef struct {
    Coordinates origin;
    Edges edges;
    Atom atoms[OWN_ATOMS];
    real totals[fixed_sum_count];  ///< In a census, the first counts the pairs.
} Own;

FUNCTION Atom make_atom(Real3 at, real charge, uint label, uint slot) {
    const Atom atom = {at, charge, label, slot, {-0.0f, -0.0f, -0.0f}};  // Compilers may drop -0 from a sum, but not 0.
    return atom;
}

FUNCTION Atom listed_atom(const Own* own, uint entry, Coordinates at, uint label) {
    return make_atom(listed_offset(own->edges, own->origin, at, entry), as_real(at.w), label, slot_in(entry));
}

FUNCTION Own load_own(CONTEXT, uint origin_slot, uint first_slot, uint slot_step) {
    Own own = {seen_coordinates[origin_slot], seen_edges()};
#pragma unroll
    for (int k = 0; k < OWN_ATOMS; ++k) {
        const uint slot = first_slot + k * slot_step;
        own.atoms[k] = make_atom(listed_offset(own.edges, own.origin, seen_coordinates[slot], 0),
                                 as_real(seen_coordinates[slot].w), labels[slot], slot);
    }
    return own;
}

FUNCTION Real3 between(const Atom* a, const Atom* b) {
    return real3(a->at.x - b->at.x, a->at.y - b->at.y, a->at.z - b->at.z);
}

/// Pairs within the first energy group are left out; the host finds them by subtraction.
FUNCTION void add_to_groups(CONTEXT, uint label, uint other_label, PairResult pair, real share) {
    const uint groups =
        (label >> label_group_shift & 0xff) * layout.energy_group_count + (other_label >> label_group_shift & 0xff);
    if (groups != 0 && (pair.van_der_waals != 0 || pair.coulomb != 0)) {
        GLOBAL double* sum = sums + layout.sum_group_pairs + 2 * groups;
        add_to_parts(sum, sum_copies, layout.sum_count, share * pair.van_der_waals);
        add_to_parts(sum + 1, sum_copies, layout.sum_count, share * pair.coulomb);
    }
}

/// The argument is the room for exported pairs.
FUNCTION void export_pair(CONTEXT, uint slot, uint other_slot, Real3 d) {
    const uint index = atomic_add(&census->exported, 1);
    if (index < argument) {
        const struct ExportedPair pair = {
            (int)system_indices[occupants[slot]], (int)system_indices[occupants[other_slot]], {d.x, d.y, d.z}};
        exported_pairs[index] = pair;
    }
}

/// `bonds_apart` is read by the special layers alone.
FUNCTION void add_pair(CONTEXT, Atom* a, Atom* b, bool listed, const int layers, uint bonds_apart, real* totals) {
    const Real3 d = between(a, b);
    const real r2 = squared_length(d);
    if (CENSUS) {
        totals[0] += 1;
        if (listed && argument > 0 && r2 < layout.bare.both) {
            export_pair(PASS, a->slot, b->slot, d);
        }
        return;
    }
    const uint row = (b->label & label_type_mask) * layout.type_count + (a->label & label_type_mask);
    PairResult pair = {-0.0f, -0.0f, -0.0f};
    evaluate_layers(PASS, layers, listed, r2, row, a->charge * b->charge, bonds_apart, &pair);
    add_scaled(&a->force, pair.force_over_r, d);
    add_scaled(&b->force, -pair.force_over_r, d);

    const real share = FULL_LISTS && layers != special_layers ? 0.5f : 1;
    if (TOTALS) {
        totals[sum_van_der_waals] += share * pair.van_der_waals;
        totals[sum_coulomb] += share * pair.coulomb;
    }
    if (TOTALS || (OUTPUT == output_virial && layers == special_layers)) {
        add_virial(totals + sum_virial, d, d, share * pair.force_over_r);
    }
    if (TOTALS && HAS_ENERGY_GROUPS) {
        add_to_groups(PASS, a->label, b->label, pair, share);
    }
    if (OUTPUT == output_atom_values) {
        add_virial(a->values, d, d, pair.force_over_r);
        add_virial(b->values, d, d, pair.force_over_r);
        a->values[6] += pair.van_der_waals + pair.coulomb;
        b->values[6] += pair.van_der_waals + pair.coulomb;
    }
}

/// The virial alone is cheaper to get from the force on each atom, own or listed, than from each pair.
FUNCTION void add_moment(const Atom* atom, real* totals) {
    if (OUTPUT == output_virial) {
        add_virial(totals + sum_virial, atom->at, atom->force, FULL_LISTS ? 0.5f : 1);
    }
}

FUNCTION void add_own_moments(Own* own) {
#pragma unroll
    for (int k = 0; k < OWN_ATOMS; ++k) {
        add_moment(own->atoms + k, own->totals);
    }
}

FUNCTION void store_values(CONTEXT, const Atom* atom) {
    if (OUTPUT == output_atom_values) {
        add_atom_values(PASS, atom->slot, atom->values, 0.5f);
    }
}

FUNCTION void store_force(CONTEXT, uint slot, Real3 force) {
    if (!CENSUS && (force.x != 0 | force.y != 0 | force.z != 0)) {
        add_force_vector(forces + slot, force);
    }
}

FUNCTION void store_atom(CONTEXT, const Atom* atom) {
    store_force(PASS, atom->slot, atom->force);
    store_values(PASS, atom);
}

/// The same for an atom that each run of `lanes` threads holds. All threads of the group must call.
FUNCTION void store_shared_atom(CONTEXT, const Atom* atom, const int lanes, IN_SHARED double* lane_scratch) {
    const real x = sum_lanes(atom->force.x, lanes);
    const real y = sum_lanes(atom->force.y, lanes);
    const real z = sum_lanes(atom->force.z, lanes);
    if (local_id() % lanes == 0) {
        store_force(PASS, atom->slot, real3(x, y, z));
    }
    store_values(PASS, atom);
}

/// All threads of the group must call.
FUNCTION void store_totals(CONTEXT, const real* totals, IN_SHARED double* lane_scratch) {
    if (CENSUS) {
        atomic_add_long(&census->evaluated, (ulong)totals[0]);
    }
    if (TOTALS || OUTPUT == output_virial) {
#pragma unroll
        for (int k = TOTALS ? 0 : sum_virial; k < fixed_sum_count; ++k) {
            add_to_sum(k, totals[k]);
        }
    }
}

/// The first group of a loop does nothing else. It makes a request a halt, or else counts the step.
FUNCTION void keep_books(GLOBAL struct Control* control) {
    if (!CENSUS && local_id() == 0) {
        control->halted = control->requests;
        control->step += !control->halted;
        enter_stage(control, stage_forces);
    }
}

#define needs_labels(layers) ((layers) == all_layers || COULOMB_DEPENDS_ON_TYPES || (TOTALS && HAS_ENERGY_GROUPS))
