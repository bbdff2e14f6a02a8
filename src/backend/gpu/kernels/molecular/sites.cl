// Virtual sites, one level to a launch; the argument is the level's first tile. A tile's first row holds the sites.

/// A site with its first parent.
typedef struct {
    uint atom, place, parent, parent_slot;
    Edges edges;
    Real3 force;     ///< What has not been handed on yet.
    Real3 offset;    ///< From the first parent.
    real virial[7];  ///< And an energy of zero.
} Site;

FUNCTION void hand_on(CONTEXT, Site* site, uint slot, Real3 arm, Real3 share) {
    add_force(PASS, slot, share);
    add_scaled(&site->force, -1, share);
    add_virial(site->virial, arm, share, 1);
}

FUNCTION void visit_weighted(CONTEXT, const struct Tile tile, Site* site, const bool spreads) {
    const Real3 force = site->force;
    for (uint k = 1; k < tile.detail; ++k) {
        const uint slot = slot_in(places[tile_word(tile, 1 + k)]);
        const real weight = parameters[tile_word(tile, 1 + tile.detail) + k];
        const Real3 arm = shortest_arm(PASS, site->edges, site->parent_slot, slot);
        add_scaled(&site->offset, weight, arm);
        if (spreads) {
            hand_on(PASS, site, slot, arm, scaled(weight, force));
        }
    }
}

FUNCTION void visit_constructed(CONTEXT, const struct Tile tile, Site* site, const bool spreads, const int form,
                                const int atom_count) {
    uint slots[longest_chain - 2];
    Real3 arms[longest_chain - 2], shares[longest_chain - 2];
#pragma unroll
    for (int k = 0; k < atom_count - 2; ++k) {
        slots[k] = slot_in(places[tile_word(tile, 2 + k)]);
        arms[k] = shortest_arm(PASS, site->edges, site->parent_slot, slots[k]);
    }
    evaluate_site(PASS, form, arms, site->force, parameters + tile_word(tile, atom_count), &site->offset, shares);
#pragma unroll
    for (int k = 0; k < (spreads ? atom_count - 2 : 0); ++k) {
        hand_on(PASS, site, slots[k], arms[k], shares[k]);
    }
}

#define VISIT_SITE(form, atom_count)                                     \
    case form:                                                           \
        visit_constructed(PASS, tile, &site, spreads, form, atom_count); \
        break;

FUNCTION Site visit_site(CONTEXT, const struct Tile tile, const bool spreads) {
    Site site = {tile_word(tile, 0)};
    site.place = places[site.atom];
    site.parent = tile_word(tile, 1);
    site.parent_slot = slot_in(places[site.parent]);
    site.edges = unit_edges(&control->cell, false);
    const Real3 force = load_force(forces + slot_in(site.place));
    site.force = force;
    switch (tile.form) {
        EACH_FORM(VISIT_SITE)
        default:
            visit_weighted(PASS, tile, &site, spreads);
    }
    if (spreads) {
        set_force(forces + slot_in(site.place), 0, 0, 0);
        add_force(PASS, site.parent_slot, site.force);
        add_virial(site.virial, site.offset, force, -1);
    }
    return site;
}

KERNEL(term_group) void place_sites(CONTEXT) {
    const struct Tile tile = tiles[argument + tile_number()];
    if (has_instance(tile) && !control->halted) {
        const Site site = visit_site(PASS, tile, false);
        double position[3] = {site.offset.x, site.offset.y, site.offset.z};
        FOR_EACH_AXIS {
            position[axis] += positions[state_index(axis, site.parent)];
            positions[state_index(axis, site.atom)] = position[axis];
        }
        publish(PASS, control->cell, site.atom, site.place, position);
    }
}

KERNEL(term_group) void spread_site_forces(CONTEXT) {
    const struct Tile tile = tiles[argument + tile_number()];
    if (has_instance(tile)) {
        visit_site(PASS, tile, true);
    }
}

KERNEL(term_group) void spread_site_totals(CONTEXT) {
    DECLARE_LANE_SCRATCH(term_group);
    const struct Tile tile = tiles[argument + tile_number()];
    Site site = {0};
    if (has_instance(tile)) {
        site = visit_site(PASS, tile, true);
        if (wants_atom_values()) {
            add_atom_values(PASS, slot_in(site.place), site.virial, 1);
        }
    }
#pragma unroll
    for (int k = 0; k < 6; ++k) {
        add_to_sum(sum_virial + k, site.virial[k]);
    }
}
