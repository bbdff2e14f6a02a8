// Between the device's order and the System's. The steps run ahead of the host, so a frame's state is set aside.

KERNEL(brick_group) void restore_state(CONTEXT) {
    const uint atom = global_id();
    if (atom < layout.atom_count) {
        const size_t first = 3 * (size_t)system_indices[atom];
        FOR_EACH_AXIS {
            positions[state_index(axis, atom)] = kept_positions[first + axis];
            velocities[state_index(axis, atom)] = kept_velocities[first + axis];
        }
    }
}

KERNEL(brick_group) void keep_state(CONTEXT) {
    const uint atom = global_id();
    if (atom == 0) {
        control->kept_cell = control->cell;
        control->wants_atom_values = 0;
        for (uint k = 0; k < layout.variable_count; ++k) {
            closed_sums[layout.sum_count + k] = program_values[k];
        }
    }
    if (atom < layout.atom_count) {
        const size_t first = 3 * (size_t)system_indices[atom];
        const uint slot = slot_in(places[atom]);
        kept_coordinates[slot] = coordinates[slot];
        const Real3 force = load_force(forces + slot);
        const real parts[3] = {force.x, force.y, force.z};
        FOR_EACH_AXIS {
            kept_positions[first + axis] = positions[state_index(axis, atom)];
            kept_velocities[first + axis] = velocities[state_index(axis, atom)];
            kept_forces[first + axis] = parts[axis];
        }
    }
}

KERNEL(brick_group) void keep_columns(CONTEXT) {
    const size_t of_atoms = (size_t)layout.atom_column_count * layout.atom_count;
    const size_t all = of_atoms + (size_t)layout.body_column_count * layout.body_count;
    for (size_t index = global_id(); index < all; index += group_count() * brick_group) {
        kept_columns[index] = index < of_atoms ? atom_columns[index] : body_columns[index - of_atoms];
    }
}

KERNEL(brick_group) void clear_atom_values(CONTEXT) {
    if (global_id() == 0) {
        control->wants_atom_values = 1;
    }
    for (size_t k = 0; k < 7 && global_id() < layout.atom_count; ++k) {
        atom_values[k * layout.atom_count + global_id()] = 0;
    }
}

KERNEL(1) void stop_clock(CONTEXT) { enter_stage(control, stage_idle); }
