// The kernels for a program's segments over bodies, and for those that run once. The including pipeline supplies:
//     segment_is_due(PASS, segment) and segment_step(PASS, segment)
//     fold_totals(PASS, is_first), for a whole group, and then take_totals(PASS), for one thread
//     adopt_box(PASS, segment), for one thread

#undef MOVE
#define MOVE(pass) run_once_pass(PASS, pass, step);
#define ONCE_KERNEL(segment, fold, writes_box, closes, work)                       \
    KERNEL(wide_group) void run_segment_##segment(CONTEXT) {                       \
        const bool is_due = segment_is_due(PASS, segment);                         \
        const long step = segment_step(PASS, segment);                             \
        for (uint index = local_id(); index < GLOBAL_COUNT; index += wide_group) { \
            if (is_due && (closes)) {                                              \
                program_values[index] = close_program_sum(index);                  \
            }                                                                      \
        }                                                                          \
        if (is_due && fold != 0) {                                                 \
            fold_totals(PASS, fold == 1);                                          \
        }                                                                          \
        sync_group_globally();                                                     \
        if (is_due && local_id() == 0) {                                           \
            if (fold != 0) {                                                       \
                take_totals(PASS);                                                 \
            }                                                                      \
            work;                                                                  \
            if (writes_box) {                                                      \
                adopt_box(PASS, segment);                                          \
            }                                                                      \
        }                                                                          \
    }
EACH_ONCE_SEGMENT(ONCE_KERNEL)

#undef MOVE
#define MOVE(pass) run_body_pass(PASS, pass, step, body, partial);
#define BODY_KERNEL(segment, closes, work, flushes)                              \
    KERNEL(wide_group) void run_segment_##segment(CONTEXT) {                     \
        DECLARE_LANE_SCRATCH(wide_group);                                        \
        const long step = segment_step(PASS, segment);                           \
        const uint body = global_id();                                           \
        double partial[PARTIAL_COUNT] = {0};                                     \
        if (body < PROGRAM_BODIES && segment_is_due(PASS, segment)) {            \
            for (uint index = 0; index < BODY_COLUMN_COUNT; ++index) {           \
                if (closes) {                                                    \
                    BODY_COLUMN(index) = BODY_COLUMN(BODY_COLUMN_COUNT + index); \
                    BODY_COLUMN(BODY_COLUMN_COUNT + index) = 0;                  \
                }                                                                \
            }                                                                    \
            work;                                                                \
        }                                                                        \
        flushes;                                                                 \
    }
EACH_BODY_SEGMENT(BODY_KERNEL)
#undef MOVE
