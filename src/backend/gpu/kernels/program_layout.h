// What host and kernels share about the update and step programs, in plain C.

#ifndef BRISK_PROGRAM_LAYOUT_H
#define BRISK_PROGRAM_LAYOUT_H

#ifndef BRISK_KERNEL
namespace brisk::gpu {
#endif

enum {
    /// Threads of a kernel over bodies, or of one that runs once.
    wide_group = 128,
    program_team = 32,
    program_sum_copies = 16,
    /// A program's values are its globals, these totals, the box, and the origin that the box last had.
    totals_count = 7,
    box_count = 9,
};

/// What an update kernel stores. One that publishes is the last before the next forces.
enum Stores { stores_velocity = 1, stores_position = 2, stores_force = 4, publishes = 8 };

/// The columns that follow a program's own among the device's atom columns.
enum FactColumn { charge_fact, id_fact, body_fact, image_fact, fact_count = image_fact + 3 };

#ifndef BRISK_KERNEL
}  // namespace brisk::gpu
#endif

#endif
