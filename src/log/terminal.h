/* Rejoins the lines that a terminal wrapped, in a log that was copied from its screen:
 *
 *     tests/test_crane.py::TestLifting::test_a_full_container_from_a_barge PAS
 *     SED [ 66%]
 *
 * No row of such a log is wider than the terminal, so the widest row so far gives the width. That the log is wrapped at
 * all is proved by a full row that makes an anchor with those after it. */
#ifndef LOG_TERMINAL_H
#define LOG_TERMINAL_H

#include "log/piece.h"

enum { MOST_ROWS = 16 };

struct terminal {
    struct piece_sink next;
    const struct piece_context *context;
    size_t width;
    size_t latest_length;
    size_t rows_alike;   /* so many before the latest had its length too */
    bool is_width_shown; /* by an anchor that fills it, such as a rule */
    bool is_proved;
    struct held_piece rows[MOST_ROWS]; /* full ones, which the next may continue */
    size_t count;
    struct buffer joined;
};

void terminal_read(void *stage, const struct piece *piece);
void terminal_finish(struct terminal *terminal);
void terminal_free(struct terminal *terminal);

#endif
