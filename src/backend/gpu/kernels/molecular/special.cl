// Special pairs that interact, a thread for each. The loops leave out all their images, so in a small box this kernel
// also takes those beyond the nearest, which are ordinary pairs.

#define FOR_EACH_IMAGE(k, axis) \
    _Pragma("unroll 1") for (int k = -layout.partner_images[axis]; k <= layout.partner_images[axis]; ++k)

/// The argument is the number of pairs. Each is two atoms, the second with how many bonds apart they are on top.
KERNEL(term_group) void add_special_forces(CONTEXT) {
    DECLARE_LANE_SCRATCH(term_group);
    real totals[fixed_sum_count] = {0};
    if (global_id() < argument) {
        const uint2 pair = special_pairs[global_id()];
        const uint first = slot_in(places[pair.x]), second = slot_in(places[pair.y & ((1u << bonds_shift) - 1)]);
        const Edges edges = unit_edges(&control->cell, false);
        const Real3 nearest = nearest_arm(PASS, edges, first, second);
        Atom a = make_atom(real3(0, 0, 0), as_real(coordinates[first].w), labels[first], first);
        Atom b = make_atom(nearest, as_real(coordinates[second].w), labels[second], second);
        FOR_EACH_IMAGE(x, 0) FOR_EACH_IMAGE(y, 1) FOR_EACH_IMAGE(z, 2) {
            b.at = scaled((real)(1 / FIXED_UNIT), real3(x, y, z));
            TRANSFORM(edges.at, b.at.x, b.at.y, b.at.z);
            add_scaled(&b.at, 1, nearest);
            add_pair(PASS, &a, &b, true, special_layers, (x | y | z) == 0 ? pair.y >> bonds_shift : 0, totals);
        }
        store_atom(PASS, &a);
        store_atom(PASS, &b);
    }
    store_totals(PASS, totals, lane_scratch);
}
