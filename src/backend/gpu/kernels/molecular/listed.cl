// Bonds, angles and all other terms on listed atoms. Tiles are padded to whole groups.

/// From its anchor to the atom. Also gives the part of the anchor that does not follow the box.
FUNCTION Real3 anchored_arm(CONTEXT, const Edges edges, uint slot, uint anchor, Real3* offset) {
    GLOBAL const double* point = anchors + 6 * (size_t)anchor;
    double position[3] = {point[0], point[1], point[2]};
    TRANSFORM(control->cell.edges, position[0], position[1], position[2]);
    FOR_EACH_AXIS { position[axis] += control->cell.origin[axis] + point[3 + axis]; }
    *offset = real3(point[3], point[4], point[5]);
    return shortened(PASS, edges,
                     FOLDED ? unfolded_offset(PASS, position, occupants[slot])
                            : nearest_offset(edges, to_coordinates(control->cell, position, 0, 0), coordinates[slot]));
}

/// `totals` is a virial and two energies. A one-atom form has a further row of words, for its anchors.
FUNCTION void add_term(CONTEXT, const struct Tile tile, const int form, const int atom_count, real* totals) {
    const Edges edges = unit_edges(&control->cell, false);
    uint slots[longest_chain];
#pragma unroll
    for (int k = 0; k < atom_count; ++k) {
        slots[k] = slot_in(places[tile_word(tile, k)]);
    }
    Real3 arms[longest_chain - 1] = {{0, 0, 0}};
    Real3 offset = {0, 0, 0};
    if (atom_count == 1 && tile_word(tile, 2) != NO_ATOM) {
        arms[0] = anchored_arm(PASS, edges, slots[0], tile_word(tile, 2), &offset);
    }
#pragma unroll
    for (int k = 1; k < atom_count; ++k) {
        arms[k - 1] = shortest_arm(PASS, edges, slots[k - 1], slots[k]);
    }
    Real3 pulls[longest_chain - 1];
    evaluate_listed(PASS, form, arms, parameters + tile_word(tile, atom_count), pulls, totals + 6);
    if (atom_count == 1) {
        add_force(PASS, slots[0], pulls[0]);
        add_scaled(&offset, 1, arms[0]);
        add_virial(totals, offset, pulls[0], 1);
        return;
    }
#pragma unroll
    for (int k = 0; k < atom_count; ++k) {
        Real3 force = k > 0 ? pulls[k - 1] : real3(-0.0f, -0.0f, -0.0f);
        if (k + 1 < atom_count) {
            add_scaled(&force, -1, pulls[k]);
            add_virial(totals, arms[k], pulls[k], 1);
        }
        add_force(PASS, slots[k], force);
    }
}

#define ADD_TERM(form, atom_count)                      \
    case form:                                          \
        add_term(PASS, tile, form, atom_count, totals); \
        break;

FUNCTION void add_tile(CONTEXT, const struct Tile tile, real* totals) {
    if (has_instance(tile)) {
        switch (tile.form) { EACH_FORM(ADD_TERM) }
    }
}

#define COUNT_ATOMS(of_form, count) tile.form == of_form ? count:

/// The atoms of a term get equal shares.
FUNCTION void share_out(CONTEXT, const struct Tile tile, const real* totals) {
    const int atom_count = EACH_FORM(COUNT_ATOMS) 0;
    real values[7];
#pragma unroll
    for (int k = 0; k < 7; ++k) {
        values[k] = k < 6 ? totals[k] : totals[6] + totals[7];
    }
    for (int k = 0; k < atom_count; ++k) {
        add_atom_values(PASS, slot_in(places[tile_word(tile, k)]), values, (real)1 / atom_count);
    }
}

KERNEL(term_group) void add_listed_forces(CONTEXT) {
    real unused[8] = {0};
    add_tile(PASS, tiles[tile_number()], unused);
}

KERNEL(term_group) void add_listed_totals(CONTEXT) {
    DECLARE_LANE_SCRATCH(term_group);
    const struct Tile tile = tiles[tile_number()];
    real totals[8] = {0};
    add_tile(PASS, tile, totals);
    if (wants_atom_values() && has_instance(tile)) {
        share_out(PASS, tile, totals);
    }
    for (int k = 0; k < 8; ++k) {
        add_to_sum(k < 6 ? sum_virial + k : layout.sum_listed + 2 * tile.detail + k - 6, totals[k]);
    }
}
